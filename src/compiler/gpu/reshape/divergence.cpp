#include "gpu/reshape/divergence.hpp"

#include "gpu/reshape/expectations.hpp"
#include "kernel/primitive.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

using block_set = SetVector<BasicBlock *>;

bool must_stay_in_line(const Instruction &instruction) {
  const std::optional<primitive> called = called_primitive(instruction);
  return (called && is_collective(*called)) || is_expectation(instruction);
}

/// The blocks after `head` and before `exit`.
block_set blocks_between(BasicBlock *head, const BasicBlock *exit) {
  block_set blocks;
  const auto reach = [&](BasicBlock *from) {
    for (BasicBlock *next : successors(from))
      if (next != exit)
        blocks.insert(next);
  };
  reach(head);
  for (std::size_t next = 0; next < blocks.size(); ++next)
    reach(blocks[next]);
  return blocks;
}

struct region {
  BasicBlock *head; ///< Its terminator is the only way in.
  block_set body;
};

/// The smallest region with one way in and one way out that holds the branch of `block`.
std::optional<region> region_around(BasicBlock &block) {
  const DominatorTree dominators(*block.getParent());
  const PostDominatorTree post_dominators(*block.getParent());
  const auto after = [&](const BasicBlock *from) {
    return post_dominators.getNode(from)->getIDom()->getBlock();
  };
  BasicBlock *head = &block;
  for (BasicBlock *exit = after(head); exit;) {
    block_set body = blocks_between(head, exit);
    const BasicBlock *other_way_in = nullptr;
    for (BasicBlock *inner : body)
      for (BasicBlock *from : predecessors(inner))
        if (from != head && !body.contains(from))
          other_way_in = from;
    if (!body.contains(head) && !other_way_in)
      return region{head, std::move(body)};
    if (!body.contains(head) && dominators.dominates(head, other_way_in)) {
      exit = after(exit); // A loop leads back from beyond the exit.
    } else {
      head = dominators.getNode(head)->getIDom()->getBlock();
      exit = after(head) ? post_dominators.findNearestCommonDominator(exit, after(head)) : nullptr;
    }
  }
  return std::nullopt;
}

/// The extractor would move the start of a variable's life to before the call, and so undo the stores before
/// that.
void forget_lifetimes(Function &entry) {
  for (Instruction &each : make_early_inc_range(instructions(entry)))
    if (each.isLifetimeStartOrEnd())
      each.eraseFromParent();
}

bool outline(const region &divergent) {
  if (any_of(divergent.body, [](const BasicBlock *block) { return any_of(*block, must_stay_in_line); }))
    return false;
  Function &entry = *divergent.head->getParent();
  forget_lifetimes(entry);
  SmallVector<BasicBlock *> blocks{SplitBlock(divergent.head, divergent.head->getTerminator())};
  append_range(blocks, divergent.body);

  Function *outlined = CodeExtractor(blocks).extractCodeRegion(CodeExtractorAnalysisCache(entry));
  if (outlined)
    outlined->addFnAttr(Attribute::AlwaysInline);
  return outlined != nullptr;
}

/// Gives every branch a point where its paths meet again. The optimiser later finds the traps anew.
void unify_exits(Function &entry) {
  const auto blocks = to_vector(make_pointer_range(entry));
  BasicBlock *exit = BasicBlock::Create(entry.getContext(), "", &entry);
  ReturnInst::Create(entry.getContext(), exit);
  for (BasicBlock *block : blocks)
    if (succ_empty(block))
      ReplaceInstWithInst(block->getTerminator(), BranchInst::Create(exit));
}

} // namespace

std::optional<dependence> isolate_divergence(Function &entry, ArrayRef<Instruction *> ids) {
  unify_exits(entry);
  for (;;) {
    dependence found(entry, ids);
    const ReversePostOrderTraversal<Function *> order(&entry);
    const auto diverging =
        find_if(order, [&](const BasicBlock *block) { return found.of(block->getTerminator()) != 0; });
    if (diverging == order.end())
      return found;
    if (const std::optional<region> around = region_around(**diverging); !around || !outline(*around))
      return std::nullopt;
  }
}

} // namespace falx::compiler::gpu
