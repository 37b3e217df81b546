// Prefetches for vector accesses that jump further with each iteration than processors follow by themselves.
// GPU code is full of them: grid-stride loops, and tiles whose rows lie far apart.
//
//   for (i = id; i < n; i += step) a[i]     =>    also prefetch a[i + 4 * step]
//
// A short loop, such as that over the rows of a tile, is over too soon for that. There the prefetch is for a
// later run of the whole loop.
#include "cpu/analysis/loop_evolution.hpp"
#include "cpu/emit/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr std::uint64_t followed_step = 512;
constexpr unsigned short_loop = 32;
constexpr unsigned iterations_ahead = 4;
constexpr unsigned runs_ahead = 2;

struct vector_access {
  Value *pointer = nullptr;
  Type *type = nullptr;
};

vector_access as_access(Instruction &instruction) {
  if (isa<LoadInst, StoreInst>(instruction) && !instruction.isVolatile())
    return {getLoadStorePointerOperand(&instruction), getLoadStoreType(&instruction)};
  const auto *masked = dyn_cast<IntrinsicInst>(&instruction);
  if (masked && masked->getIntrinsicID() == Intrinsic::masked_load)
    return {masked->getArgOperand(0), masked->getType()};
  return {};
}

/// How many bytes ahead of `address` to prefetch, if at all.
const SCEV *distance_for(ScalarEvolution &evolution, const SCEV *address) {
  const auto *walk = dyn_cast<SCEVAddRecExpr>(address);
  if (!walk || !walk->isAffine())
    return nullptr;
  const SCEV *step = walk->getStepRecurrence(evolution);
  if (const auto *fixed = dyn_cast<SCEVConstant>(step); fixed && fixed->getAPInt().abs().ule(followed_step))
    return nullptr;
  unsigned ahead = iterations_ahead;
  const unsigned trips = evolution.getSmallConstantTripCount(walk->getLoop());
  if (trips != 0 && trips <= short_loop) {
    const auto *outer = dyn_cast<SCEVAddRecExpr>(walk->getStart());
    if (!outer || !outer->isAffine())
      return nullptr;
    step = outer->getStepRecurrence(evolution);
    ahead = runs_ahead;
  }
  return evolution.getMulExpr(step, evolution.getConstant(step->getType(), ahead));
}

/// Accesses less than a cache line apart need only one prefetch.
bool is_covered(ScalarEvolution &evolution, const SCEV *address, ArrayRef<const SCEV *> covered) {
  return any_of(covered, [&](const SCEV *other) {
    const std::optional<APInt> gap = evolution.computeConstantDifference(address, other);
    return gap && gap->abs().ult(cache_line);
  });
}

} // namespace

void add_prefetches(Function &function) {
  loop_evolution evolution(function);
  SCEVExpander expander(evolution, "prefetch", /*PreserveLCSSA=*/false);
  for (BasicBlock *block : evolution.flow.order()) {
    SmallVector<const SCEV *> covered;
    for (Instruction &instruction : *block) {
      const auto [pointer, type] = as_access(instruction);
      // The parameters of the entry point to the worker's own memory, which stays in the cache.
      if (!pointer || !type->isVectorTy() || isa<Argument, AllocaInst>(getUnderlyingObject(pointer)))
        continue;
      const SCEV *address = evolution.getSCEV(pointer);
      const SCEV *distance = distance_for(evolution, address);
      if (!distance || is_covered(evolution, address, covered) ||
          !expander.isSafeToExpandAt(distance, &instruction))
        continue;
      covered.push_back(address);
      IRBuilder<> builder(&instruction);
      Value *ahead = builder.CreatePtrAdd(pointer, expander.expandCodeFor(distance, nullptr, &instruction));
      for (std::uint64_t line = 0; line < function.getDataLayout().getTypeStoreSize(type); line += cache_line)
        builder.CreateIntrinsic(
            builder.getVoidTy(), Intrinsic::prefetch,
            {builder.CreatePtrAdd(ahead, builder.getInt64(line)), /*write=*/builder.getInt32(0),
             /*into the second level=*/builder.getInt32(2), /*data=*/builder.getInt32(1)});
    }
  }
}

} // namespace falx::compiler::cpu
