// The cost model.
//
// Vectors lose only where most of the work is gathers, scatters and lane-by-lane operations, which take more
// than their scalar forms, and more again in a loop that runs as long as its slowest lane. Where they win,
// two or four registers for each value hide the latency of dependent operations, until the registers run out.
#include "cpu/cost.hpp"

#include "cpu/analysis/pseudo.hpp"
#include "cpu/widen/access_pattern.hpp"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

// In micro-operations for each lane, as on AVX2 processors.
constexpr double gather_cost = 4;
constexpr double lane_overhead = 3;
constexpr double shuffled_cost = 0.6;
constexpr double divergence_factor = 1.5;
/// A loop that is contiguous across lanes uses a fraction of each cache line when one item runs it alone.
constexpr double scattered_penalty = 6;
constexpr unsigned light_bytes = 24;
// In instructions. Compile time grows with the width.
constexpr unsigned small_kernel = 400;
constexpr unsigned large_kernel = 2500;

unsigned bytes_of(const Instruction &value) {
  Type *type = value.getType();
  return type->isVoidTy() ? 0 : std::max<unsigned>(4, value.getDataLayout().getTypeStoreSize(type));
}

double scalar_cost(const Instruction &instruction) {
  if (isa<PHINode, GetElementPtrInst, TruncInst, ZExtInst, SExtInst, BitCastInst, FreezeInst>(instruction) ||
      called_primitive(instruction) || called_pseudo(instruction) ||
      (isa<LoadInst>(instruction) && is_speculatable(instruction)))
    return 0;
  if (instruction.isAtomic())
    return getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread ? 2 : 20;
  if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv)
    return 10;
  return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) ? 50 : 1;
}

class estimator {
public:
  estimator(Function &kernel, const plan &trial) : shapes_(kernel, trial.width) {}

  estimate run(Function &kernel) {
    const BranchProbabilityInfo probabilities(kernel, shapes_.flow.loops);
    const BlockFrequencyInfo frequencies(kernel, probabilities, shapes_.flow.loops);
    const auto frequency = [&](const BasicBlock *block) {
      return double(frequencies.getBlockFreq(block).getFrequency()) /
             double(frequencies.getEntryFreq().getFrequency());
    };
    double busiest = 0;
    for (BasicBlock *block : shapes_.flow.order()) {
      const Loop *loop = shapes_.flow.loop_of(block);
      const bool divergent = loop && shapes_.divergent(loop);
      result_.has_divergent_loop |= divergent;
      result_.instructions += block->size();
      for (Instruction &instruction : *block)
        add(instruction, frequency(block), divergent ? divergence_factor : 1);
      if (const double weight = frequency(block) * double(block->size()); weight > busiest) {
        busiest = weight;
        result_.live_bytes = live_bytes(*block);
      }
    }
    return result_;
  }

private:
  void add(Instruction &instruction, double frequency, double idle_lanes) {
    const double lanes = shapes_.width;
    double scalar = scalar_cost(instruction);
    double vector = scalar * bytes_of(instruction) / 32;
    if (isa<LoadInst, StoreInst, AtomicRMWInst>(instruction)) {
      Value *pointer = instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0);
      const shape pattern = access_pattern(pointer, shapes_, /*may_guess=*/true).lanes;
      const auto stride = pattern.stride();
      const bool compact = pattern.spread() && (!stride || std::abs(*stride) <= 32);
      if (pattern.uniform())
        vector = scalar / lanes;
      else if (instruction.isAtomic())
        vector = scalar + lane_overhead;
      else
        vector = compact ? shuffled_cost : pattern.varying ? gather_cost : 2;
      if (compact && shapes_.flow.loop_of(instruction.getParent()) && !is_owned(memory_of(pointer)))
        scalar += scattered_penalty;
    } else if (instruction.isTerminator() || !shapes_.of(&instruction).varying) {
      vector =
          scalar * (shapes_.parts(instruction.getParent()) && instruction.isTerminator() ? 6 : 1) / lanes;
    } else if (scalar >= 20 || instruction.isAtomic()) {
      vector = scalar + lane_overhead;
    }
    result_.scalar += frequency * scalar;
    result_.vector += frequency * vector * idle_lanes;
  }

  /// Values from outside the block are left out: they can be read from the stack as operands.
  unsigned live_bytes(const BasicBlock &block) const {
    SmallPtrSet<const Value *, 32> alive;
    unsigned bytes = 0;
    const auto keep = [&](const Value *value) {
      const auto *instruction = dyn_cast<Instruction>(value);
      if (instruction && instruction->getParent() == &block && shapes_.of(value).varying &&
          !value->getType()->isPointerTy() && alive.insert(value).second)
        bytes += bytes_of(*instruction);
    };
    for (const Instruction &value : block)
      if (value.isUsedOutsideOfBlock(&block) || any_of(value.users(), IsaPred<PHINode>))
        keep(&value);
    unsigned most = bytes;
    for (const Instruction &instruction : reverse(block)) {
      if (isa<PHINode>(instruction))
        break;
      if (alive.erase(&instruction))
        bytes -= bytes_of(instruction);
      for_each(instruction.operand_values(), keep);
      most = std::max(most, bytes);
    }
    return most;
  }

  const divergence shapes_;
  estimate result_;
};

} // namespace

unsigned estimate::width(abi::target target, unsigned limit) const {
  const unsigned one_register = target == abi::target::x86_64_v4 ? 16 : 8;
  if (instructions > large_kernel)
    return std::min(limit, one_register);
  // A second register for each value hides more latency than its spills cost. More pay only if they fit.
  const bool light = !has_divergent_loop && instructions <= small_kernel && live_bytes <= light_bytes;
  return std::min(limit, light ? 32 : 2 * one_register);
}

estimate estimate_cost(Function &kernel, const plan &trial) { return estimator(kernel, trial).run(kernel); }

} // namespace falx::compiler::cpu
