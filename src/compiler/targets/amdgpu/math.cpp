// Maps a kernel's math to ROCm's library OCML, as in `__ocml_exp_f32`, and to the GPU's own instructions.
#include "gpu/interface/math_library.hpp"
#include "kernel/helpers.hpp"
#include "targets/amdgpu/steps.hpp"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

constexpr StringLiteral with_native_form[] = {"cos", "exp", "exp10", "exp2", "log", "log10", "log2", "sin"};

Value *call_ocml(IRBuilderBase &builder, const gpu::math_call &call, StringRef name, Type *result,
                 ArrayRef<Value *> arguments) {
  const bool is_float = call.real->isFloatTy();
  const bool is_native = call.may_approximate && is_float && is_contained(with_native_form, name);
  return gpu::call_pure(builder,
                        (is_native ? "__ocml_native_" : "__ocml_") + name + (is_float ? "_f32" : "_f64"),
                        result, arguments);
}

/// OCML writes a second result only to private memory, and C lets it go anywhere.
Value *call_with_second_result(IRBuilderBase &builder, const gpu::math_call &call) {
  Type *type = call.name == "modf" ? call.real : builder.getInt32Ty();
  Value *second = IRBuilder<>(&builder.GetInsertBlock()->getParent()->front().front()).CreateAlloca(type);
  SmallVector<Value *> arguments(call.arguments.drop_back());
  arguments.push_back(builder.CreateAddrSpaceCast(second, builder.getPtrTy(AMDGPUAS::PRIVATE_ADDRESS)));
  Value *first = call_ocml(builder, call, call.name, call.result, arguments);
  builder.CreateStore(builder.CreateLoad(type, second), call.arguments.back());
  return first;
}

/// Where these give zero, OCML may give it the other sign than C does.
Value *with_sign_of_zero(IRBuilderBase &builder, StringRef name, Value *x, Value *result) {
  if (!is_contained({"cospi", "expm1", "log1p", "sinpi"}, name))
    return result;
  Value *zero = ConstantFP::getZero(x->getType());
  Value *wanted = name == "cospi" ? zero : builder.CreateCopySign(zero, x);
  return builder.CreateSelect(builder.CreateFCmpOEQ(result, zero), wanted, result);
}

Value *lower_to_ocml(IRBuilderBase &builder, const gpu::math_call &call) {
  const StringRef name = call.name;
  Value *x = call.arguments.front();
  if (is_contained({"llrint", "llround", "lrint", "lround"}, name))
    return builder.CreateIntrinsic(
        call.result, Intrinsic::fptosi_sat,
        builder.CreateUnaryIntrinsic(name.ends_with("rint") ? Intrinsic::rint : Intrinsic::round, x));
  if (name == "sincos") { // The optimiser shares the reduction of the argument.
    builder.CreateStore(call_ocml(builder, call, "sin", call.real, x), call.arguments[1]);
    return builder.CreateStore(call_ocml(builder, call, "cos", call.real, x), call.arguments[2]);
  }
  if (call.arguments.back()->getType()->isPointerTy())
    return call_with_second_result(builder, call);
  return with_sign_of_zero(
      builder, name, x,
      call_ocml(builder, call, name == "powi" ? "pown" : name, call.result, call.arguments));
}

/// A division or a root that may be approximate is about to lose that licence, so it gets its instruction
/// now.
Value *approximate_instruction(Instruction &instruction) {
  using namespace PatternMatch;
  if (!instruction.getType()->isFloatTy() || !isa<FPMathOperator>(instruction) ||
      !instruction.hasApproxFunc())
    return nullptr;
  IRBuilder<> builder(&instruction);
  Value *x = nullptr, *y = nullptr;
  if (match(&instruction, m_Sqrt(m_Value(x))))
    return builder.CreateUnaryIntrinsic(Intrinsic::amdgcn_sqrt, x);
  if (match(&instruction, m_FDiv(m_Value(x), m_Value(y))))
    return builder.CreateFMul(x, builder.CreateUnaryIntrinsic(Intrinsic::amdgcn_rcp, y));
  return nullptr;
}

} // namespace

void lower_math(kernel &code) {
  gpu::lower_math_calls(code, lower_to_ocml);
  for (Function *function : functions_of(*code.entry))
    gpu::replace_each(*function, approximate_instruction);
}

} // namespace falx::compiler::amdgpu
