#include "kernel/inline_ptx.hpp"

#include "kernel/primitive.hpp"
#include "support/copy.hpp"
#include "support/pipeline.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler {

bool blocks_off_cuda::contains(const BasicBlock &block) {
  if (known_.insert(block.getParent()).second)
    find_dead_blocks(const_cast<Function &>(*block.getParent()));
  return !dead_.contains(&block);
}

/// The optimiser may have hidden the test in any condition, so a copy is folded to see what is left.
void blocks_off_cuda::find_dead_blocks(Function &function) {
  if (calls_of(function, primitive::on_cuda).empty())
    return;
  const std::unique_ptr<Module> module = copy_reachable(&function);
  Function &copy = *module->getFunction(function.getName());
  const SmallVector<WeakVH> blocks(make_pointer_range(copy));
  replace_calls(copy, primitive::on_cuda,
                [](CallBase &call) { return ConstantInt::getFalse(call.getType()); });
  run_passes(*module, "function(sccp,instsimplify,sccp,unreachableblockelim)");
  for (const auto [original, left] : zip(function, blocks))
    if (!left)
      dead_.insert(&original);
}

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
