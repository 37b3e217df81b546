#include "gpu/coarsen/divergence.hpp"

#include "kernel/primitive.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

using block_set = SetVector<BasicBlock *>;

bool is_annotation(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic && intrinsic->isAssumeLikeIntrinsic();
}

/// Whether each work-group must do it for itself even with the same operands. A store need not.
bool counts_each_time(const Instruction &instruction) {
  if (isa<CallBase>(instruction))
    return instruction.mayHaveSideEffects() && !called_primitive(instruction) && !is_annotation(instruction);
  return isa<AllocaInst, AtomicRMWInst>(instruction);
}

DenseSet<const Instruction *> varying_with(Function &entry, ArrayRef<Instruction *> seeds) {
  SetVector<const Instruction *> varying(seeds.begin(), seeds.end());
  for (const Instruction &instruction : instructions(entry))
    if (counts_each_time(instruction))
      varying.insert(&instruction);
  for (std::size_t next = 0; next < varying.size(); ++next)
    for (const User *user : varying[next]->users())
      varying.insert(cast<Instruction>(user));
  return {varying.begin(), varying.end()};
}

bool is_visible(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
  if (const auto *call = dyn_cast<CallBase>(&instruction); call && !isa<IntrinsicInst>(call))
    if (const Function *region = call->getCalledFunction(); region && !region->isDeclaration())
      return any_of(instructions(*region), [](const Instruction &inner) {
        const auto *store = dyn_cast<StoreInst>(&inner);
        // A region returns its results through its last arguments.
        return is_visible(inner) && !(store && store->getMetadata("falx.result"));
      });
  return instruction.mayHaveSideEffects() && !is_annotation(instruction);
}

bool has_visible_effect(const BasicBlock *block) { return any_of(*block, is_visible); }

/// Whether `value` follows from ids and parameters alone. Neighbouring work-groups mostly agree on such a
/// condition, and seldom on one that depends on data.
bool is_positional(const Value *value, unsigned depth = 0) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (!instruction)
    return true;
  if (const auto *load = dyn_cast<LoadInst>(instruction))
    return isa<Argument>(getUnderlyingObject(load->getPointerOperand()));
  return depth < 16 && !isa<AllocaInst>(instruction) &&
         all_of(
             instruction->operands(),
             [&](const Value *operand) { return is_positional(operand, depth + 1); });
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
  for (BasicBlock *exit = after(head); exit && after(head);) {
    exit = post_dominators.findNearestCommonDominator(exit, after(head));
    block_set body = blocks_between(head, exit);
    const auto entered_from_within = [&](BasicBlock *inner) {
      return all_of(predecessors(inner),
                    [&](BasicBlock *from) { return from == head || body.contains(from); });
    };
    if (!body.contains(head) && all_of(body, entered_from_within))
      return exit ? std::optional(region{head, std::move(body)}) : std::nullopt;
    head = dominators.getNode(head)->getIDom()->getBlock();
  }
  return std::nullopt;
}

/// A region without effects is cheaper than the risk of starting again.
bool can_guard(BasicBlock &block, const region &around) {
  const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  return branch && around.head == &block && is_positional(branch->getCondition()) &&
         any_of(around.body, has_visible_effect) && none_of(inverse_depth_first(&block), has_visible_effect);
}

bool outline(const region &divergent) {
  if (any_of(divergent.body, [](const BasicBlock *block) { return has_collectives(*block); }))
    return false;
  Function &entry = *divergent.head->getParent();
  SmallVector<BasicBlock *> blocks{SplitBlock(divergent.head, divergent.head->getTerminator())};
  append_range(blocks, divergent.body);

  SetVector<Value *> inputs, outputs;
  Function *outlined =
      CodeExtractor(blocks).extractCodeRegion(CodeExtractorAnalysisCache(entry), inputs, outputs);
  if (!outlined)
    return false;
  outlined->addFnAttr(Attribute::AlwaysInline);
  for (Argument &result : drop_begin(outlined->args(), outlined->arg_size() - outputs.size()))
    for (User *store : result.users())
      cast<Instruction>(store)->setMetadata("falx.result", MDNode::get(entry.getContext(), {}));
  return true;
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

bool has_collectives(const BasicBlock &block) {
  return any_of(block, [](const Instruction &instruction) {
    const std::optional<primitive> called = called_primitive(instruction);
    return called && is_collective(*called);
  });
}

std::optional<divergence> isolate_divergence(Function &entry, ArrayRef<Instruction *> seeds) {
  unify_exits(entry);
  // Items that start again leave the others behind, which a collective does not allow.
  const bool may_start_again = none_of(entry, has_collectives);
  SmallVector<BranchInst *> guards;
  for (;;) {
    DenseSet<const Instruction *> varying = varying_with(entry, seeds);
    const ReversePostOrderTraversal<Function *> order(&entry);
    const auto diverging = find_if(order, [&](const BasicBlock *block) {
      return varying.contains(block->getTerminator()) && !is_contained(guards, block->getTerminator());
    });
    if (diverging == order.end()) {
      erase_if(guards, [&](const BranchInst *guard) { return guard->getFunction() != &entry; });
      return divergence{std::move(varying), std::move(guards)};
    }
    const std::optional<region> around = region_around(**diverging);
    if (around && may_start_again && can_guard(**diverging, *around))
      guards.push_back(cast<BranchInst>((*diverging)->getTerminator()));
    else if (!around || !outline(*around))
      return std::nullopt;
  }
}

} // namespace falx::compiler::gpu
