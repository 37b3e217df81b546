// A source is parsed for the host, so a library such as Eigen sees __SSE2__ and calls intrinsics in kernels
// too. Turning its vectors off would slow the host's code and change the alignment of its types. clang writes
// most intrinsics as plain IR already, and this file does the same for the usual others:
//
//   @llvm.x86.sse.max.ps(%a, %b)    becomes    select (fcmp ogt %a, %b), %a, %b
//
// The results are the instructions' own, except that an estimate of a reciprocal becomes exact.
#include "extract/adapt/x86_vectors.hpp"

#include "kernel/inline_ptx.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

unsigned lanes_of(const Value *vector) { return cast<FixedVectorType>(vector->getType())->getNumElements(); }

/// Builds what one call computes from its operands. `b_` is null if it has only one.
class lowering {
public:
  lowering(CallInst &call, Value *a, Value *b) : call_(call), builder_(&call), a_(a), b_(b) {}

  // Both give the second operand if either is NaN.
  Value *minimum() { return builder_.CreateSelect(builder_.CreateFCmpOLT(a_, b_), a_, b_); }
  Value *maximum() { return builder_.CreateSelect(builder_.CreateFCmpOGT(a_, b_), a_, b_); }

  Value *reciprocal() { return builder_.CreateFDiv(ConstantFP::get(a_->getType(), 1), a_); }
  Value *reciprocal_root() {
    return builder_.CreateFDiv(ConstantFP::get(a_->getType(), 1),
                               builder_.CreateUnaryIntrinsic(Intrinsic::sqrt, a_));
  }

  /// The operand's low bits choose the direction, the next asks for the current one, and AVX-512 has a scale
  /// in its high half.
  Value *round() {
    constexpr Intrinsic::ID directions[] = {Intrinsic::rint, Intrinsic::floor, Intrinsic::ceil,
                                            Intrinsic::trunc};
    const std::uint64_t mode = cast<ConstantInt>(b_)->getZExtValue();
    return mode > 15 ? nullptr : builder_.CreateUnaryIntrinsic(directions[mode & 4 ? 0 : mode & 3], a_);
  }

  Value *truncate_to_integers() { return to_integers(Intrinsic::trunc); }
  Value *round_to_integers() { return to_integers(Intrinsic::rint); }
  Value *to_floats() {
    return padded(builder_.CreateFPTrunc(a_, a_->getType()->getWithNewType(builder_.getFloatTy())));
  }

  Value *shift_left() { return shift(Instruction::Shl); }
  Value *shift_right() { return shift(Instruction::LShr); }
  Value *shift_right_signed() { return shift(Instruction::AShr); }

  Value *blend() { return builder_.CreateSelect(signs_of(call_.getArgOperand(2)), b_, a_); }
  Value *gather_signs() {
    return builder_.CreateZExt(builder_.CreateBitCast(signs_of(a_), builder_.getIntNTy(lanes_of(a_))),
                               call_.getType());
  }

  Value *permute() {
    Value *sources = builder_.CreateAnd(b_, lanes_of(a_) - 1);
    Value *result = a_;
    for (unsigned lane = 0; lane < lanes_of(a_); ++lane)
      result = builder_.CreateInsertElement(
          result, builder_.CreateExtractElement(a_, builder_.CreateExtractElement(sources, lane)), lane);
    return result;
  }

  /// Each 128 bits of the result hold the sums of the pairs in those bits of `a_`, and then those of `b_`.
  Value *add_pairs() {
    const unsigned lanes = lanes_of(a_), part = 128 / a_->getType()->getScalarSizeInBits();
    const auto members = [&](unsigned which) {
      SmallVector<int> mask;
      for (unsigned start = 0; start < lanes; start += part)
        for (const unsigned operand : {0U, lanes})
          append_range(mask, createStrideMask(operand + start + which, 2, part / 2));
      return builder_.CreateShuffleVector(a_, b_, mask);
    };
    Value *first = members(0), *second = members(1);
    return a_->getType()->isFPOrFPVectorTy() ? builder_.CreateFAdd(first, second)
                                             : builder_.CreateAdd(first, second);
  }

  Value *subtract_and_add() { return builder_.CreateFAdd(a_, even_lanes_negated(b_)); }
  Value *multiply_subtract_and_add() {
    return builder_.CreateFMA(a_, b_, even_lanes_negated(call_.getArgOperand(2)));
  }

  /// What the scalar form of an instruction gives, where the vector form gives `all`.
  Value *first_lane_of(Value *all) {
    return builder_.CreateInsertElement(a_, builder_.CreateExtractElement(all, 0UL), 0UL);
  }

private:
  Value *signs_of(Value *vector) {
    return builder_.CreateIsNeg(
        builder_.CreateBitCast(vector, VectorType::getInteger(cast<VectorType>(vector->getType()))));
  }

  /// Two doubles give two results and two zeros.
  Value *padded(Value *vector) {
    return builder_.CreateShuffleVector(vector, Constant::getNullValue(vector->getType()),
                                        createSequentialMask(0, lanes_of(&call_), 0));
  }

  /// What does not fit becomes the least integer.
  Value *to_integers(Intrinsic::ID rounding) {
    Type *integers = a_->getType()->getWithNewType(builder_.getInt32Ty());
    Value *whole = builder_.CreateUnaryIntrinsic(rounding, a_);
    Value *fits = builder_.CreateFCmpOLT(builder_.CreateUnaryIntrinsic(Intrinsic::fabs, whole),
                                         ConstantFP::get(a_->getType(), 0x1p31));
    return padded(builder_.CreateSelect(fits, builder_.CreateFPToSI(whole, integers),
                                        ConstantInt::get(integers, APInt::getSignedMinValue(32))));
  }

  /// A count beyond the width shifts every bit out.
  Value *shift(Instruction::BinaryOps operation) {
    Value *most = builder_.getInt32(a_->getType()->getScalarSizeInBits() - 1);
    Value *count = builder_.CreateZExtOrTrunc(builder_.CreateBinaryIntrinsic(Intrinsic::umin, b_, most),
                                              a_->getType()->getScalarType());
    Value *shifted = builder_.CreateBinOp(operation, a_, builder_.CreateVectorSplat(lanes_of(a_), count));
    if (operation == Instruction::AShr)
      return shifted;
    return builder_.CreateSelect(builder_.CreateICmpULE(b_, most), shifted,
                                 Constant::getNullValue(a_->getType()));
  }

  Value *even_lanes_negated(Value *vector) {
    SmallVector<int> mask;
    for (unsigned lane = 0; lane < lanes_of(vector); ++lane)
      mask.push_back(lane + lane % 2 * lanes_of(vector));
    return builder_.CreateShuffleVector(builder_.CreateFNeg(vector), vector, mask);
  }

  CallInst &call_;
  IRBuilder<> builder_;
  Value *a_, *b_;
};

struct rule {
  StringLiteral names; ///< A regular expression for what stands between the instruction set and the width.
  unsigned operands;   ///< AVX-512 adds others to these.
  Value *(lowering::*build)();
};

constexpr rule rules[] = {
    {"min.[ps][sd]", 2, &lowering::minimum},
    {"max.[ps][sd]", 2, &lowering::maximum},
    {"rcp.[ps]s|rcp14.p[sd]", 1, &lowering::reciprocal},
    {"rsqrt.[ps]s|rsqrt14.p[sd]", 1, &lowering::reciprocal_root},
    {"(round|mask.rndscale).p[sd]", 2, &lowering::round},
    {"(mask.)?cvtt[.]?p[sd]2dq", 1, &lowering::truncate_to_integers},
    {"(mask.)?cvt[.]?p[sd]2dq", 1, &lowering::round_to_integers},
    {"(mask.)?cvt[.]?pd2[.]?ps", 1, &lowering::to_floats},
    {"pslli.[wdq]", 2, &lowering::shift_left},
    {"psrli.[wdq]", 2, &lowering::shift_right},
    {"psrai.[wdq]", 2, &lowering::shift_right_signed},
    {"blendv[.]?p[sd]|pblendvb", 3, &lowering::blend},
    {"movmsk.p[sd]|pmovmskb", 1, &lowering::gather_signs},
    {"permd|permps|permvar.[sd][fi]", 2, &lowering::permute},
    {"hadd.p[sd]|phadd.[wd]", 2, &lowering::add_pairs},
    {"addsub.p[sd]", 2, &lowering::subtract_and_add},
    {"vfmaddsub.p[sd]", 3, &lowering::multiply_subtract_and_add},
};

/// Whether an operand that AVX-512 adds changes nothing: it is a full mask, the values for the lanes outside
/// that mask, or a request for the current direction of rounding.
bool is_neutral(const Value *operand) {
  constexpr unsigned current_direction = 4;
  if (const auto *constant = dyn_cast<ConstantInt>(operand); constant && !operand->getType()->isVectorTy())
    return constant->getBitWidth() == 32 ? constant->equalsInt(current_direction) : constant->isMinusOne();
  return operand->getType()->isVectorTy() && !operand->getType()->isIntOrIntVectorTy(1);
}

void lower_intrinsic(CallInst &call, StringRef name) {
  const rule *found = find_if(rules, [&](const rule &each) {
    return Regex(("^[a-z0-9]+[.](" + each.names + ")([.](128|256|512))?$").str()).match(name);
  });
  if (found == std::end(rules) || !all_of(drop_begin(call.args(), found->operands), is_neutral))
    return;
  lowering plain(call, call.getArgOperand(0), call.arg_size() > 1 ? call.getArgOperand(1) : nullptr);
  if (Value *result = (plain.*found->build)()) {
    call.replaceAllUsesWith(name.ends_with(".ss") || name.ends_with(".sd") ? plain.first_lane_of(result)
                                                                           : result);
    call.eraseFromParent();
  }
}

/// Eigen takes clang for an old GCC, and writes these in assembly, which has the operands in reverse order.
bool lower_extremum(CallInst &call, const InlineAsm &assembly) {
  const StringRef text = assembly.getAsmString();
  const std::string instruction = (text + " " + assembly.getConstraintString()).str();
  Type *type = call.getType();
  const bool has_its_types =
      type->isFPOrFPVectorTy() && type->getScalarSizeInBits() == (text.contains("ps") ? 32 : 64) &&
      all_of(call.args(), [&](const Use &operand) { return operand->getType() == type; });
  if (!has_its_types || !Regex(R"(^((min|max)p[sd] \$1, \$0 =x,x,0|v(min|max)p[sd] \$1, \$2, \$0 =x,x,x),~)")
                             .match(instruction))
    return false;
  lowering plain(call, call.getArgOperand(1), call.getArgOperand(0));
  call.replaceAllUsesWith(text.contains("min") ? plain.minimum() : plain.maximum());
  call.eraseFromParent();
  return true;
}

/// Assembly with no instruction in it is a comment for readers, or hides one value from the optimiser as in
/// `asm("" : "+g,x"(value))`. Only the host has such registers.
void lower_idle_assembly(CallInst &call, const InlineAsm &assembly) {
  const StringRef text = assembly.getAsmString();
  if (call.arg_empty() && call.getType()->isVoidTy() && text.starts_with('#') && !text.contains('\n') &&
      !assembly.getConstraintString().contains("{memory}")) {
    call.eraseFromParent();
    return;
  }

  const InlineAsm::ConstraintInfoVector operands = assembly.ParseConstraints();
  const auto is_operand = [](const auto &each) { return each.Type != InlineAsm::isClobber; };
  if (!text.empty() || count_if(operands, is_operand) != 2 || operands[0].Type != InlineAsm::isOutput ||
      operands[1].Codes != InlineAsm::ConstraintCodeVector{"0"} || assembly.hasSideEffects())
    return;
  Value *value = call.getArgOperand(call.arg_size() - 1);
  if (!operands[0].isIndirect && value->getType() != call.getType())
    return;
  IRBuilder<> builder(&call);
  if (value->getType()->isFPOrFPVectorTy())
    value = builder.CreateArithmeticFence(value, value->getType());
  if (operands[0].isIndirect)
    builder.CreateAlignedStore(value, call.getArgOperand(0), Align(1));
  else
    call.replaceAllUsesWith(value);
  call.eraseFromParent();
}

} // namespace

void lower_x86_vectors(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || is_inline_ptx(*call))
      continue;
    const auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
    if (StringRef name = call->getCalledOperand()->getName(); name.consume_front("llvm.x86."))
      lower_intrinsic(*call, name);
    else if (assembly && !lower_extremum(*call, *assembly))
      lower_idle_assembly(*call, *assembly);
  }
}

} // namespace falx::compiler::extract
