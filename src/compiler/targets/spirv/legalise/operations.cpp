// Writes in simple operations what SPIR-V has no instruction for: most of LLVM's intrinsics, arithmetic on
// booleans, and whatever integers.cpp cannot do word by word. Constant expressions become instructions.
//
//   llvm.uadd.with.overflow.i32(%a, %b)    becomes    %s = zext(%a) + zext(%b);  {trunc(%s), %s !=
//   zext(trunc(%s))} udiv i24 %a, %b                        becomes    trunc(udiv i64 zext(%a), zext(%b))
#include "kernel/primitive.hpp"
#include "targets/spirv/legalise/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

#include <cmath>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

unsigned width_of(const Value *value) { return value->getType()->getScalarSizeInBits(); }

Value *checked_arithmetic(IRBuilderBase &builder, BinaryOpIntrinsic &call) {
  const unsigned width = width_of(call.getLHS());
  Type *narrow = call.getLHS()->getType(), *wide = builder.getIntNTy(2 * width + (width == 1 ? 2 : 0));
  const auto extend = [&](Value *value) { return builder.CreateIntCast(value, wide, call.isSigned()); };
  Value *left = extend(call.getLHS());
  Value *exact = builder.CreateBinOp(call.getBinaryOp(), left, extend(call.getRHS()));
  Value *result = builder.CreateTrunc(exact, narrow),
        *overflows = builder.CreateICmpNE(extend(result), exact);
  if (isa<WithOverflowInst>(call))
    return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(call.getType()), result, 0),
                                     overflows, 1);
  Value *limit = builder.CreateSelect(
      builder.CreateIsNeg(exact),
      builder.getInt(call.isSigned() ? APInt::getSignedMinValue(width) : APInt::getMinValue(width)),
      builder.getInt(call.isSigned() ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width)));
  return builder.CreateSelect(overflows, limit, result);
}

Value *funnel_shift(IRBuilderBase &builder, IntrinsicInst &call) {
  const auto number = [&](unsigned value) { return ConstantInt::get(call.getType(), value); };
  Value *high = call.getArgOperand(0), *low = call.getArgOperand(1);
  Value *count = builder.CreateURem(call.getArgOperand(2), number(width_of(&call)));
  Value *rest = builder.CreateSub(number(width_of(&call) - 1), count);
  const bool is_left = call.getIntrinsicID() == Intrinsic::fshl;
  high = is_left ? builder.CreateShl(high, count) : builder.CreateShl(builder.CreateShl(high, 1), rest);
  low = is_left ? builder.CreateLShr(builder.CreateLShr(low, 1), rest) : builder.CreateLShr(low, count);
  return builder.CreateOr(high, low);
}

Value *reverse_pieces(IRBuilderBase &builder, Value *value, unsigned piece) {
  const unsigned width = width_of(value);
  Value *result = Constant::getNullValue(value->getType());
  for (unsigned from = 0; from < width; from += piece) {
    Value *bits = builder.CreateAnd(builder.CreateLShr(value, from), APInt::getLowBitsSet(width, piece));
    result = builder.CreateOr(builder.CreateShl(bits, width - piece - from), result);
  }
  return result;
}

Value *count_bits(IRBuilderBase &builder, Intrinsic::ID id, Value *value) {
  const OpenCLLIB::Entrypoints function = id == Intrinsic::ctlz   ? OpenCLLIB::Clz
                                          : id == Intrinsic::cttz ? OpenCLLIB::Ctz
                                                                  : OpenCLLIB::Popcount;
  Type *type = value->getType();
  const unsigned width = width_of(value);
  if (width == 32 || width == 64)
    return call_opencl(builder, function, type, value);
  const auto count_in = [&](Value *part, unsigned bits) {
    return builder.CreateZExtOrTrunc(
        count_bits(builder, id, builder.CreateZExtOrTrunc(part, builder.getIntNTy(bits))), type);
  };
  if (width < 64) {
    // Ones beside the value end a run of zeros at its edge.
    Value *wide = builder.CreateZExt(value, builder.getInt64Ty());
    if (id == Intrinsic::ctlz)
      wide = builder.CreateOr(builder.CreateShl(wide, 64 - width), 1ULL << (63 - width));
    return count_in(id == Intrinsic::cttz ? builder.CreateOr(wide, 1ULL << width) : wide, 64);
  }
  Value *low = count_in(value, 64), *high = count_in(builder.CreateLShr(value, 64), width - 64);
  Value *both = builder.CreateAdd(low, high), *first = id == Intrinsic::ctlz ? high : low;
  if (id == Intrinsic::ctpop)
    return both;
  Value *all = ConstantInt::get(type, id == Intrinsic::ctlz ? width - 64 : 64);
  return builder.CreateSelect(builder.CreateICmpEQ(first, all), both, first);
}

Value *is_of_class(IRBuilderBase &builder, Value *value, FPClassTest classes) {
  const fltSemantics &format = value->getType()->getFltSemantics();
  const APInt zero = APInt::getZero(width_of(value)), sign = APInt::getSignMask(width_of(value));
  const APInt normal = APFloat::getSmallestNormalized(format).bitcastToAPInt();
  const APInt infinity = APFloat::getInf(format).bitcastToAPInt(),
              quiet = APFloat::getQNaN(format).bitcastToAPInt();
  const struct {
    FPClassTest positive, negative;
    APInt first, end;
  } ranges[] = {
      {fcPosZero, fcNegZero, zero, zero + 1},       {fcPosSubnormal, fcNegSubnormal, zero + 1, normal},
      {fcPosNormal, fcNegNormal, normal, infinity}, {fcPosInf, fcNegInf, infinity, infinity + 1},
      {fcSNan, fcSNan, infinity + 1, quiet},        {fcQNan, fcQNan, quiet, sign}};
  Value *bits = builder.CreateBitCast(value, builder.getIntNTy(width_of(value))), *found = builder.getFalse();
  for (const auto &[positive, negative, first, end] : ranges)
    for (const bool is_negative : {false, true})
      if (classes & (is_negative ? negative : positive)) {
        Value *offset = builder.CreateSub(bits, builder.getInt(is_negative ? first | sign : first));
        found = builder.CreateOr(builder.CreateICmpULT(offset, builder.getInt(end - first)), found);
      }
  return found;
}

/// The minimum or maximum that keeps a NaN and orders the zeros.
Value *strict_extreme(IRBuilderBase &builder, bool is_least, Value *x, Value *y) {
  Value *is_negative = builder.CreateIsNeg(builder.CreateBitCast(x, builder.getIntNTy(width_of(x))));
  Value *is_less = builder.CreateFCmpOLT(x, y);
  is_less = builder.CreateSelect(builder.CreateFCmpOEQ(x, y), is_negative, is_less);
  Value *chosen = builder.CreateSelect(is_less, is_least ? x : y, is_least ? y : x);
  return builder.CreateSelect(builder.CreateFCmpUNO(x, y), ConstantFP::getQNaN(x->getType()), chosen);
}

Value *saturating_conversion(IRBuilderBase &builder, Value *x, Type *type, bool is_signed) {
  const unsigned width = type->getIntegerBitWidth();
  Value *result = is_signed ? builder.CreateFPToSI(x, type) : builder.CreateFPToUI(x, type);
  const double end = std::ldexp(1, width - is_signed);
  const auto instead = [&](CmpInst::Predicate when, double limit, const APInt &value) {
    result = builder.CreateSelect(builder.CreateFCmp(when, x, ConstantFP::get(x->getType(), limit)),
                                  builder.getInt(value), result);
  };
  instead(CmpInst::FCMP_OGE, end, is_signed ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width));
  instead(CmpInst::FCMP_OLE, is_signed ? -end : 0,
          is_signed ? APInt::getSignedMinValue(width) : APInt::getZero(width));
  instead(CmpInst::FCMP_UNO, 0, APInt::getZero(width));
  return result;
}

std::optional<OpenCLLIB::Entrypoints> same_in_opencl(Intrinsic::ID id) {
  using enum OpenCLLIB::Entrypoints;
  static constexpr std::pair<Intrinsic::ID, OpenCLLIB::Entrypoints> pairs[] = {
      {Intrinsic::ceil, Ceil},       {Intrinsic::copysign, Copysign}, {Intrinsic::fabs, Fabs},
      {Intrinsic::floor, Floor},     {Intrinsic::fma, Fma},           {Intrinsic::fmuladd, Fma},
      {Intrinsic::maxnum, Fmax},     {Intrinsic::maximumnum, Fmax},   {Intrinsic::minnum, Fmin},
      {Intrinsic::minimumnum, Fmin}, {Intrinsic::nearbyint, Rint},    {Intrinsic::rint, Rint},
      {Intrinsic::round, Round},     {Intrinsic::roundeven, Rint},    {Intrinsic::sqrt, Sqrt},
      {Intrinsic::trunc, Trunc},     {Intrinsic::ldexp, Ldexp}};
  const auto *found = find_if(pairs, [&](const auto &pair) { return pair.first == id; });
  return found == std::end(pairs) ? std::nullopt : std::optional(found->second);
}

Value *expand_intrinsic(IRBuilderBase &builder, IntrinsicInst &call) {
  Type *type = call.getType();
  const Intrinsic::ID id = call.getIntrinsicID();
  if (call.isAssumeLikeIntrinsic() || id == Intrinsic::prefetch || id == Intrinsic::donothing ||
      id == Intrinsic::stacksave || id == Intrinsic::stackrestore)
    return type->isVoidTy() ? static_cast<Value *>(&call) : PoisonValue::get(type);
  const SmallVector<Value *> arguments(call.args());
  Value *x = arguments.empty() ? nullptr : arguments.front(),
        *y = arguments.size() > 1 ? arguments[1] : nullptr;
  if (const auto function = same_in_opencl(id))
    return call_opencl(builder, *function, type, arguments);
  if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return builder.CreateSelect(builder.CreateICmp(extreme->getPredicate(), x, y), x, y);
  if (const auto *order = dyn_cast<CmpIntrinsic>(&call)) {
    Value *above = builder.CreateZExt(builder.CreateICmp(order->getGTPredicate(), x, y), type);
    return builder.CreateSelect(builder.CreateICmp(order->getLTPredicate(), x, y),
                                Constant::getAllOnesValue(type), above);
  }
  if (id == Intrinsic::usub_sat)
    return builder.CreateSub(builder.CreateBinaryIntrinsic(Intrinsic::umax, x, y), y);
  if (auto *checked = dyn_cast<BinaryOpIntrinsic>(&call))
    return checked_arithmetic(builder, *checked);
  switch (id) {
  case Intrinsic::abs:
    return builder.CreateBinaryIntrinsic(Intrinsic::smax, x, builder.CreateNeg(x));
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnel_shift(builder, call);
  case Intrinsic::bswap:
  case Intrinsic::bitreverse:
    return reverse_pieces(builder, x, id == Intrinsic::bswap ? 8 : 1);
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
  case Intrinsic::ctpop:
    return count_bits(builder, id, x);
  case Intrinsic::is_fpclass:
    return is_of_class(builder, x, static_cast<FPClassTest>(constant_operand(call, 1)));
  case Intrinsic::minimum:
  case Intrinsic::maximum:
    return strict_extreme(builder, id == Intrinsic::minimum, x, y);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return saturating_conversion(builder, x, type, id == Intrinsic::fptosi_sat);
  case Intrinsic::ptrmask:
    return builder.CreatePtrAdd(x, builder.CreateNeg(builder.CreateAnd(
                                       builder.CreateNot(y), builder.CreatePtrToInt(x, y->getType()))));
  case Intrinsic::canonicalize:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::expect:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
    return x;
  default:
    return nullptr;
  }
}

/// A boolean has only logic and `select`.
bool is_unusual(const Type *type) { return type->isIntegerTy(1) || is_odd_integer(type); }

Value *expand_cast(IRBuilderBase &builder, CastInst &cast) {
  Value *value = cast.getOperand(0);
  Type *from = cast.getSrcTy(), *to = cast.getDestTy(), *word = builder.getInt64Ty();
  if (from->isIntegerTy() && to->isIntegerTy(1))
    return builder.CreateIsNotNull(builder.CreateAnd(value, 1));
  if (from->isIntegerTy(1) && to->isIntegerTy())
    return builder.CreateSelect(value,
                                isa<SExtInst>(cast) ? Constant::getAllOnesValue(to) : ConstantInt::get(to, 1),
                                Constant::getNullValue(to));
  if (from->isIntegerTy() == to->isIntegerTy())
    return nullptr;
  // The extraction has already taken apart the conversions of wider integers.
  if (is_unusual(from) && (width_of(value) < 64 || to->isPointerTy()))
    return builder.CreateCast(cast.getOpcode(), builder.CreateIntCast(value, word, isa<SIToFPInst>(cast)),
                              to);
  if (is_unusual(to) && (width_of(&cast) < 64 || from->isPointerTy()))
    return builder.CreateZExtOrTrunc(builder.CreateCast(cast.getOpcode(), value, word), to);
  return nullptr;
}

Value *expand_binary(IRBuilderBase &builder, BinaryOperator &operation) {
  Type *type = operation.getType();
  const Instruction::BinaryOps opcode = operation.getOpcode();
  Value *x = operation.getOperand(0), *y = operation.getOperand(1);
  const bool is_hard = operation.isIntDivRem() || (operation.isShift() && !isa<ConstantInt>(y));
  if (type->isIntegerTy(1) ? operation.isBitwiseLogicOp() : !is_odd_integer(type) || !is_hard)
    return nullptr;
  if (width_of(x) < 64) {
    const bool is_signed = is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, opcode);
    x = builder.CreateIntCast(x, builder.getInt64Ty(), is_signed);
    y = builder.CreateIntCast(y, builder.getInt64Ty(), is_signed && !operation.isShift());
    return builder.CreateTrunc(builder.CreateBinOp(opcode, x, y), type);
  }
  if (operation.isShift()) {
    for (std::uint64_t count = 1; count < width_of(x); count *= 2) {
      Value *shifted = builder.CreateBinOp(opcode, x, ConstantInt::get(type, count));
      x = builder.CreateSelect(builder.CreateIsNotNull(builder.CreateAnd(y, count)), shifted, x);
    }
    return x;
  }
  // LLVM's expansion replaces what it is given, so it gets a copy.
  auto *copy = cast<BinaryOperator>(builder.Insert(operation.clone()));
  Value *result = builder.CreateFreeze(copy);
  opcode == Instruction::UDiv || opcode == Instruction::SDiv ? expandDivision(copy) : expandRemainder(copy);
  return result;
}

/// SPIR-V has no `freeze`, so what leads to one must not be poison in the first place.
void rule_out_poison(Value *value) {
  SmallVector<Value *> pending = {value};
  SmallPtrSet<Value *, 16> seen;
  while (!pending.empty())
    if (auto *source = dyn_cast<Instruction>(pending.pop_back_val());
        source && !isa<LoadInst>(source) && seen.insert(source).second) {
      source->dropPoisonGeneratingFlags();
      append_range(pending, source->operand_values());
    }
}

Value *expand_operation(IRBuilderBase &builder, Instruction &instruction) {
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return expand_intrinsic(builder, *call);
  if (called_primitive(instruction) == primitive::local_address) // It was moved out of the code for CUDA.
    return Constant::getNullValue(instruction.getType());
  if (auto *cast = dyn_cast<CastInst>(&instruction))
    return expand_cast(builder, *cast);
  if (auto *operation = dyn_cast<BinaryOperator>(&instruction))
    return expand_binary(builder, *operation);
  if (auto *part = dyn_cast<ExtractValueInst>(&instruction))
    return FindInsertedValue(part->getAggregateOperand(), part->getIndices());
  if (isa<FreezeInst>(instruction)) {
    rule_out_poison(instruction.getOperand(0));
    Value *value = instruction.getOperand(0);
    return isa<UndefValue>(value) ? Constant::getNullValue(value->getType()) : value;
  }
  if (const auto *call = dyn_cast<CallInst>(&instruction); call && call->isInlineAsm())
    if (cast<InlineAsm>(call->getCalledOperand())->getAsmString().empty() && call->use_empty())
      return &instruction;
  if (auto *comparison = dyn_cast<ICmpInst>(&instruction)) {
    Type *type = comparison->getOperand(0)->getType();
    if (!type->isIntegerTy(1) && !type->isPointerTy())
      return nullptr;
    const auto number = [&](unsigned index) {
      Value *value = comparison->getOperand(index);
      return type->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                 : builder.CreateIntCast(value, builder.getInt32Ty(), comparison->isSigned());
    };
    Value *left = number(0);
    return builder.CreateICmp(comparison->getPredicate(), left, number(1));
  }
  if (!isa<LoadInst, StoreInst>(instruction) || !instruction.getAccessType()->isIntegerTy(1))
    return nullptr;
  Value *address = getLoadStorePointerOperand(&instruction);
  if (isa<StoreInst>(instruction))
    return builder.CreateStore(builder.CreateZExt(instruction.getOperand(0), builder.getInt8Ty()), address);
  return builder.CreateTrunc(builder.CreateLoad(builder.getInt8Ty(), address), instruction.getType());
}

bool unfold_constants(Function &function) {
  bool changed = false;
  for (Instruction &user : instructions(function))
    for (Use &operand : user.operands())
      if (auto *expression = dyn_cast<ConstantExpr>(operand)) {
        auto *phi = dyn_cast<PHINode>(&user);
        Instruction *made = expression->getAsInstruction();
        made->insertBefore((phi ? phi->getIncomingBlock(operand)->getTerminator() : &user)->getIterator());
        phi ? phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), made) : operand.set(made);
        changed = true;
      }
  return changed;
}

} // namespace

void expand_operations(Function &function) {
  while (replace_instructions(function, expand_operation) || unfold_constants(function)) {
  }
}

} // namespace falx::compiler::spirv
