// Makes scalar code of what only one lane can reach, such as `if (local_id == 0) ...`. All that such a region
// takes from outside is picked from that lane, so that everything in it is uniform.
//
//   br (icmp eq %id, 0), label %then, ...
//   then: store %v, %p                         =>    store (spmd.pick %v), (spmd.pick %p)
#include "cpu/analysis/divergence.hpp"
#include "cpu/analysis/pseudo.hpp"
#include "cpu/prepare/steps.hpp"

#include <llvm/IR/PatternMatch.h>

#include <set>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace falx::compiler::cpu {
namespace {

bool equal_in_one_lane(const divergence &shapes, const Value *value, const Value *other) {
  const Value *left = nullptr;
  const Value *right = nullptr;
  if (match(other, m_Zero()) && match(value, m_Or(m_Value(left), m_Value(right))))
    return equal_in_one_lane(shapes, left, other) || equal_in_one_lane(shapes, right, other);
  const lane_offsets offsets = shapes.of(value).offsets;
  return shapes.uniform(other) && std::set(offsets.begin(), offsets.end()).size() == shapes.width;
}

/// Whether `condition` is `outcome` in at most one lane.
bool selects_one_lane(const divergence &shapes, const Value *condition, bool outcome) {
  const Value *left = nullptr;
  const Value *right = nullptr;
  if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right))))
    return selects_one_lane(shapes, left, outcome) || selects_one_lane(shapes, right, outcome);
  const auto equal = outcome ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE;
  return match(condition, m_SpecificICmp(equal, m_Value(left), m_Value(right))) &&
         (equal_in_one_lane(shapes, left, right) || equal_in_one_lane(shapes, right, left));
}

void isolate(const divergence &shapes, BasicBlock &start, SmallPtrSetImpl<BasicBlock *> &isolated) {
  const DominatorTree &dominators = shapes.flow.dominators;
  SmallVector<BasicBlock *> region;
  dominators.getDescendants(&start, region);
  // Lanes that leave a loop one at a time are together again afterwards.
  if (const Loop *loop = shapes.flow.loop_of(&start))
    erase_if(region, [&](const BasicBlock *block) { return !loop->contains(block); });
  SmallVector<Use *> imports;
  bool has_effect = false;
  for (BasicBlock *block : region)
    for (Instruction &instruction : *block) {
      has_effect |= instruction.mayReadOrWriteMemory();
      for (Use &use : instruction.operands())
        if (const auto *input = dyn_cast<Instruction>(use);
            input && !dominators.dominates(&start, input->getParent()) && !shapes.uniform(input))
          imports.push_back(&use);
    }
  if (!has_effect)
    return;
  isolated.insert_range(region);
  IRBuilder<> builder(&start.front());
  DenseMap<Value *, Value *> picked;
  for (Use *use : imports) {
    Value *&scalar = picked[*use];
    if (!scalar)
      scalar = emit(builder, pseudo::pick, use->get());
    use->set(scalar);
  }
}

} // namespace

void isolate_single_lanes(Function &kernel, const plan &chosen) {
  canonicalise(kernel);
  const divergence shapes(kernel, chosen.width);
  SmallPtrSet<BasicBlock *, 16> isolated;
  for (BasicBlock *block : drop_begin(shapes.flow.order())) {
    BasicBlock *test = block->getSinglePredecessor();
    if (!test || !shapes.parts(test) || isolated.contains(block) || isa<PHINode>(block->front()) ||
        shapes.flow.loop_of(test) != shapes.flow.loop_of(block))
      continue;
    const auto *branch = cast<BranchInst>(test->getTerminator());
    if (selects_one_lane(shapes, branch->getCondition(), branch->getSuccessor(0) == block))
      isolate(shapes, *block, isolated);
  }
}

} // namespace falx::compiler::cpu
