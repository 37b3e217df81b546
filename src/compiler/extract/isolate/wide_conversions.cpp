#include "extract/isolate/wide_conversions.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

// Of a double.
constexpr unsigned bias = 1023, fraction_bits = 52;

bool is_wide(const Type *type) { return type->isIntegerTy() && type->getIntegerBitWidth() > 64; }

bool fits_double(const Type *type) { return type->isIEEELikeFPTy() && type->getScalarSizeInBits() <= 64; }

/// Converts the 64 leading bits, and scales the result. The last of them also records whether any bit that
/// was dropped is set, so the one rounding goes the right way.
Value *magnitude_to_real(IRBuilder<> &builder, Value *magnitude, Type *type) {
  Type *word = builder.getInt64Ty();
  const unsigned spare_bits = magnitude->getType()->getIntegerBitWidth() - 64;
  Value *zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, magnitude, builder.getFalse());
  Value *shift = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, builder.getInt64(spare_bits),
                                               builder.CreateTrunc(zeros, word));
  Value *wide_shift = builder.CreateZExt(shift, magnitude->getType());
  Value *leading = builder.CreateLShr(magnitude, wide_shift);
  Value *inexact = builder.CreateICmpNE(builder.CreateShl(leading, wide_shift), magnitude);
  Value *rounded = builder.CreateUIToFP(
      builder.CreateOr(builder.CreateTrunc(leading, word), builder.CreateZExt(inexact, word)), type);

  Value *exponent = builder.CreateBinaryIntrinsic(Intrinsic::umin, shift, builder.getInt64(bias + 1));
  Value *power = builder.CreateShl(builder.CreateAdd(exponent, builder.getInt64(bias)), fraction_bits);
  return builder.CreateFMul(rounded,
                            builder.CreateFPTrunc(builder.CreateBitCast(power, builder.getDoubleTy()), type));
}

Value *to_real(IRBuilder<> &builder, Value *whole, Type *type, bool is_signed) {
  if (!is_signed)
    return magnitude_to_real(builder, whole, type);
  Value *size = magnitude_to_real(
      builder, builder.CreateBinaryIntrinsic(Intrinsic::abs, whole, builder.getFalse()), type);
  return builder.CreateSelect(builder.CreateIsNeg(whole), builder.CreateFNeg(size), size);
}

/// Shifts the digits of a double to where its exponent says.
Value *to_integer(IRBuilder<> &builder, Value *real, Type *type) {
  Value *bits = builder.CreateBitCast(builder.CreateFPExt(real, builder.getDoubleTy()), builder.getInt64Ty());
  constexpr std::uint64_t leading_one = std::uint64_t{1} << fraction_bits;
  Value *digits = builder.CreateOr(builder.CreateAnd(bits, leading_one - 1), leading_one);
  Value *exponent = builder.CreateAnd(builder.CreateLShr(bits, fraction_bits), 2 * bias + 1);
  Value *unshifted = builder.getInt64(bias + fraction_bits);
  Value *left = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, exponent, unshifted);
  Value *right = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, unshifted, exponent);
  Value *whole =
      builder.CreateLShr(digits, builder.CreateBinaryIntrinsic(Intrinsic::umin, right, builder.getInt64(63)));
  Value *magnitude = builder.CreateShl(builder.CreateZExt(whole, type), builder.CreateZExt(left, type));
  return builder.CreateSelect(builder.CreateIsNeg(bits), builder.CreateNeg(magnitude), magnitude);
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
