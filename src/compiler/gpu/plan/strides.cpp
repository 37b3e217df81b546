#include "gpu/plan/strides.hpp"

#include "gpu/interface/entry.hpp"
#include "kernel/primitive.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>

#include <cmath>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr double unknown_factor = 1021; ///< It stands for the length of a row.

} // namespace

double lane_strides::scatter_of(const Instruction &access) {
  const Value *address = getLoadStorePointerOperand(&access);
  return address ? std::fmin(std::abs(step_of(address)) / line_bytes, 1) : 0;
}

/// By how much `value` grows from one item to the next. A cycle counts as not growing.
double lane_strides::step_of(const Value *value) {
  const auto *instruction = dyn_cast<Instruction>(value);
  if (const auto [known, added] = steps_.try_emplace(value, 0); !added || !instruction)
    return known->second;
  const double step = find_step(*instruction);
  return steps_[value] = step;
}

double lane_strides::find_step(const Instruction &instruction) {
  if (const std::optional<primitive> called = called_primitive(instruction);
      called == primitive::local_id || called == primitive::item_id)
    return constant_operand(cast<CallBase>(instruction), 0) == axis_ ? 1 : 0;
  if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
    double step = step_of(address->getPointerOperand());
    for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index)
      if (index.isSequential())
        step += step_of(index.getOperand()) *
                index.getSequentialElementStride(address->getDataLayout()).getFixedValue();
    return step;
  }

  double largest = 0;
  for (const Use &input : drop_begin(inputs_of(instruction), isa<SelectInst>(instruction) ? 1 : 0))
    largest = std::max(largest, step_of(input), [](double a, double b) { return std::abs(a) < std::abs(b); });
  const auto *constant =
      isa<BinaryOperator>(instruction) ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
  const double factor = constant ? constant->getValue().signedRoundToDouble() : unknown_factor;
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Or:
    return step_of(instruction.getOperand(0)) + step_of(instruction.getOperand(1));
  case Instruction::Sub:
    return step_of(instruction.getOperand(0)) - step_of(instruction.getOperand(1));
  case Instruction::Mul:
    return largest * factor;
  case Instruction::SDiv:
  case Instruction::UDiv:
    return largest / factor;
  case Instruction::Shl:
    return largest * (constant ? std::exp2(factor) : factor);
  case Instruction::AShr:
  case Instruction::LShr:
    return largest / (constant ? std::exp2(factor) : factor);
  case Instruction::Load: // Items that load different indices may go anywhere.
    return largest != 0 ? unknown_factor : 0;
  default:
    return largest;
  }
}

} // namespace falx::compiler::gpu
