// Unrolls a short loop that loads the same elements in every turn of the loop around it, and hoists those
// loads.
//
//   for (j = 0; j < m; ++j)                          own0 = p[i], ..., own31 = p[31 * n + i];
//     for (f = 0; f < 32; ++f)                =>     for (j = 0; j < m; ++j)
//       sum += d(p[f * n + i], q[f * m + j]);          sum += d(own0, q[j]), ..., sum += d(own31, q[31 * m +
//       j]);
//
// Code for GPUs lays an item's elements far apart, often by a power of two, so they fall into one set of each
// cache and evict each other. Hoisted, they are in registers or side by side on the stack.
#include "cpu/analysis/loop_evolution.hpp"
#include "cpu/prepare/steps.hpp"
#include "support/pipeline.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr unsigned longest_repeated_walk = 64;
/// For the whole kernel, since compile time grows with it.
constexpr unsigned most_added_instructions = 1500;

bool writes_memory(const Loop &loop) {
  return any_of(loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &instruction) { return instruction.mayWriteToMemory(); });
  });
}

/// Whether the address changes only with the turns of `inner`.
bool repeats_in_parent(ScalarEvolution &evolution, const SCEV *address, const Loop &inner) {
  const Loop *outer = inner.getParentLoop();
  return !evolution.isLoopInvariant(address, &inner) && !SCEVExprContains(address, [&](const SCEV *part) {
    const auto *walk = dyn_cast<SCEVAddRecExpr>(part);
    return walk ? walk->getLoop() != &inner && outer->contains(walk->getLoop())
                : isa<SCEVUnknown>(part) && !evolution.isLoopInvariant(part, outer);
  });
}

bool is_repeated_walk(ScalarEvolution &evolution, const control_flow &flow, const Loop &inner) {
  const Loop *outer = inner.getParentLoop();
  if (!outer || !inner.isInnermost() || inner.getNumBlocks() != 1 || !outer->getLoopLatch() ||
      !flow.dominators.dominates(inner.getHeader(), outer->getLoopLatch()) || writes_memory(*outer) ||
      hasUnrollTransformation(&inner) != TM_Unspecified)
    return false;
  return any_of(*inner.getHeader(), [&](Instruction &instruction) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    return load && repeats_in_parent(evolution, evolution.getSCEV(load->getPointerOperand()), inner);
  });
}

bool mark_repeated_walks(Function &kernel) {
  loop_evolution evolution(kernel);
  std::size_t added = 0;
  for (Loop *loop : evolution.flow.loops.getLoopsInPreorder()) {
    const unsigned trips = evolution.getSmallConstantTripCount(loop);
    const std::size_t size = trips * loop->getHeader()->size();
    if (trips == 0 || trips > longest_repeated_walk || added + size > most_added_instructions ||
        !is_repeated_walk(evolution, evolution.flow, *loop))
      continue;
    addStringMetadataToLoop(loop, "llvm.loop.unroll.count", trips);
    added += size;
  }
  return added != 0;
}

} // namespace

void hoist_repeated_walks(Function &kernel) {
  if (mark_repeated_walks(kernel))
    run_passes(*kernel.getParent(), "function(loop(loop-unroll-full),instsimplify,loop-mssa(licm))");
}

} // namespace falx::compiler::cpu
