// Widens what touches no memory. Most of it only changes type; the exceptions are what x86 vectors lack or do
// slowly: integer division, and comparisons of 64-bit ids.
#include "cpu/widen/vector_builder.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace falx::compiler::cpu {
namespace {

/// A comparison of a regular value on the left with a uniform one on the right.
struct bound_check {
  CmpInst::Predicate predicate;
  Value *id;
  Value *bound;
};

std::optional<bound_check> as_bound_check(const divergence &shapes, Value *value) {
  const auto *comparison = dyn_cast<ICmpInst>(value);
  if (!comparison || !comparison->getOperand(0)->getType()->isIntegerTy())
    return std::nullopt;
  for (const unsigned side : {0, 1})
    if (shapes.of(comparison->getOperand(side)).spread() && shapes.uniform(comparison->getOperand(1 - side)))
      return bound_check{side ? comparison->getSwappedPredicate() : comparison->getPredicate(),
                         comparison->getOperand(side), comparison->getOperand(1 - side)};
  return std::nullopt;
}

/// Compares the lanes' offsets with the distance from lane 0 to the bound, in 32 bits.
Value *narrow_comparison(vector_builder &builder, const bound_check &check) {
  const shape lanes = builder.shapes.of(check.id);
  const auto [least, most] = std::ranges::minmax(lanes.offsets);
  if (!check.id->getType()->isIntegerTy(64) || least < 0 || !isUInt<30>(most))
    return nullptr;
  Value *base = builder.scalar(check.id);
  Value *bound = builder.scalar(check.bound);
  Value *distance =
      builder.CreateTrunc(builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateSub(bound, base),
                                                        builder.getInt64(most + 1)),
                          builder.getInt32Ty());
  CmpInst::Predicate predicate = check.predicate;
  if (ICmpInst::isRelational(predicate)) {
    if (!lanes.cannot_wrap())
      return nullptr;
    Value *beyond = builder.CreateICmp(ICmpInst::isSigned(predicate) ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT,
                                       base, bound);
    distance = builder.CreateSelect(beyond, builder.getInt32(-1), distance);
    predicate = ICmpInst::getSignedPredicate(predicate);
  }
  return builder.CreateICmp(predicate, builder.spread(builder.getInt32(0), lanes),
                            builder.CreateVectorSplat(builder.width, distance));
}

/// Doubles divide 32-bit integers exactly. The quotient of `x + 1/2` is so far from an integer that a
/// reciprocal will do, which is cheaper where all lanes have one divisor.
Value *divide_as_double(vector_builder &builder, Value *dividend, Value *divisor, bool is_signed) {
  const auto real = [&](Value *integer) {
    Type *type = integer->getType()->getWithNewType(builder.getDoubleTy());
    return is_signed ? builder.CreateSIToFP(integer, type) : builder.CreateUIToFP(integer, type);
  };
  Value *quotient = real(dividend);
  if (divisor->getType()->isVectorTy()) {
    quotient = builder.CreateFDiv(quotient, real(divisor));
  } else {
    Value *half = builder.CreateCopySign(ConstantFP::get(quotient->getType(), 0.5), quotient);
    Value *reciprocal = builder.CreateFDiv(ConstantFP::get(builder.getDoubleTy(), 1), real(divisor));
    quotient = builder.CreateFMul(builder.CreateFAdd(quotient, half),
                                  builder.CreateVectorSplat(builder.width, reciprocal));
  }
  return is_signed ? builder.CreateFPToSI(quotient, dividend->getType())
                   : builder.CreateFPToUI(quotient, dividend->getType());
}

Value *widen_division(vector_builder &builder, BinaryOperator &original) {
  const auto opcode = original.getOpcode();
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const unsigned bits = original.getType()->getIntegerBitWidth();
  Value *dividend = builder.vector(original.getOperand(0));
  Value *divisor = builder.vector(original.getOperand(1));
  const auto *fixed = dyn_cast<ConstantInt>(original.getOperand(1));
  if (fixed && !fixed->isZero() && !fixed->isMinusOne() && (bits <= 32 || fixed->getValue().isPowerOf2()))
    return builder.CreateBinOp(opcode, dividend, divisor);
  if (bits > 64 || !builder.chosen.enabled("vector-division"))
    return builder.each_lane(original);

  const auto in_32_bits = [&] {
    const auto narrow = [&](Value *value) {
      return builder.CreateIntCast(value, value->getType()->getWithNewBitWidth(32), is_signed);
    };
    Value *by =
        builder.shapes.uniform(original.getOperand(1)) ? builder.scalar(original.getOperand(1)) : divisor;
    Value *result = divide_as_double(builder, narrow(dividend), narrow(by), is_signed || bits != 32);
    if (opcode == Instruction::URem || opcode == Instruction::SRem)
      result = builder.CreateSub(narrow(dividend), builder.CreateMul(result, narrow(divisor)));
    return builder.CreateIntCast(result, dividend->getType(), is_signed);
  };
  if (bits <= 32)
    return in_32_bits();
  Value *small = builder.CreateIsNull(builder.CreateLShr(builder.CreateOr(dividend, divisor), 31));
  return builder.choose(builder.all_active(builder.CreateFreeze(small)), in_32_bits,
                        [&] { return builder.each_lane(original); });
}

Value *widen_call(vector_builder &builder, CallInst &original) {
  const Intrinsic::ID id = original.getIntrinsicID();
  if (!isTriviallyVectorizable(id) && !isa<WithOverflowInst>(original))
    return builder.each_lane(original);
  SmallVector<Value *> arguments;
  for (const auto &[index, argument] : enumerate(original.args())) {
    const bool stays_scalar = isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr);
    if (stays_scalar && !builder.shapes.uniform(argument))
      return builder.each_lane(original);
    arguments.push_back(stays_scalar ? builder.scalar(argument) : builder.vector(argument));
  }
  return builder.CreateIntrinsic(builder.vector_type(original.getType()), id, arguments,
                                 isa<FPMathOperator>(original) ? &original : nullptr);
}

} // namespace

Value *widen_arithmetic(vector_builder &builder, Instruction &original) {
  if (auto *call = dyn_cast<CallInst>(&original))
    return widen_call(builder, *call);
  if (original.isIntDivRem() && !original.use_empty())
    return widen_division(builder, cast<BinaryOperator>(original));
  if (const auto check = as_bound_check(builder.shapes, &original))
    if (Value *narrow = narrow_comparison(builder, *check))
      return narrow;
  if (auto *part = dyn_cast<ExtractValueInst>(&original))
    return builder.CreateExtractValue(builder.vector(part->getAggregateOperand()), part->getIndices());
  const auto scalar_if_uniform = [&](Value *value) {
    return builder.shapes.uniform(value) ? builder.scalar(value) : builder.vector(value);
  };
  if (auto *gep = dyn_cast<GetElementPtrInst>(&original))
    return builder.CreateGEP(gep->getSourceElementType(), scalar_if_uniform(gep->getPointerOperand()),
                             map_to_vector(gep->indices(), scalar_if_uniform));
  if (original.isIntDivRem() ||
      !isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst>(original))
    return builder.each_lane(original);

  Instruction *copy = original.clone();
  copy->mutateType(builder.vector_type(original.getType()));
  copy->dropUnknownNonDebugMetadata();
  for (Use &use : copy->operands())
    use = isa<SelectInst>(original) && use.getOperandNo() == 0 ? scalar_if_uniform(use) : builder.vector(use);
  return builder.Insert(copy, original.getName());
}

Value *widen_surely(vector_builder &builder, Value *condition, bool outcome) {
  Value *left = nullptr;
  Value *right = nullptr;
  if (builder.shapes.uniform(condition))
    return builder.CreateICmpEQ(builder.CreateFreeze(builder.scalar(condition)), builder.getInt1(outcome));
  if (match(condition, m_Not(m_Value(left))))
    return widen_surely(builder, left, !outcome);
  if (match(condition, m_LogicalOp(m_Value(left), m_Value(right)))) {
    Value *first = widen_surely(builder, left, outcome);
    Value *second = widen_surely(builder, right, outcome);
    return match(condition, m_LogicalAnd()) == outcome ? builder.CreateLogicalAnd(first, second)
                                                       : builder.CreateLogicalOr(first, second);
  }
  const auto check = as_bound_check(builder.shapes, condition);
  if (!check) {
    Value *flags = builder.vector(condition);
    return builder.CreateFreeze(builder.all(outcome ? flags : builder.CreateNot(flags)));
  }

  const shape lanes = builder.shapes.of(check->id);
  const auto [least, most] = std::ranges::minmax(lanes.offsets);
  const auto predicate = outcome ? check->predicate : CmpInst::getInversePredicate(check->predicate);
  Value *base = builder.scalar(check->id);
  Value *bound = builder.scalar(check->bound);
  if (predicate == CmpInst::ICMP_EQ)
    return builder.getFalse();
  Value *lowest = builder.advance(base, least);
  Value *highest = builder.advance(base, most);
  if (predicate == CmpInst::ICMP_NE)
    return builder.CreateFreeze(
        builder.CreateICmpUGT(builder.CreateSub(bound, lowest), builder.CreateSub(highest, lowest)));
  Value *nearest = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate) ? highest : lowest;
  return builder.CreateFreeze(builder.CreateAnd(builder.CreateICmp(predicate, nearest, bound),
                                                builder.no_wrap(base, lanes, ICmpInst::isSigned(predicate))));
}

} // namespace falx::compiler::cpu
