// Keeps a pointer null that may otherwise point into local or private memory.
//
//   select %found, %variable, null    =>    select %found, %variable, (freeze null)
//
// LLVM would give the first the narrow address space of the variable. On some GPUs, a null that has been cast
// there and back is an address like any other.
#include "gpu/lower/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

bool may_become_narrow(const Value &pointer, const capabilities &gpu) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(&pointer, objects, nullptr, /*MaxLookup=*/0);
  return any_of(objects, [&](const Value *object) {
    const unsigned space = object->getType()->getPointerAddressSpace();
    return isa<AllocaInst, Argument>(object) || (space != 0 && space != gpu.global_space);
  });
}

} // namespace

void hide_null_pointers(Module &module, const capabilities &gpu) {
  if (!gpu.casts_lose_null)
    return;
  for (Function &function : module)
    for (Instruction &choice : instructions(function))
      if (isa<PHINode, SelectInst>(choice))
        for (Use &operand : choice.operands())
          if (isa<ConstantPointerNull>(operand) && may_become_narrow(choice, gpu))
            operand.set(new FreezeInst(operand, "", function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()));
}

} // namespace falx::compiler::gpu
