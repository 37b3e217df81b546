#include "cpu/analysis/control_flow.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

/// A call that does not return need not be followed by `unreachable`: any successor will do.
void unify_exits(Function &function) {
  SmallVector<BasicBlock *> exits;
  for (BasicBlock &block : function)
    if (succ_empty(&block))
      exits.push_back(&block);
  if (exits.size() == 1 && exits.front()->size() == 1 && isa<ReturnInst>(exits.front()->front()))
    return;
  BasicBlock *exit = BasicBlock::Create(function.getContext(), "exit", &function);
  ReturnInst::Create(function.getContext(), exit);
  for (BasicBlock *block : exits) {
    block->getTerminator()->eraseFromParent();
    BranchInst::Create(exit, block);
  }
}

} // namespace

control_flow::control_flow(Function &function) : dominators(function), loops(dominators) {
  // A loop counts as one node, so a block that follows it hangs from the loop and not from a block inside.
  DenseMap<const void *, SmallVector<BasicBlock *, 2>> children;
  const ReversePostOrderTraversal<Function *> topological(&function);
  for (BasicBlock *block : drop_begin(topological)) {
    BasicBlock *parent = dominators.getNode(block)->getIDom()->getBlock();
    const void *node = parent;
    for (const Loop *loop = loop_of(parent); loop && !loop->contains(block); loop = loop->getParentLoop())
      node = loop;
    children[node].push_back(block);
  }
  SmallVector<BasicBlock *> stack = {&function.getEntryBlock()};
  while (!stack.empty()) {
    BasicBlock *block = stack.pop_back_val();
    position_[block] = order_.size();
    order_.push_back(block);
    if (loops.isLoopHeader(block))
      append_range(stack, reverse(children[loop_of(block)]));
    append_range(stack, reverse(children[block]));
  }
}

BasicBlock *control_flow::anchor(const BasicBlock *block) const {
  for (const DomTreeNode *node = dominators.getNode(block)->getIDom(); node; node = node->getIDom())
    if (const Loop *loop = loop_of(node->getBlock()); !loop || loop->contains(block))
      return node->getBlock();
  return nullptr;
}

void canonicalise(Function &function) {
  for (BasicBlock &block : function)
    if (auto *branch = dyn_cast<BranchInst>(block.getTerminator()); branch && branch->isConditional())
      ConstantFoldTerminator(&block);
  EliminateUnreachableBlocks(function);
  unify_exits(function);
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : to_vector(loops))
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);
  for (Loop *loop : loops)
    formLCSSARecursively(*loop, dominators, &loops, nullptr);
}

void promote(Function &function, ArrayRef<AllocaInst *> variables) {
  EliminateUnreachableBlocks(function);
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
}

AllocaInst *new_variable(Function &function, Type *type, const Twine &name) {
  return IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin())
      .CreateAlloca(type, nullptr, name);
}

} // namespace falx::compiler::cpu
