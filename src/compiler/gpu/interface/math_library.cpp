// The C library, LLVM's math intrinsics and the math primitives all become calls of one library.
//
//   call @expf(x), call @llvm.exp.f32(x)    become its `exp` of a float
//   frem x, y                               becomes its `fmod`, as a back end's would be inexact
//
// The calls stay opaque until the variants are made, so that a function's branches do not hinder coarsening.
#include "gpu/interface/math_library.hpp"

#include "kernel/c_library.hpp"
#include "kernel/helpers.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr StringLiteral primitives_in_libraries[] = {"cbrt", "cospi", "lgamma", "rsqrt", "sincos", "sinpi"};

/// Numbers of 16 bits are computed as floats.
Value *call_library(math_library library, IRBuilderBase &builder, StringRef name, Type *result,
                    ArrayRef<Value *> arguments, bool approximate) {
  const auto is_real = [](const Value *value) { return value->getType()->isFloatingPointTy(); };
  Type *real = (*find_if(arguments, is_real))->getType();
  if (!real->is16bitFPTy())
    return library(builder, {name, real, result, arguments, approximate});
  Type *wide = builder.getFloatTy();
  const auto widened = map_to_vector(arguments, [&](Value *argument) {
    return is_real(argument) ? builder.CreateFPExt(argument, wide) : argument;
  });
  Value *value = library(builder, {name, wide, result == real ? wide : result, widened, approximate});
  return result == real ? builder.CreateFPTrunc(value, real) : value;
}

Value *pair_of(IRBuilderBase &builder, Type *type, Value *first, Value *second) {
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(type), first, 0), second, 1);
}

Value *lower_math_intrinsic(math_library library, CallInst &call, ArrayRef<Value *> arguments,
                            bool approximate) {
  IRBuilder<> builder(&call);
  Value *x = arguments.front();
  switch (const Intrinsic::ID id = call.getIntrinsicID()) {
  case Intrinsic::frexp: // The back end expands it.
    return nullptr;
  case Intrinsic::powi:
    return call_library(library, builder, "powi", call.getType(), arguments, false);
  case Intrinsic::sincos:
    return pair_of(builder, call.getType(),
                   call_library(library, builder, "sin", x->getType(), x, approximate),
                   call_library(library, builder, "cos", x->getType(), x, approximate));
  case Intrinsic::modf: {
    Value *whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, x);
    Value *fraction =
        builder.CreateSelect(builder.createIsFPClass(x, fcInf), Constant::getNullValue(x->getType()),
                             builder.CreateFSub(x, whole));
    return pair_of(builder, call.getType(), builder.CreateCopySign(fraction, x), whole);
  }
  default: {
    const math_function *function =
        find_math_function(Intrinsic::getBaseName(id).drop_front(strlen("llvm.")));
    if (!function || function->exact)
      return nullptr;
    Type *result = call.getType()->isIntegerTy() ? builder.getInt64Ty() : call.getType();
    return builder.CreateTruncOrBitCast(
        call_library(library, builder, function->name, result, arguments, approximate), call.getType());
  }
  }
}

Value *lower_math_primitive(math_library library, CallInst &call, StringRef name, ArrayRef<Value *> arguments,
                            bool approximate) {
  IRBuilder<> builder(&call);
  if (name == "bfloat16_bits")
    return builder.CreateBitCast(builder.CreateFPTrunc(arguments[0], builder.getBFloatTy()), call.getType());
  if (!name.consume_front("native_"))
    return is_contained(primitives_in_libraries, name)
               ? call_library(library, builder, name, call.getType(), arguments, approximate)
               : nullptr;
  FastMathFlags loose;
  loose.setApproxFunc();
  builder.setFastMathFlags(loose);
  if (name == "sqrt")
    return builder.CreateUnaryIntrinsic(Intrinsic::sqrt, arguments[0]);
  if (name == "recip" || name == "divide")
    return builder.CreateFDiv(name == "recip" ? ConstantFP::get(call.getType(), 1) : arguments[0],
                              arguments.back());
  return call_library(library, builder, name == "powr" ? "pow" : name, call.getType(), arguments, true);
}

/// Null if the back end can select the instruction as it is.
Value *lower_math(math_library library, Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  if (instruction.getOpcode() == Instruction::FRem)
    return call_library(library, builder, "fmod", instruction.getType(),
                        {instruction.getOperand(0), instruction.getOperand(1)}, false);
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || call->arg_empty() || call->isInlineAsm())
    return nullptr;
  const SmallVector<Value *> arguments(call->args());
  const bool approximate = isa<FPMathOperator>(call) && call->hasApproxFunc();
  StringRef name = call->getCalledOperand()->getName();
  if (call->getIntrinsicID())
    return lower_math_intrinsic(library, *call, arguments, approximate);
  if (name.consume_front(math_primitive_prefix))
    return lower_math_primitive(library, *call, name.split('.').first, arguments, approximate);
  const math_function *function = find_math_function(name);
  if (function && function->exact)
    return builder.CreateIntrinsic(function->exact, call->getType(), arguments);
  return function ? call_library(library, builder, function->name, call->getType(), arguments, approximate)
                  : nullptr;
}

} // namespace

void lower_math_calls(kernel &code, math_library library) {
  const SmallVector<Function *> functions = functions_of(*code.entry);
  const auto lower_all = [&] {
    for (Function *function : functions)
      replace_each(*function, [&](Instruction &instruction) { return lower_math(library, instruction); });
  };
  lower_all();
  inline_math_primitives(code);
  lower_all();
}

Value *call_pure(IRBuilderBase &builder, const Twine &symbol, Type *result, ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](const Value *argument) { return argument->getType(); });
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol.str(), FunctionType::get(result, types, false));
  auto &declaration = *cast<Function>(callee.getCallee());
  const bool writes = any_of(types, [](const Type *type) { return type->isPointerTy(); });
  declaration.setMemoryEffects(writes ? MemoryEffects::argMemOnly() : MemoryEffects::none());
  declaration.setDoesNotThrow();
  declaration.setWillReturn();
  return builder.CreateCall(callee, arguments);
}

void replace_each(Function &function, function_ref<Value *(Instruction &)> replacement) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (Value *lowered = replacement(instruction)) {
      instruction.replaceAllUsesWith(lowered);
      instruction.eraseFromParent();
    }
}

} // namespace falx::compiler::gpu
