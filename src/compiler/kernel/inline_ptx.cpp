#include "kernel/inline_ptx.hpp"

#include "kernel/primitive.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace falx::compiler {
namespace {

/// Whether `condition` cannot be `value` on a device that is not NVIDIA's.
bool is_never(bool value, const Value *condition) {
  using namespace PatternMatch;
  const Value *left = nullptr, *right = nullptr;
  if (match(condition, m_Not(m_Value(left))))
    return is_never(!value, left);
  if (value ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
    return is_never(value, left) || is_never(value, right);
  return value && called_primitive(*condition) == primitive::on_cuda;
}

} // namespace

bool blocks_off_cuda::contains(const BasicBlock &block) {
  SmallVector<const BasicBlock *> pending = {&block.getParent()->getEntryBlock()};
  while (!pending.empty()) {
    const BasicBlock *next = pending.pop_back_val();
    if (!reached_.insert(next).second)
      continue;
    const auto *branch = dyn_cast<BranchInst>(next->getTerminator());
    for (const auto [index, successor] : enumerate(successors(next)))
      if (!branch || branch->isUnconditional() || !is_never(index == 0, branch->getCondition()))
        pending.push_back(successor);
  }
  return reached_.contains(&block);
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
