#include "kernel/inline_ptx.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler {

bool is_inline_ptx(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->isInlineAsm() &&
         cast<InlineAsm>(call->getCalledOperand())->getAsmString().starts_with(inline_ptx_mark);
}

SmallVector<CallBase *> inline_ptx_in(Function &function) {
  SmallVector<CallBase *> found;
  for (Instruction &instruction : instructions(function))
    if (is_inline_ptx(instruction))
      found.push_back(cast<CallBase>(&instruction));
  return found;
}

void trap_at_inline_ptx(Function &function) {
  for (CallBase *call : inline_ptx_in(function)) {
    IRBuilder<>(call).CreateIntrinsic(Intrinsic::trap, {});
    if (!call->use_empty())
      call->replaceAllUsesWith(PoisonValue::get(call->getType()));
    call->eraseFromParent();
  }
}

} // namespace falx::compiler
