// Replaces division by a value that is the same for the whole launch with a multiplication.
//
//   row = i / (width * depth)     becomes    row = mul_hi(i, divider[0].multiplier) ...
//
// A GPU has no divide instruction: a 32-bit division takes some twenty others, and a 64-bit one far more. The
// divisor's expression is copied into a function for the host, from whose results the runtime makes the
// `abi::divider`s at each launch. Every divisor but zero works, so this needs no fact.
#include "gpu/interface/entry.hpp"
#include "gpu/tune/division.hpp"
#include "gpu/tune/steps.hpp"

#include <llvm/ADT/PointerIntPair.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

Value *magnitude(IRBuilderBase &builder, Value *value) {
  return builder.CreateBinaryIntrinsic(Intrinsic::abs, value, builder.getFalse());
}

/// A divisor, and whether it is signed.
using divisor = PointerIntPair<Value *, 1, bool>;

/// `at_most_half` says that `dividend` is at most half of its type's range, so a sum cannot overflow.
Value *unsigned_quotient(IRBuilderBase &builder, Value *dividend, std::size_t index, bool at_most_half) {
  Type *type = dividend->getType();
  const unsigned width = type->getIntegerBitWidth();
  const auto field = [&](Type *field_type, std::size_t offset) {
    const std::size_t start = offsetof(abi::gpu_arguments, dividers) + index * sizeof(abi::divider);
    return builder.CreateZExt(load_argument(builder, field_type, start + offset), type);
  };
  Value *multiplier = field(type, width == 64 ? offsetof(abi::divider, multiplier_64)
                                              : offsetof(abi::divider, multiplier_32));
  Type *wide = builder.getIntNTy(2 * width);
  Value *product =
      builder.CreateNUWMul(builder.CreateZExt(dividend, wide), builder.CreateZExt(multiplier, wide));
  Value *high = builder.CreateTrunc(builder.CreateLShr(product, width), type);
  if (at_most_half)
    return builder.CreateLShr(builder.CreateNUWAdd(high, dividend),
                              field(builder.getInt32Ty(), offsetof(abi::divider, shift)));
  Value *rest = builder.CreateLShr(builder.CreateSub(dividend, high),
                                   field(builder.getInt32Ty(), offsetof(abi::divider, first_shift)));
  return builder.CreateLShr(builder.CreateAdd(high, rest),
                            field(builder.getInt32Ty(), offsetof(abi::divider, second_shift)));
}

void replace_division(Instruction &division, std::size_t index) {
  IRBuilder<> builder(&division);
  Value *dividend = division.getOperand(0), *by = division.getOperand(1);
  Value *quotient = nullptr;
  if (is_signed(division)) {
    Value *size = unsigned_quotient(builder, magnitude(builder, dividend), index, true);
    quotient = builder.CreateSelect(builder.CreateIsNeg(builder.CreateXor(dividend, by)),
                                    builder.CreateNeg(size), size);
  } else {
    const SimplifyQuery query(division.getDataLayout());
    quotient = unsigned_quotient(builder, dividend, index,
                                 isKnownNonNegative(dividend, query) && isKnownNonNegative(by, query));
  }
  division.replaceAllUsesWith(
      gives_quotient(division) ? quotient : builder.CreateSub(dividend, builder.CreateMul(quotient, by)));
  division.eraseFromParent();
}

} // namespace

void use_dividers(Function &entry, inspector &launch) {
  SmallVector<divisor> divisors;
  SmallVector<std::pair<Instruction *, std::size_t>> divisions;
  for (Instruction &instruction : instructions(entry)) {
    if (!instruction.isIntDivRem() ||
        !(instruction.getType()->isIntegerTy(32) || instruction.getType()->isIntegerTy(64)))
      continue;
    const divisor by(instruction.getOperand(1), is_signed(instruction));
    const std::size_t index = find(divisors, by) - divisors.begin();
    if (isa<Constant>(by.getPointer()) || !inspector::is_invariant(by.getPointer()) ||
        index == abi::gpu_arguments::max_dividers)
      continue;
    if (index == divisors.size())
      divisors.push_back(by);
    divisions.emplace_back(&instruction, index);
  }
  for (const divisor each : divisors)
    launch.add_divisor(each.getPointer(), each.getInt());
  for (const auto &[division, index] : divisions)
    replace_division(*division, index);
}

} // namespace falx::compiler::gpu
