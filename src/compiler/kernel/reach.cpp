// All the accesses through a slot must have the same offset, but for a constant, or else they may go anywhere
// in its allocation:
//
//   points[i].x += points[i].y * weights[order[i]]
//
//   points   written   8 bytes at 12 * id
//   order    read      4 bytes at 4 * id
//   weights  read      anywhere
#include "kernel/reach.hpp"

#include "kernel/c_library.hpp"
#include "kernel/helpers.hpp"
#include "kernel/offsets.hpp"
#include "kernel/primitive.hpp"
#include "kernel/slots.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler {
namespace {

abi::effects effects_of(primitive which) {
  using enum primitive;
  if (is_contained(
          {on_gpu, on_cuda, on_hip, item_id, item_count, local_id, local_size, group_id, group_count}, which))
    return abi::effects::elementwise;
  return is_contained({lane, sub_group_id, sub_group_width, barrier, sub_group_barrier, shuffle, ballot,
                       upper_ballot, sub_group_reduce, local_base, local_static, points_into, read_only},
                      which)
             ? abi::effects::traced
             : abi::effects::unknown;
}

/// Apart from where its addresses lead.
abi::effects effects_of(const Instruction &instruction) {
  if (instruction.isAtomic() || instruction.isVolatile())
    return abi::effects::traced;
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return abi::effects::elementwise;
  if (const std::optional<primitive> which = called_primitive(*call))
    return effects_of(*which);
  const Function *callee = call->getCalledFunction();
  if (!callee || helper_called_by(*call))
    return abi::effects::unknown;
  if (callee->getName().starts_with(math_primitive_prefix) ||
      (callee->isDeclaration() && find_math_function(callee->getName())))
    return abi::effects::elementwise;
  const auto *intrinsic = dyn_cast<IntrinsicInst>(call);
  if (intrinsic &&
      (isa<MemIntrinsic>(call) || intrinsic->isAssumeLikeIntrinsic() || !call->mayHaveSideEffects()))
    return call->onlyAccessesInaccessibleMemOrArgMem() ? abi::effects::elementwise : abi::effects::unknown;
  return call->onlyAccessesArgMemory() ? abi::effects::traced : abi::effects::unknown;
}

/// Zero if that is not a constant.
std::uint64_t bytes_touched_by(const Instruction &instruction) {
  if (const auto *block = dyn_cast<MemIntrinsic>(&instruction)) {
    const auto *length = dyn_cast<ConstantInt>(block->getLength());
    return length ? length->getLimitedValue(UINT32_MAX) : 0;
  }
  return isa<CallBase>(instruction)
             ? 0
             : instruction.getDataLayout().getTypeStoreSize(instruction.getAccessType());
}

std::optional<abi::offset_term> encode(const offset::product &factors, std::uint64_t coefficient) {
  abi::offset_term term{static_cast<std::uint32_t>(coefficient), abi::offset_term::no_axis, {}};
  unsigned used = 0;
  for (const auto [what, index] : factors) {
    const bool is_id = what == unknown::kind::global_id;
    if (index > UINT8_MAX ||
        (is_id ? term.axis != abi::offset_term::no_axis : used == std::size(term.factors)))
      return std::nullopt;
    if (is_id)
      term.axis = index;
    else
      term.factors[used++] = {what == unknown::kind::slot    ? abi::factor::kind::slot
                              : what == unknown::kind::count ? abi::factor::kind::count
                                                             : abi::factor::kind::local,
                              static_cast<std::uint8_t>(index)};
  }
  return isUInt<32>(coefficient) ? std::optional(term) : std::nullopt;
}

/// The accesses through one slot.
class slot_accesses {
public:
  void add(std::optional<offset> place, std::uint64_t bytes, bool writes) {
    is_written_ |= writes;
    is_anywhere_ |= !place || bytes == 0;
    if (is_anywhere_)
      return;
    const auto constant = place->terms.extract(offset::product());
    const std::uint64_t start = constant ? constant.mapped() : 0;
    is_anywhere_ = end_ != 0 && place->terms != common_.terms;
    common_ = {std::move(place->terms), std::min(common_.limit, place->limit)};
    first_ = std::min(first_, start);
    end_ = std::max(end_, start + bytes);
  }

  slot_reach describe(unsigned slot) const {
    slot_reach anywhere{{slot, is_written_, 0, 0, 0, nullptr}, {}};
    if (is_anywhere_ || !isUInt<31>(end_))
      return anywhere;
    slot_reach result = anywhere;
    if (first_ != 0)
      result.terms.push_back(*encode({}, first_));
    for (const auto &[factors, coefficient] : common_.terms) {
      const std::optional<abi::offset_term> term = encode(factors, coefficient);
      if (!term)
        return anywhere;
      result.terms.push_back(*term);
    }
    result.layout.item_bytes = end_ - first_;
    result.layout.term_count = result.terms.size();
    result.layout.offset_limit = common_.limit;
    return result;
  }

private:
  bool is_written_ = false, is_anywhere_ = false;
  offset common_;
  std::uint64_t first_ = UINT64_MAX, end_ = 0;
};

} // namespace

kernel_reach find_reach(const kernel &code) {
  const kernel_info &info = code.info;
  if (info.is_cooperative) // It needs the device to itself, which only unknown effects ensure.
    return {};
  const bool has_items = info.kind == abi::kernel_kind::range || info.kind == abi::kernel_kind::nd_range;
  kernel_reach result{has_items ? abi::effects::elementwise : abi::effects::traced, {}};
  offset_finder offsets(info.slots, info.kind);
  std::map<unsigned, slot_accesses> by_slot;
  for (Instruction &instruction : instructions(*code.entry)) {
    result.has_effects = std::min(result.has_effects, effects_of(instruction));
    if (result.has_effects == abi::effects::unknown)
      return {};
    for (const access &touch : accesses_of(instruction)) {
      const provenance origin = trace(*touch.address, info.slots);
      if (origin.unknown)
        return {};
      for (const unsigned slot : origin.slots)
        by_slot[slot].add(offsets.of_address(*touch.address, instruction.getDataLayout()),
                          bytes_touched_by(instruction), touch.writes);
    }
  }
  if (by_slot.size() > abi::reach::most_for_a_kernel)
    return {};
  for (const auto &[slot, accesses] : by_slot)
    result.slots.push_back(accesses.describe(slot));
  return result;
}

} // namespace falx::compiler
