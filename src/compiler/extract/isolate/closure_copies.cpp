#include "extract/isolate/closure_copies.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

bool is_only_read_after(AllocaInst &variable, const MemCpyInst &initialiser) {
  SetVector<const Value *> addresses;
  addresses.insert(&variable);
  for (std::size_t next = 0; next < addresses.size(); ++next)
    for (const Use &use : addresses[next]->uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      const auto *copy = dyn_cast<MemTransferInst>(user);
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        addresses.insert(user);
      else if (user != &initialiser && !isa<LoadInst>(user) && !user->isLifetimeStartOrEnd() &&
               !(copy && &use == &copy->getRawSourceUse()))
        return false;
    }
  return true;
}

void forward(MemCpyInst &copy) {
  const DataLayout &layout = copy.getDataLayout();
  Function &entry = *copy.getFunction();
  Argument *closure = entry.getArg(0);
  auto *variable = dyn_cast<AllocaInst>(copy.getRawDest());
  std::int64_t offset = 0;
  if (!variable || GetPointerBaseWithConstantOffset(copy.getRawSource(), offset, layout) != closure ||
      offset + variable->getAllocationSize(layout).value_or(TypeSize::getZero()) >
          closure->getDereferenceableBytes() ||
      commonAlignment(closure->getPointerAlignment(layout), offset) < variable->getAlign() ||
      !is_only_read_after(*variable, copy))
    return;

  copy.eraseFromParent();
  for (User *user : make_early_inc_range(variable->users()))
    if (auto *marker = cast<Instruction>(user); marker->isLifetimeStartOrEnd())
      marker->eraseFromParent();
  IRBuilder<> builder(variable);
  variable->replaceAllUsesWith(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), closure, offset));
  variable->eraseFromParent();
}

} // namespace

void forward_closure_copies(Function &entry) {
  SmallVector<MemCpyInst *> copies;
  for (Instruction &instruction : instructions(entry))
    if (auto *copy = dyn_cast<MemCpyInst>(&instruction))
      copies.push_back(copy);
  // A copy of a copy comes later, so by its turn it is one of the closure.
  for (MemCpyInst *copy : copies)
    forward(*copy);
}

} // namespace falx::compiler::extract
