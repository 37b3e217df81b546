// The arithmetic of shapes.
//
// Sums and constant multiples of regular values are regular. Masks, right shifts and extensions keep a value
// regular only if its lanes lie in one aligned block, which is why shapes track the low bits of lane 0:
//
//   %id = 16 * %n + lane      offsets 0 1 2 ... 15, four low bits known to be zero
//   %x = and %id, 7           offsets 0 1 ... 7 0 1 ... 7, all bits known
//   %row = lshr %id, 4        uniform
#include "cpu/analysis/shape.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

#include <bit>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

using u64 = std::uint64_t;

u64 low_bits(u64 value, unsigned count) { return value & maskTrailingOnes<u64>(count); }
unsigned known_zeros(const shape &value) {
  return std::min<unsigned>(value.known, std::countr_zero(value.low));
}

/// The size of the types that may be regular without being uniform, and zero for the rest.
unsigned bits_of(const Type *type) {
  if (type->isPointerTy())
    return 64;
  return type->isIntegerTy() && type->getIntegerBitWidth() <= 64 ? type->getIntegerBitWidth() : 0;
}

/// The shape whose lanes differ as `lane_value` does, and whose lane 0 ends like `lane_value(0)`.
shape sampled(unsigned bits, unsigned width, unsigned known, function_ref<u64(unsigned)> lane_value) {
  shape result;
  const u64 first = lane_value(0);
  result.known = known >= bits ? 64 : known;
  result.low = low_bits(first, std::min(known, bits));
  for (unsigned lane = 0; lane < width; ++lane)
    result.offsets.push_back(SignExtend64(lane_value(lane) - first, bits));
  if (all_of(result.offsets, [](std::int64_t offset) { return offset == 0; }))
    result.offsets.clear();
  return bits == 1 && result.spread() ? shape::any() : result;
}

shape constant(u64 value) { return {.offsets = {}, .known = 64, .low = value}; }
bool is_constant(const shape &value) { return value.uniform() && value.known == 64; }

class arithmetic {
public:
  arithmetic(unsigned bits, unsigned width) : bits_(bits), width_(width) {}

  shape add(const shape &a, const shape &b, u64 sign = 1) const {
    return sampled(bits_, width_, std::min(a.known, b.known),
                   [&](unsigned lane) { return a.low_of(lane) + sign * b.low_of(lane); });
  }

  shape multiply(const shape &a, const shape &b) const {
    if ((a.spread() && b.known < 64) || (b.spread() && a.known < 64))
      return shape::any();
    const unsigned known = std::min(a.known + known_zeros(b), b.known + known_zeros(a));
    return sampled(bits_, width_, known, [&](unsigned lane) { return a.low_of(lane) * b.low_of(lane); });
  }

  shape bitwise(unsigned opcode, const shape &a, const shape &b) const {
    const auto apply = [&](unsigned lane) {
      const u64 x = a.low_of(lane), y = b.low_of(lane);
      return opcode == Instruction::And ? x & y : opcode == Instruction::Or ? x | y : x ^ y;
    };
    if (opcode == Instruction::And && is_constant(b) && std::bit_width(b.low) <= a.known)
      return sampled(bits_, width_, 64, apply);
    const unsigned common = std::min(a.known, b.known);
    if (!within(a, common) || !within(b, common))
      return shape::any();
    const bool zeros_count = opcode == Instruction::And && a.uniform() && b.uniform();
    return sampled(bits_, width_, zeros_count ? std::max({common, known_zeros(a), known_zeros(b)}) : common,
                   apply);
  }

  shape shift_right(const shape &a, unsigned amount, bool is_signed) const {
    if (!a.in_one_block())
      return shape::any();
    const unsigned known = a.known == 64 ? 64 : a.known - std::min(a.known, amount);
    return sampled(bits_, width_, known, [&](unsigned lane) -> u64 {
      const u64 value = low_bits(a.low_of(lane), bits_);
      return is_signed ? SignExtend64(value, bits_) >> amount : value >> amount;
    });
  }

  shape binary(unsigned opcode, const shape &a, const shape &b) const {
    const bool small_constant = is_constant(b) && b.low < bits_;
    const bool power_of_two = is_constant(b) && std::has_single_bit(b.low);
    switch (opcode) {
    case Instruction::Add:
      return add(a, b);
    case Instruction::Sub:
      return add(a, b, -1);
    case Instruction::Mul:
      return multiply(a, b);
    case Instruction::Shl:
      return small_constant ? multiply(a, constant(u64{1} << b.low)) : shape::any();
    case Instruction::LShr:
    case Instruction::AShr:
      return small_constant ? shift_right(a, b.low, opcode == Instruction::AShr) : shape::any();
    case Instruction::UDiv:
      return power_of_two ? shift_right(a, std::countr_zero(b.low), false) : shape::any();
    case Instruction::URem:
      return power_of_two ? bitwise(Instruction::And, a, constant(b.low - 1)) : shape::any();
    case Instruction::Xor:
      if (is_constant(b) && b.low == low_bits(-1, bits_) && bits_ > 1)
        return add(b, a, -1);
      [[fallthrough]];
    case Instruction::And:
    case Instruction::Or:
      return bitwise(opcode, a, b);
    default:
      return shape::any();
    }
  }

  shape convert(const shape &a, unsigned from, bool is_signed) const {
    if (from < bits_ && !a.in_one_block())
      return shape::any();
    return sampled(bits_, width_, a.known, [&](unsigned lane) -> u64 {
      return is_signed ? SignExtend64(a.low_of(lane), from) : low_bits(a.low_of(lane), from);
    });
  }

private:
  static bool within(const shape &value, unsigned known) {
    return shape{.offsets = value.offsets, .known = known, .low = low_bits(value.low, known)}.in_one_block();
  }

  unsigned bits_;
  unsigned width_;
};

shape address(const GEPOperator &gep, const DataLayout &layout, unsigned width,
              function_ref<shape(const Value *)> operand_shape) {
  SmallMapVector<Value *, APInt, 4> terms;
  APInt fixed(64, 0);
  if (!gep.collectOffset(layout, 64, terms, fixed))
    return shape::any();
  const arithmetic rules(64, width);
  shape sum = rules.add(operand_shape(gep.getPointerOperand()), constant(fixed.getZExtValue()));
  for (const auto &[index, scale] : terms) {
    const unsigned bits = bits_of(index->getType());
    shape extended = bits ? rules.convert(operand_shape(index), bits, true) : shape::any();
    if (extended.varying)
      return extended;
    sum = rules.add(sum, rules.multiply(extended, constant(scale.getZExtValue())));
  }
  return sum;
}

/// `id < 64` has one answer for all lanes if they lie in an aligned block of at most 64.
shape compare(const ICmpInst &comparison, const shape &a, const shape &b) {
  if (!comparison.isRelational() || !b.uniform() || !a.in_one_block())
    return shape::any();
  const auto predicate = comparison.getPredicate();
  const u64 bound = b.low + (ICmpInst::isGT(predicate) || ICmpInst::isLE(predicate) ? 1 : 0);
  u64 differing = 0;
  for (unsigned lane = 0; lane < a.offsets.size(); ++lane)
    differing |= a.low_of(lane) ^ a.low;
  const unsigned block = std::bit_width(differing);
  const bool aligned = block < bits_of(comparison.getOperand(0)->getType()) && block <= b.known;
  return aligned && low_bits(bound, block) == 0 ? shape{} : shape::any();
}

shape regular_result(const Instruction &instruction, unsigned width,
                     function_ref<shape(const Value *)> operand_shape) {
  const auto operand = [&](unsigned index) { return operand_shape(instruction.getOperand(index)); };
  if (isa<SelectInst>(instruction))
    return operand(0).uniform() ? merge(operand(1), operand(2)) : shape::any();
  const unsigned bits = bits_of(instruction.getType());
  const unsigned from = instruction.getNumOperands() ? bits_of(instruction.getOperand(0)->getType()) : 0;
  if (bits == 0 || from == 0)
    return shape::any();
  const arithmetic rules(bits, width);
  if (isa<BinaryOperator>(instruction)) {
    // The rules look for a constant on the right.
    const bool swap = instruction.isCommutative() && is_constant(operand(0));
    return rules.binary(instruction.getOpcode(), operand(swap), operand(!swap));
  }
  if (isa<CastInst, FreezeInst>(instruction))
    return rules.convert(operand(0), from, isa<SExtInst>(instruction));
  if (const auto *gep = dyn_cast<GEPOperator>(&instruction))
    return address(*gep, instruction.getDataLayout(), width, operand_shape);
  if (const auto *comparison = dyn_cast<ICmpInst>(&instruction))
    return compare(*comparison, operand(0), operand(1));
  return shape::any();
}

} // namespace

shape shape::strided(std::int64_t stride, unsigned width) {
  return sampled(64, width, 0, [&](unsigned lane) { return static_cast<u64>(stride) * lane; });
}

std::optional<std::int64_t> shape::stride() const {
  if (!spread())
    return varying ? std::nullopt : std::optional<std::int64_t>(0);
  return offsets == strided(offsets[1], offsets.size()).offsets ? std::optional(offsets[1]) : std::nullopt;
}

u64 shape::low_of(unsigned lane) const { return low + static_cast<u64>(offset(lane)); }

bool shape::in_one_block() const {
  for (unsigned lane = 0; lane < offsets.size(); ++lane)
    if (low_of(lane) != low_bits(low_of(lane), known))
      return false;
  return !varying;
}

shape merge(const shape &left, const shape &right) {
  if (left.varying || right.varying || left.offsets != right.offsets)
    return shape::any();
  const unsigned known =
      std::min({left.known, right.known, unsigned(std::countr_zero(left.low ^ right.low))});
  return {.offsets = left.offsets, .known = known, .low = low_bits(left.low, known)};
}

shape shape_of_constant(const Value &value) {
  const auto *integer = dyn_cast<ConstantInt>(&value);
  return integer && bits_of(integer->getType()) ? constant(integer->getZExtValue()) : shape{};
}

shape transfer(const Instruction &instruction, unsigned width,
               function_ref<shape(const Value *)> operand_shape) {
  bool uniform = true;
  for (const Value *operand : instruction.operand_values()) {
    shape input = operand_shape(operand);
    if (input.varying)
      return input;
    uniform &= input.uniform();
  }
  shape result = regular_result(instruction, width, operand_shape);
  return result.varying && uniform ? shape{} : result;
}

} // namespace falx::compiler::cpu
