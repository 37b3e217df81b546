// Removes the writes to constants and to the closure that the optimiser leaves, and no back end translates.
//
// A kernel that writes to its closure got a private copy when it was isolated. So such a write comes from a
// choice between pointers that was taken apart: either no item reaches it, or it puts back the value that was
// there.
#include "gpu/lower/steps.hpp"
#include "kernel/slots.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

bool points_to_constant(const Value &address, const Value *closure) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(&address, objects, nullptr, /*MaxLookup=*/0);
  erase_if(objects, IsaPred<UndefValue, ConstantPointerNull>);
  return !objects.empty() && all_of(objects, [&](const Value *object) {
    const auto *variable = dyn_cast<GlobalVariable>(object);
    return object == closure || (variable && variable->isConstant());
  });
}

} // namespace

void drop_writes_to_constants(Function &function, const Value *closure) {
  const auto writes_constant = [&](const access &touch) {
    return touch.writes && points_to_constant(*touch.address, closure);
  };
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction) ||
        none_of(accesses_of(instruction), writes_constant))
      continue;
    if (!instruction.use_empty())
      instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
    instruction.eraseFromParent();
  }
}

} // namespace falx::compiler::gpu
