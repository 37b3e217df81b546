// Adds copies of code for the vectors in which all lanes agree, where that is the rule: behind a bounds
// check, and in a loop until the first lane leaves. The copies need no masks.
//
//   if (i < n) A      =>    if (surely all i < n) A  else if (!surely no i < n)  { if (i < n) A }
//
//   do A while (c)    =>    do A while (surely all c);  if (c) do A while (c)
//
// Only code that all lanes reach is copied, so the masked original is never copied again. Barriers are never
// copied, as all vectors must meet at the same one.
#include "cpu/analysis/address.hpp"
#include "cpu/analysis/pseudo.hpp"
#include "cpu/prepare/steps.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace falx::compiler::cpu {
namespace {

constexpr unsigned most_copies = 12;
constexpr unsigned small_loop = 40;

/// With 32 lanes an instruction becomes up to eight, so a long copy would save little and take seconds to
/// compile.
unsigned most_copied_instructions(unsigned width) { return width < 32 ? 1500 : 300; }

/// Whether `condition` can be expected to be `outcome` in all lanes of many vectors.
bool is_coherent(const divergence &shapes, const Value *condition, bool outcome) {
  const Value *left = nullptr;
  const Value *right = nullptr;
  if (shapes.uniform(condition))
    return true;
  if (match(condition, m_Not(m_Value(left))))
    return is_coherent(shapes, left, !outcome);
  if (match(condition, m_LogicalOp(m_Value(left), m_Value(right))))
    return is_coherent(shapes, left, outcome) && is_coherent(shapes, right, outcome);
  const auto *comparison = dyn_cast<ICmpInst>(condition);
  if (!comparison)
    return false;
  const auto stride = [&](unsigned side) {
    const Value *operand = comparison->getOperand(side);
    return shapes.of(operand).spread() ? std::optional<std::int64_t>(1) : likely_stride(operand, shapes);
  };
  const bool asks_equal = comparison->getPredicate() == (outcome ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE);
  return stride(0) && stride(1) && (!asks_equal || stride(0) == stride(1));
}

struct region_size {
  unsigned instructions = 0;
  bool needs_mask = false;
  bool has_barrier = false;

  explicit region_size(ArrayRef<BasicBlock *> blocks) {
    for (const BasicBlock *block : blocks)
      for (const Instruction &instruction : *block) {
        ++instructions;
        needs_mask |= instruction.mayReadOrWriteMemory() && !is_speculatable(instruction);
        has_barrier |= called_primitive(instruction) == primitive::barrier;
      }
  }
};

class versioner {
public:
  versioner(Function &kernel, unsigned width)
      : kernel_(kernel), width_(width),
        budget_(std::min(3 * kernel.getInstructionCount(), most_copied_instructions(width))) {}

  /// Adds the next fast path, if there is one.
  bool step() {
    canonicalise(kernel_);
    const divergence shapes(kernel_, width_);
    for (BasicBlock *block : shapes.flow.order()) {
      const Loop *loop = shapes.flow.loop_of(block);
      if (loop && loop->getHeader() == block && shapes.divergent(loop) &&
          !shapes.partial(loop->getLoopPreheader()) && peel(shapes, *loop))
        return true;
      if (shapes.parts(block) && !shapes.partial(block) && done_.insert(block->getTerminator()).second &&
          version(shapes, *cast<BranchInst>(block->getTerminator())))
        return true;
    }
    return false;
  }

private:
  bool afford(const region_size &size) {
    if (size.has_barrier || size.instructions > budget_)
      return false;
    budget_ -= size.instructions;
    return true;
  }

  /// Copies `blocks`, and lets the phis that follow them know of the copies.
  void copy(ArrayRef<BasicBlock *> blocks, ValueToValueMapTy &copies) {
    SmallVector<BasicBlock *> copied;
    for (BasicBlock *block : blocks)
      copies[block] = copied.emplace_back(CloneBasicBlock(block, copies, ".all", &kernel_));
    remapInstructionsInBlocks(copied, copies);
    for (const auto &[block, twin] : zip(blocks, copied))
      for (BasicBlock *next : successors(block))
        if (!copies.count(next))
          for (PHINode &phi : next->phis())
            phi.addIncoming(copy_of(phi.getIncomingValueForBlock(block), copies), twin);
  }

  static Value *copy_of(Value *value, const ValueToValueMapTy &copies) {
    Value *copied = copies.lookup(value);
    return copied ? copied : value;
  }

  /// Leaves for `target` just before `branch` if all lanes would take its edge number `edge`.
  static void shortcut(BranchInst &branch, unsigned edge, BasicBlock *target) {
    BasicBlock *test = branch.getParent();
    BasicBlock *rest = test->splitBasicBlock(&branch, "mixed");
    test->getTerminator()->eraseFromParent();
    IRBuilder<> builder(test);
    builder.CreateCondBr(emit(builder, pseudo::surely, {branch.getCondition(), builder.getInt1(edge == 0)}),
                         target, rest);
    for (PHINode &phi : target->phis())
      if (target == branch.getSuccessor(edge))
        phi.addIncoming(phi.getIncomingValueForBlock(rest), test);
      else
        phi.setIncomingBlock(0, test);
  }

  bool version(const divergence &shapes, BranchInst &branch) {
    std::array<SmallVector<BasicBlock *>, 2> regions;
    for (const unsigned edge : {0, 1})
      if (BasicBlock *side = branch.getSuccessor(edge); side->getSinglePredecessor())
        shapes.flow.dominators.getDescendants(side, regions[edge]);
    const unsigned main = region_size(regions[1]).instructions > region_size(regions[0]).instructions ? 1 : 0;
    const region_size size(regions[main]);
    if (!size.needs_mask || size.has_barrier)
      return false;

    const bool skips = is_coherent(shapes, branch.getCondition(), main != 0);
    const bool copies_region = is_coherent(shapes, branch.getCondition(), main == 0) && afford(size);
    if (copies_region) {
      ValueToValueMapTy copies;
      copy(regions[main], copies);
      shortcut(branch, main, cast<BasicBlock>(copies[branch.getSuccessor(main)]));
    }
    if (skips)
      shortcut(branch, 1 - main, branch.getSuccessor(1 - main));
    return skips || copies_region;
  }

  bool peel(const divergence &shapes, const Loop &loop) {
    BasicBlock *latch = loop.getLoopLatch();
    BasicBlock *header = loop.getHeader();
    BasicBlock *preheader = loop.getLoopPreheader();
    if (!latch || loop.getExitingBlock() != latch || !done_.insert(latch->getTerminator()).second)
      return false;
    const auto *branch = cast<BranchInst>(latch->getTerminator());
    const bool stays_on = branch->getSuccessor(0) == header;
    const region_size size(loop.getBlocks());
    const bool pays =
        is_coherent(shapes, branch->getCondition(), stays_on) || size.instructions <= small_loop;
    if (!pays || !afford(size))
      return false;

    ValueToValueMapTy copies;
    copy(loop.getBlocks(), copies);
    auto *fast_header = cast<BasicBlock>(copies[header]);
    auto *fast_latch = cast<BasicBlock>(copies[latch]);
    preheader->getTerminator()->replaceSuccessorWith(header, fast_header);

    auto *decision = cast<BranchInst>(fast_latch->getTerminator());
    BasicBlock *mixed = fast_latch->splitBasicBlock(decision, "mixed");
    fast_header->replacePhiUsesWith(mixed, fast_latch);
    fast_latch->getTerminator()->eraseFromParent();
    IRBuilder<> builder(fast_latch);
    builder.CreateCondBr(emit(builder, pseudo::surely, {decision->getCondition(), builder.getInt1(stays_on)}),
                         fast_header, mixed);
    decision->replaceSuccessorWith(fast_header, header);
    decision->setMetadata(LLVMContext::MD_loop, nullptr);
    for (PHINode &phi : header->phis()) {
      const int entering = phi.getBasicBlockIndex(preheader);
      phi.setIncomingBlock(entering, mixed);
      phi.setIncomingValue(entering, copy_of(phi.getIncomingValueForBlock(latch), copies));
    }
    done_.insert(decision);
    return true;
  }

  Function &kernel_;
  unsigned width_;
  unsigned budget_;
  SmallPtrSet<const Instruction *, 16> done_;
};

} // namespace

void add_fast_paths(Function &kernel, const plan &chosen) {
  versioner paths(kernel, chosen.width);
  for (unsigned count = 0; count < most_copies && paths.step(); ++count) {
  }
}

} // namespace falx::compiler::cpu
