// Asks for the unrolling of loops whose step is not a constant, such as
//
//   for (i = id; i < n; i += count) sum += in[i];
//
// LLVM leaves them alone, because counting their trips takes a division. On a GPU that is cheaper than
// waiting for each load in turn.
#include "model/slots.hpp"
#include "ptx/steps.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace falx::compiler::ptx {
namespace {

constexpr unsigned largest_body = 40, copies = 4;

bool has_variable_step(const Loop &loop) {
  return any_of(loop.getHeader()->phis(), [&](const PHINode &counter) {
    BinaryOperator *next = nullptr;
    Value *start = nullptr, *step = nullptr;
    return matchSimpleRecurrence(&counter, next, start, step) && next->getOpcode() == Instruction::Add &&
           !isa<Constant>(step) && loop.isLoopInvariant(step);
  });
}

/// Loads cannot move above a store or a call, so only a loop without them gains.
bool only_loads(const Loop &loop) {
  unsigned size = 0;
  bool loads = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      if (instruction.mayHaveSideEffects() || ++size > largest_body)
        return false;
      if (const auto *load = dyn_cast<LoadInst>(&instruction))
        loads |= !trace(*load->getPointerOperand(), {}).unshared;
    }
  return loads;
}

} // namespace

void request_unrolling(Function &entry) {
  const LoopInfo loops{DominatorTree(entry)};
  for (Loop *loop : loops.getLoopsInPreorder())
    if (loop->isInnermost() && hasUnrollTransformation(loop) == TM_Unspecified && has_variable_step(*loop) &&
        only_loads(*loop))
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
}

} // namespace falx::compiler::ptx
