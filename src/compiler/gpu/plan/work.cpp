#include "gpu/plan/work.hpp"

#include "gpu/interface/entry.hpp"
#include "gpu/reshape/expectations.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <map>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

/// A multiprocessor has four times as many lanes for arithmetic as for memory.
constexpr double access_cost = 4;
constexpr double library_call_cost = 12, division_cost = 8;
constexpr double trips_of_a_loop = 16;

double arithmetic_cost(const Instruction &instruction) {
  if (instruction.getType()->isIntegerTy(1) && !isa<CmpInst>(instruction)) // A comparison can combine flags.
    return 0;
  if (isa<PHINode, FreezeInst, TruncInst, ZExtInst, SExtInst, AllocaInst>(instruction))
    return 0;
  if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return address->hasAllConstantIndices() ? 0 : 1;
  if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction) &&
      instruction.getType()->isFloatingPointTy())
    return library_call_cost;
  return instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ? division_cost : 1;
}

/// How many instructions the accesses of `block` come to, once the back end has joined aligned neighbours.
unsigned count_accesses(const BasicBlock &block) {
  std::map<std::tuple<const Value *, unsigned, std::int64_t>, Align> places;
  for (const Instruction &instruction : block)
    if (const Value *address = getLoadStorePointerOperand(&instruction);
        address && !parameter_read_by(instruction)) {
      std::int64_t offset = 0;
      const Value *base = GetPointerBaseWithConstantOffset(address, offset, block.getDataLayout());
      places[{base, instruction.getOpcode(), offset}] = getLoadStoreAlignment(&instruction);
    }
  unsigned count = 0;
  std::tuple<const Value *, unsigned, std::int64_t> covered_to;
  for (const auto &[place, alignment] : places)
    if (count == 0 || place >= covered_to) {
      ++count;
      covered_to = place;
      std::get<2>(covered_to) += static_cast<std::int64_t>(alignment.value());
    }
  return count + count_if(block, IsaPred<AtomicRMWInst, MemIntrinsic>);
}

/// The blocks that are reached only when an expectation fails.
SmallPtrSet<const BasicBlock *, 8> cold_blocks(Function &entry) {
  SmallPtrSet<const BasicBlock *, 8> cold;
  for (const BasicBlock &block : entry)
    for (const Instruction &instruction : block)
      if (const auto *call = dyn_cast<CallBase>(&instruction);
          call && call->hasFnAttr(Attribute::Cold) && !call->getCalledFunction()->isDeclaration())
        cold.insert(&block);
  return cold;
}

} // namespace

work estimate_work(Function &entry) {
  const LoopInfo loops{DominatorTree(entry)};
  const auto cold = cold_blocks(entry);
  work total;
  for (const BasicBlock &block : entry) {
    if (cold.contains(&block))
      continue;
    double runs = 1;
    for (const Loop *loop = loops.getLoopFor(&block); loop; loop = loop->getParentLoop())
      runs *= strides_over_launch(*loop) ? 1 : trips_of_a_loop;
    total.memory += runs * access_cost * count_accesses(block);
    for (const Instruction &instruction : block)
      if (!getLoadStorePointerOperand(&instruction))
        total.all += runs * arithmetic_cost(instruction);
  }
  total.all += total.memory;
  return total;
}

} // namespace falx::compiler::gpu
