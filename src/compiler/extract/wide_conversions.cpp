#include "extract/wide_conversions.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

/// LLVM expands the conversions of wider integers itself.
bool is_wide(const Type *type) {
  return type->isIntegerTy() && type->getIntegerBitWidth() > 64 && type->getIntegerBitWidth() <= 128;
}

bool fits_double(const Type *type) { return type->isIEEELikeFPTy() && type->getScalarSizeInBits() <= 64; }

/// Converts the 64 leading bits, and scales the result. The last of them also records whether any bit that
/// was dropped is set, so the one rounding goes the right way.
Value *magnitude_to_real(IRBuilder<> &builder, Value *magnitude, Type *type) {
  Type *word = builder.getInt64Ty();
  Value *high = builder.CreateTrunc(builder.CreateLShr(magnitude, 64), word);
  Value *shift = builder.CreateSub(builder.getInt64(64),
                                   builder.CreateBinaryIntrinsic(Intrinsic::ctlz, high, builder.getFalse()));
  Value *wide_shift = builder.CreateZExt(shift, magnitude->getType());
  Value *leading = builder.CreateLShr(magnitude, wide_shift);
  Value *inexact = builder.CreateICmpNE(builder.CreateShl(leading, wide_shift), magnitude);
  Value *rounded = builder.CreateUIToFP(
      builder.CreateOr(builder.CreateTrunc(leading, word), builder.CreateZExt(inexact, word)), type);

  constexpr unsigned bias = 1023, fraction_bits = 52;
  Value *power = builder.CreateShl(builder.CreateAdd(shift, builder.getInt64(bias)), fraction_bits);
  return builder.CreateFMul(rounded,
                            builder.CreateFPTrunc(builder.CreateBitCast(power, builder.getDoubleTy()), type));
}

Value *to_real(IRBuilder<> &builder, Value *integer, Type *type, bool is_signed) {
  Value *whole = builder.CreateIntCast(integer, builder.getInt128Ty(), is_signed);
  if (!is_signed)
    return magnitude_to_real(builder, whole, type);
  Value *size = magnitude_to_real(
      builder, builder.CreateBinaryIntrinsic(Intrinsic::abs, whole, builder.getFalse()), type);
  return builder.CreateSelect(builder.CreateIsNeg(whole), builder.CreateFNeg(size), size);
}

/// Each half of the result has at most the digits of a double, so every operation here is exact.
Value *to_integer(IRBuilder<> &builder, Value *real, Type *type) {
  Type *word = builder.getInt64Ty(), *wide = builder.getInt128Ty();
  Value *x = builder.CreateFPExt(real, builder.getDoubleTy());
  const auto times = [&](Value *value, double factor) {
    return builder.CreateFMul(value, ConstantFP::get(x->getType(), factor));
  };
  const auto half = [&](Value *value) { return builder.CreateZExt(builder.CreateFPToUI(value, word), wide); };
  Value *size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  Value *high = builder.CreateUnaryIntrinsic(Intrinsic::trunc, times(size, 0x1p-64));
  Value *magnitude = builder.CreateOr(builder.CreateShl(half(high), 64),
                                      half(builder.CreateFSub(size, times(high, 0x1p64))));
  Value *negative = builder.CreateFCmpOLT(x, ConstantFP::getZero(x->getType()));
  return builder.CreateTrunc(builder.CreateSelect(negative, builder.CreateNeg(magnitude), magnitude), type);
}

} // namespace

void expand_wide_conversions(Function &entry) {
  for (Instruction &cast : make_early_inc_range(instructions(entry))) {
    if (!isa<SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(cast))
      continue;
    IRBuilder<> builder(&cast);
    Value *input = cast.getOperand(0);
    if (is_wide(input->getType()) && fits_double(cast.getType()))
      cast.replaceAllUsesWith(to_real(builder, input, cast.getType(), isa<SIToFPInst>(cast)));
    else if (is_wide(cast.getType()) && fits_double(input->getType()))
      cast.replaceAllUsesWith(to_integer(builder, input, cast.getType()));
    else
      continue;
    cast.eraseFromParent();
  }
}

} // namespace falx::compiler::extract
