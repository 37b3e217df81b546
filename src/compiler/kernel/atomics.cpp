#include "kernel/atomics.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace falx::compiler {

bool may_await_others(const Instruction &instruction) {
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  return (isa<LoadInst>(instruction) && (instruction.isAtomic() || instruction.isVolatile())) ||
         isa<AtomicCmpXchgInst>(instruction) || (update && update->getOperation() == AtomicRMWInst::Xchg);
}

void drop_atomicity(Instruction &atomic) {
  if (auto *update = dyn_cast<AtomicRMWInst>(&atomic))
    lowerAtomicRMWInst(update);
  else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&atomic))
    lowerAtomicCmpXchgInst(exchange);
  else if (auto *load = dyn_cast<LoadInst>(&atomic))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(atomic).setAtomic(AtomicOrdering::NotAtomic);
}

} // namespace falx::compiler
