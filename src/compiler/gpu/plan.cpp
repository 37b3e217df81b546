// Each variant adds to the facts of the one after it:
//
//   coarse     several items for each thread
//   tuned      what most launches allow: distinct allocations, aligned pointers, sizes below 2^31
//   fitted     what nearly all allow: one grid, ids below 2^31, the constants seen at the launch site
//   general    nothing
//
// A fact that cannot help is left out, since it could only make a launch miss the variant.
#include "gpu/plan.hpp"

#include "kernel/inline_ptx.hpp"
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
constexpr std::uint64_t widest_access = 16;

// In instructions. Above the first, threads have enough to do; above the second, compile time matters more
// than a fast fallback.
constexpr unsigned largest_to_coarsen = 400, largest_with_fallback = 2000;

struct global_accesses {
  SmallVector<Instruction *> loads, stores;
  SmallVector<SmallVector<Instruction *, 2>> of_slot;
};

global_accesses find_accesses(Function &entry, ArrayRef<abi::slot> slots) {
  global_accesses found;
  found.of_slot.resize(slots.size());
  for (Instruction &instruction : instructions(entry)) {
    if (called_primitive(instruction) == primitive::barrier)
      found.stores.push_back(&instruction);
    for (const access &touch : accesses_of(instruction))
      for (const unsigned slot : trace(*touch.address, slots).slots) {
        (touch.writes ? found.stores : found.loads).push_back(&instruction);
        found.of_slot[slot].push_back(&instruction);
      }
  }
  return found;
}

bool loads_after_stores(const global_accesses &found) {
  return any_of(found.stores, [&](const Instruction *store) {
    return any_of(found.loads, [&](const Instruction *load) {
      return load != store && isPotentiallyReachable(store, load);
    });
  });
}

bool is_in_loop(const Instruction *instruction) {
  const BasicBlock *block = instruction->getParent();
  return any_of(successors(block),
                [&](const BasicBlock *next) { return isPotentiallyReachable(next, block); });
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

/// Whether a 64-bit slot is a size: one that an address is multiplied by, or a divisor. A seed is not.
bool is_size(Function &entry, const abi::slot &slot) {
  SetVector<const Value *> derived;
  for (const LoadInst *load : loads_of_slot(entry, slot))
    if (load->getType()->isIntegerTy(64))
      derived.insert(load);
  for (std::size_t next = 0; next < derived.size(); ++next)
    for (const User *user : derived[next]->users()) {
      const auto &use = *cast<Instruction>(user);
      if (isa<GetElementPtrInst>(use) || (use.isIntDivRem() && use.getOperand(1) == derived[next]))
        return true;
      if (isa<PHINode>(use) ||
          is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul, Instruction::Shl},
                       use.getOpcode()))
        derived.insert(&use);
    }
  return false;
}

/// Enough for a thread to have some dozens of bytes in flight. Work-groups that share a thread also share
/// their barriers, so a kernel that has any gains from more.
unsigned items_per_thread(Function &entry, const kernel_info &info) {
  std::uint64_t bytes = 0;
  for (const Instruction *load : find_accesses(entry, info.slots).loads)
    if (isa<LoadInst>(load))
      bytes += entry.getDataLayout().getTypeStoreSize(load->getType()) * (is_in_loop(load) ? 4 : 1);
  if (!calls_of(entry, primitive::barrier).empty())
    return bytes <= 8 ? 8 : bytes <= 32 ? 4 : 2;
  return bytes <= 16 ? 4 : 2;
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
  const global_accesses found = find_accesses(entry, info.slots);
  for (const auto &[index, slot] : enumerate(info.slots)) {
    const auto at = static_cast<std::uint32_t>(index);
    const bool is_constant =
        any_of(facts, [&](const abi::fact &known) { return known.what == slot_equals && known.index == at; });
    if (settings.enabled("alignment") && may_widen(found.of_slot[index]))
      facts.push_back({slot_multiple_of, at, widest_access});
    else if (settings.enabled("narrowing") && !is_constant && is_size(entry, slot))
      facts.push_back({slot_below, at, 1ULL << 31});
  }
  const auto pointers =
      count_if(info.slots, [](const abi::slot &slot) { return slot.roles & abi::slot::pointer; });
  if (settings.enabled("aliasing") && pointers > 1 && loads_after_stores(found))
    facts.push_back({distinct_allocations, 0, 0});
  return facts;
}

} // namespace

std::vector<recipe> plan_variants(Function &entry, const kernel_info &info, const options &settings) {
  std::vector<recipe> recipes;
  if (info.kind != abi::kernel_kind::single_task && settings.enabled("variants")) {
    const unsigned size = entry.getInstructionCount();
    // Inline PTX may read the thread's true place, and touch any memory.
    const bool is_opaque = !inline_ptx_in(entry).empty();
    const std::vector<abi::fact> fitted = fitted_facts(info),
                                 tuned = is_opaque ? fitted : tuned_facts(entry, info, settings);
    if (settings.enabled("coarsening") && !is_opaque && info.kind != abi::kernel_kind::hierarchical &&
        size <= largest_to_coarsen)
      recipes.push_back({"coarse", tuned, items_per_thread(entry, info)});
    if (tuned.size() > fitted.size())
      recipes.push_back({"tuned", tuned});
    if (tuned.size() == fitted.size() || size <= largest_with_fallback)
      recipes.push_back({"fitted", fitted});
  }
  recipes.push_back({"general", {}});
  return recipes;
}

} // namespace falx::compiler::gpu
