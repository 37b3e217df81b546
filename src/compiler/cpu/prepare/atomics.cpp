// One thread runs a whole work-group, so atomics on local memory need no lock, and fences within the group
// need no instruction.
//
// Such updates must stay in one piece until they are widened, or two lanes could read the same old value. So
// they are first given LLVM's single-thread scope, and become plain code only afterwards.
//
//   atomicrmw add ptr %local, i32 1    =>    load, add, store
#include "cpu/analysis/pseudo.hpp"
#include "cpu/prepare/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace falx::compiler::cpu {

void relax_atomics(Function &kernel, const plan &chosen) {
  const SyncScope::ID group = kernel.getContext().getOrInsertSyncScopeID(work_group_scope);
  const bool unlocks = chosen.enabled("local-atomics");
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    if (const auto *fence = dyn_cast<FenceInst>(&instruction)) {
      if (fence->getSyncScopeID() == group)
        instruction.eraseFromParent();
      else if (fence->getSyncScopeID() != SyncScope::SingleThread)
        setAtomicSyncScopeID(&instruction, SyncScope::System);
      continue;
    }
    if (!instruction.isAtomic() && !(isa<LoadInst, StoreInst>(instruction) && instruction.isVolatile()))
      continue;
    const bool owned =
        unlocks && is_owned(memory_of(instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0)));
    if (auto *load = dyn_cast<LoadInst>(&instruction); load && owned) {
      load->setAtomic(AtomicOrdering::NotAtomic);
      load->setVolatile(false);
    } else if (auto *store = dyn_cast<StoreInst>(&instruction); store && owned) {
      store->setAtomic(AtomicOrdering::NotAtomic);
      store->setVolatile(false);
    } else if (instruction.isAtomic()) {
      setAtomicSyncScopeID(&instruction, owned ? SyncScope::SingleThread : SyncScope::System);
    }
  }
}

void unlock_atomics(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    if (getAtomicSyncScopeID(&instruction) != SyncScope::SingleThread)
      continue;
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
      lowerAtomicRMWInst(update);
    else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      lowerAtomicCmpXchgInst(exchange);
  }
}

} // namespace falx::compiler::cpu
