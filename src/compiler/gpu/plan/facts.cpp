#include "gpu/plan/facts.hpp"

#include "gpu/interface/facts.hpp"
#include "kernel/primitive.hpp"
#include "kernel/slots.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

using enum abi::fact::kind;

/// Leaves room for the items past the end of a range.
constexpr std::uint64_t id_limit = (1ULL << 31) - (1U << 16);
constexpr std::uint64_t grid_limit = 65536; ///< Along y and z.

bool loads_after_stores(const global_accesses &found) {
  return any_of(found.stores, [&](const Instruction *store) {
    return any_of(found.loads, [&](const Instruction *load) {
      return load != store && isPotentiallyReachable(store, load);
    });
  });
}

/// Whether alignment might let several accesses through one slot become one wide access.
bool may_widen(ArrayRef<Instruction *> accesses) {
  const auto is_wide_or_repeated = [](const Instruction *each) {
    return !each->isAtomic() &&
           (isa<CallBase>(each) || each->getAccessType()->isVectorTy() || is_in_loop(each));
  };
  return count_if(accesses, IsaPred<LoadInst>) > 1 || count_if(accesses, IsaPred<StoreInst>) > 1 ||
         any_of(accesses, is_wide_or_repeated);
}

/// The instructions that use an integer slot, directly or through sums and products.
SetVector<const Instruction *> uses_in_arithmetic(Function &entry, const abi::slot &slot) {
  SetVector<const Instruction *> found;
  for (const LoadInst *load : loads_of_slot(entry, slot))
    if (load->getType()->isIntegerTy())
      found.insert(load);
  for (std::size_t next = 0; next < found.size(); ++next)
    if (isa<LoadInst, PHINode, TruncInst, ZExtInst, SExtInst, OverflowingBinaryOperator>(found[next]))
      for (const User *user : found[next]->users())
        found.insert(cast<Instruction>(user));
  return found;
}

/// Whether a 64-bit slot is a size: one that an address is multiplied by, or a divisor. A seed is not.
bool is_size(Function &entry, const abi::slot &slot) {
  const SetVector<const Instruction *> uses = uses_in_arithmetic(entry, slot);
  return slot.size == sizeof(std::uint64_t) && any_of(uses, [&](const Instruction *use) {
           return isa<GetElementPtrInst>(use) ||
                  (use->isIntDivRem() && uses.contains(dyn_cast<Instruction>(use->getOperand(1))));
         });
}

} // namespace

global_accesses::global_accesses(Function &entry, ArrayRef<abi::slot> slots) : of_slot(slots.size()) {
  for (Instruction &instruction : instructions(entry)) {
    if (called_primitive(instruction) == primitive::barrier)
      stores.push_back(&instruction);
    for (const access &touch : accesses_of(instruction))
      for (const unsigned slot : trace(*touch.address, slots).slots) {
        (touch.writes ? stores : loads).push_back(&instruction);
        of_slot[slot].push_back(&instruction);
      }
  }
}

bool is_in_loop(const Instruction *instruction) {
  const BasicBlock *block = instruction->getParent();
  return any_of(successors(block),
                [&](const BasicBlock *next) { return isPotentiallyReachable(next, block); });
}

std::vector<abi::fact> fitted_facts(const kernel_info &info) {
  std::vector<abi::fact> facts = info.likely_facts;
  for (unsigned axis = 0; axis < info.dimensions; ++axis) {
    facts.push_back({extent_below, axis, id_limit});
    if (axis > 0)
      facts.push_back({count_below, axis, grid_limit});
  }
  return facts;
}

std::vector<abi::fact> tuned_facts(Function &entry, const kernel_info &info, const options &settings) {
  std::vector<abi::fact> facts = fitted_facts(info);
  const global_accesses found(entry, info.slots);
  for (const auto &[index, slot] : enumerate(info.slots)) {
    const auto at = static_cast<std::uint32_t>(index);
    if (settings.enabled("alignment") && may_widen(found.of_slot[index]))
      facts.push_back({slot_multiple_of, at, widest_access});
    else if (settings.enabled("narrowing") && !find_fact(facts, slot_equals, at) && is_size(entry, slot))
      facts.push_back({slot_below, at, 1ULL << 31});
  }
  const auto pointers =
      count_if(info.slots, [](const abi::slot &slot) { return slot.roles & abi::slot::pointer; });
  if (settings.enabled("aliasing") && pointers > 1 && loads_after_stores(found))
    facts.push_back({distinct_allocations, 0, 0});
  return facts;
}

void add_aligned_arrays(std::vector<abi::fact> &facts, const kernel_info &info) {
  for (const std::uint32_t index : seq<std::uint32_t>(info.slots.size()))
    if ((info.slots[index].roles & abi::slot::pointer) && !find_fact(facts, slot_multiple_of, index))
      facts.push_back({slot_multiple_of, index, widest_access});
}

} // namespace falx::compiler::gpu
