// Gives a kernel's local memory its place.
//
// Arrays of known size become variables of their own where they fit in the limit on such variables, so that
// the optimiser and the assembler know that they do not overlap. All else is one array whose size the launch
// gives: first the other `local_static` allocations, then the local accessors.
#include "gpu/interface/facts.hpp"
#include "gpu/lower/steps.hpp"
#include "kernel/slots.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace falx::compiler::gpu {
namespace {

/// Apart from the keys of the headers, which are small or hashes, and from those of hierarchy.cpp.
constexpr std::uint64_t first_accessor_key = 1ULL << 62;

/// Where a local accessor starts, if `address` is `local_base() + (slot << constant)` and the slot is known.
std::optional<std::uint64_t> start_of_accessor(User &address, ArrayRef<abi::slot> slots,
                                               ArrayRef<abi::fact> facts) {
  Value *start = nullptr;
  std::uint64_t shift = 0;
  if (!match(&address, m_PtrAdd(m_Value(), m_Shl(m_ZExt(m_Value(start)), m_ConstantInt(shift)))))
    return std::nullopt;
  const std::optional<unsigned> slot = slot_loaded_by(*start, slots);
  const abi::fact *known = slot ? find_fact(facts, abi::fact::kind::slot_equals, *slot) : nullptr;
  return known ? std::optional(known->value << shift) : std::nullopt;
}

/// Without a size, it is the array that the launch sizes.
Constant *new_array(Module &module, unsigned space, std::uint64_t size, std::uint64_t alignment) {
  auto *type = ArrayType::get(Type::getInt8Ty(module.getContext()), size);
  auto *array = new GlobalVariable(
      module, type, false, size ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
      size ? UndefValue::get(type) : nullptr, size ? "falx_local" : "falx_local_memory", nullptr,
      GlobalValue::NotThreadLocal, space);
  array->setAlignment(Align(alignment));
  return ConstantExpr::getAddrSpaceCast(array, PointerType::getUnqual(module.getContext()));
}

struct local_array {
  explicit local_array(const CallBase &call)
      : key(constant_operand(call, 2)), size(constant_operand(call, 0)),
        alignment(constant_operand(call, 1)) {}
  auto operator<=>(const local_array &) const = default;

  std::uint64_t key, size, alignment;
};

} // namespace

void name_local_accessors(Function &entry, ArrayRef<abi::slot> slots, ArrayRef<abi::fact> facts) {
  const abi::fact *total = find_fact(facts, abi::fact::kind::local_bytes_equals);
  const SmallVector<CallBase *> bases = calls_of(entry, primitive::local_base);
  std::map<std::uint64_t, SmallVector<Instruction *, 1>> starts;
  for (CallBase *base : bases)
    for (User *user : base->users()) {
      const std::optional<std::uint64_t> start = start_of_accessor(*user, slots, facts);
      if (!total || !start || *start > total->value)
        return;
      starts[*start].push_back(cast<Instruction>(user));
    }

  for (auto accessor = starts.begin(); accessor != starts.end(); ++accessor) {
    const auto &[start, addresses] = *accessor;
    const std::uint64_t end = std::next(accessor) == starts.end() ? total->value : std::next(accessor)->first;
    const Align alignment = commonAlignment(Align(abi::local_memory_alignment), start);
    for (Instruction *address : addresses) {
      IRBuilder<> builder(address);
      CallInst *array =
          builder.CreateCall(declare(*entry.getParent(), primitive::local_static),
                             {builder.getInt64(end - start), builder.getInt64(alignment.value()),
                              builder.getInt64(first_accessor_key + start)});
      array->addRetAttr(Attribute::getWithAlignment(entry.getContext(), alignment));
      address->replaceAllUsesWith(array);
      address->eraseFromParent();
    }
  }
  for (CallBase *base : bases)
    base->eraseFromParent();
}

std::uint32_t lay_out_local_memory(Function &entry, const capabilities &gpu, bool as_variables) {
  std::map<local_array, std::uint64_t> offsets;
  for (const CallBase *call : calls_of(entry, primitive::local_static))
    offsets[local_array(*call)];
  std::uint64_t end = 0;
  for (auto &[array, offset] : offsets) {
    offset = alignTo(end, std::max(array.alignment, widest_access));
    end = offset + array.size;
  }
  end = alignTo(end, abi::local_memory_alignment);

  Module &module = *entry.getParent();
  if (as_variables && end <= gpu.local_variable_bytes / 8 * 7) { // The assembler may pad them otherwise.
    std::map<local_array, Constant *> variables;
    for (const local_array &array : make_first_range(offsets))
      variables[array] = new_array(module, gpu.local_space, std::max<std::uint64_t>(array.size, 1),
                                   std::max(array.alignment, widest_access));
    replace_calls(entry, primitive::local_static,
                  [&](CallBase &call) { return variables[local_array(call)]; });
    end = 0;
  }

  Constant *memory = new_array(module, gpu.local_space, 0, abi::local_memory_alignment);
  const auto at = [&](std::uint64_t offset) {
    return ConstantExpr::getInBoundsGetElementPtr(
        Type::getInt8Ty(module.getContext()), memory,
        ConstantInt::get(Type::getInt64Ty(module.getContext()), offset));
  };
  replace_calls(entry, primitive::local_static,
                [&](CallBase &call) { return at(offsets[local_array(call)]); });
  replace_calls(entry, primitive::local_base, [&](CallBase &) { return at(end); });
  return end;
}

} // namespace falx::compiler::gpu
