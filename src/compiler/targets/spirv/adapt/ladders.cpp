// Folds a ladder of shuffles into the one reduction that a device has.
//
//   x += shuffle(plus, x, 16);  ...  x += shuffle(plus, x, 1)    becomes    x = sub_group_reduce(add, x)
//
// A ladder has one rung for each power of two below the number of lanes. With `bit_xor` it leaves the total
// in every lane. A shift leaves it in one, and gives the others what lanes that do not exist have, which is
// unspecified. Only integers are folded, since the order of their operations does not matter.
#include "kernel/primitive.hpp"
#include "targets/spirv/adapt/steps.hpp"

#include <falx/abi/operations.hpp>

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ValueHandle.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

struct rung {
  abi::operation operation;
  CallBase *shuffle;
  std::uint64_t mode, distance;
};

std::optional<abi::operation> combining_operation(const Instruction &instruction) {
  using enum abi::operation;
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
    return extreme->isSigned() ? (extreme->isMin() ? min : max)
                               : (extreme->isMin() ? unsigned_min : unsigned_max);
  switch (instruction.getOpcode()) {
  case Instruction::Add:
    return add;
  case Instruction::And:
    return bit_and;
  case Instruction::Or:
    return bit_or;
  case Instruction::Xor:
    return bit_xor;
  default:
    return std::nullopt;
  }
}

/// If `value` combines a number with that of a lane at a constant distance.
std::optional<rung> rung_at(Value *value) {
  auto *combined = dyn_cast<Instruction>(value);
  const auto operation = combined ? combining_operation(*combined) : std::nullopt;
  if (!operation || !value->getType()->isIntegerTy(32))
    return std::nullopt;
  for (const unsigned side : {0, 1})
    if (auto *shuffle = dyn_cast<CallBase>(combined->getOperand(side));
        shuffle && called_primitive(*shuffle) == primitive::shuffle && shuffle->hasOneUse() &&
        shuffle->getArgOperand(1) == combined->getOperand(1 - side) &&
        isa<ConstantInt>(shuffle->getArgOperand(2)) &&
        static_cast<abi::shuffle_mode>(constant_operand(*shuffle, 0)) != abi::shuffle_mode::index)
      return rung{*operation, shuffle, constant_operand(*shuffle, 0), constant_operand(*shuffle, 2)};
  return std::nullopt;
}

/// The shuffles of the ladder that ends in `total`, the last first. Empty if there is none.
SmallVector<rung> ladder_below(Value *total, unsigned lanes) {
  SmallVector<rung> rungs;
  for (std::uint64_t missing = lanes - 1; missing != 0; missing -= rungs.back().distance) {
    const std::optional<rung> next = rung_at(rungs.empty() ? total : rungs.back().shuffle->getArgOperand(1));
    if (!next || !isPowerOf2_64(next->distance) || (next->distance & missing) == 0)
      return {};
    const rung &last = rungs.emplace_back(*next), &top = rungs.front();
    if (last.operation != top.operation || last.mode != top.mode ||
        last.shuffle->getParent() != top.shuffle->getParent())
      return {};
    if (rungs.size() > 1 && !last.shuffle->user_back()->hasNUses(2)) // Something else needs a partial result.
      return {};
  }
  return rungs;
}

} // namespace

void fold_ladders(Function &kernel, unsigned lanes) {
  SmallVector<WeakVH> shuffles;
  append_range(shuffles, calls_of(kernel, primitive::shuffle));
  for (Value *last : shuffles) {
    const SmallVector<rung> rungs =
        last && last->hasOneUse() ? ladder_below(last->user_back(), lanes) : SmallVector<rung>();
    if (rungs.empty())
      continue;
    IRBuilder<> builder(rungs.front().shuffle);
    rungs.front().shuffle->user_back()->replaceAllUsesWith(
        builder.CreateCall(declare(*kernel.getParent(), primitive::sub_group_reduce),
                           {builder.getInt32(static_cast<std::uint32_t>(rungs.front().operation)),
                            rungs.back().shuffle->getArgOperand(1)}));
    for (const rung &each : rungs) {
      each.shuffle->user_back()->eraseFromParent();
      each.shuffle->eraseFromParent();
    }
  }
}

} // namespace falx::compiler::spirv
