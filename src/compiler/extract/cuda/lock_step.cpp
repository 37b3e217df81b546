// Old code lets the lanes of a warp exchange values through volatile memory with no barrier, and NVIDIA's
// GPUs still run it as it was meant. So the lanes meet before and after each such load:
//
//   s[t] += s[t + 16]   ->   keep_in_step(); x = s[t + 16]; keep_in_step(); s[t] += x
//
// Only a load from a neighbouring element counts, since a lane that holds a lock must not wait for the
// others.
#include "extract/cuda/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

/// The array, or the variable that points to it. No optimiser has run yet.
const Value *array_of(const Value *element) {
  while (const auto *inner = dyn_cast<GetElementPtrInst>(element))
    element = inner->getPointerOperand();
  const auto *pointer = dyn_cast<LoadInst>(element);
  return pointer ? pointer->getPointerOperand() : element;
}

bool is_neighbour(const Value &element) {
  const auto *address = dyn_cast<GetElementPtrInst>(&element);
  const Value *index = address ? *std::prev(address->value_op_end()) : nullptr;
  if (const auto *widened = dyn_cast_if_present<CastInst>(index))
    index = widened->getOperand(0);
  if (const auto *distance = dyn_cast_if_present<ConstantInt>(index))
    return !distance->isZero() && !address->getSourceElementType()->isAggregateType();
  const auto *step = dyn_cast_if_present<BinaryOperator>(index);
  return step && is_contained({Instruction::Add, Instruction::Sub, Instruction::Xor}, step->getOpcode());
}

} // namespace

void keep_warps_in_step(Function &function) {
  SmallPtrSet<const Value *, 4> written;
  SmallVector<LoadInst *> loads;
  for (Instruction &instruction : instructions(function))
    if (auto *store = dyn_cast<StoreInst>(&instruction); store && store->isVolatile())
      written.insert(array_of(store->getPointerOperand()));
    else if (auto *load = dyn_cast<LoadInst>(&instruction); load && load->isVolatile())
      loads.push_back(load);
  for (LoadInst *load : loads)
    if (const Value *element = load->getPointerOperand();
        is_neighbour(*element) && written.contains(array_of(element)))
      for (Instruction *place : {cast<Instruction>(load), load->getNextNode()})
        IRBuilder<>(place).CreateCall(function.getParent()->getFunction("falx_cuda_keep_in_step"));
}

} // namespace falx::compiler::extract
