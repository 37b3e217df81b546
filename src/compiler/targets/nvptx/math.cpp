// Maps a kernel's math to NVIDIA's libdevice, as in `__nv_expf`, and to the GPU's own instructions.
#include "gpu/interface/math_library.hpp"
#include "kernel/helpers.hpp"
#include "support/library.hpp"
#include "targets/nvptx/steps.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace falx::compiler::nvptx {
namespace {

constexpr StringLiteral approximated[] = {"cos",  "exp", "exp10", "log",    "log10",
                                          "log2", "pow", "sin",   "sincos", "tan"};

Value *call_libdevice(IRBuilderBase &builder, const gpu::math_call &call) {
  const StringRef name = call.name;
  const bool is_float = call.real->isFloatTy();
  const bool fast = call.may_approximate && is_float && is_contained(approximated, name);
  const StringRef prefix = fast ? "__nv_fast_" : name == "lrint" || name == "lround" ? "__nv_l" : "__nv_";
  return gpu::call_pure(builder, prefix + name + (is_float ? "f" : ""), call.result, call.arguments);
}

/// The GPU's conversions saturate, which the back end does not know. Only this one also makes 0 of a NaN.
Value *saturating_conversion(Instruction &instruction) {
  Value *x = nullptr;
  const bool is_signed = match(&instruction, m_Intrinsic<Intrinsic::fptosi_sat>(m_Value(x)));
  if ((!is_signed && !match(&instruction, m_Intrinsic<Intrinsic::fptoui_sat>(m_Value(x)))) ||
      !x->getType()->isFloatTy() || !instruction.getType()->isIntegerTy(32))
    return nullptr;
  return IRBuilder<>(&instruction)
      .CreateIntrinsic(is_signed ? Intrinsic::nvvm_f2i_rz : Intrinsic::nvvm_f2ui_rz, {x});
}

/// The GPU's own instructions for a division or a root that may be approximate. No optimiser folds these, so
/// they give the same bits whether or not a variant knows their operands.
Value *approximate_instruction(Instruction &instruction) {
  if (!instruction.getType()->isFloatTy() || !isa<FPMathOperator>(instruction) ||
      !instruction.hasApproxFunc())
    return nullptr;
  IRBuilder<> builder(&instruction);
  builder.setFastMathFlags(instruction.getFastMathFlags());
  const bool flush = flushes_denormals(*instruction.getFunction());
  const Intrinsic::ID root = flush ? Intrinsic::nvvm_sqrt_approx_ftz_f : Intrinsic::nvvm_sqrt_approx_f;
  Value *x = nullptr, *y = nullptr;
  if (match(&instruction, m_Sqrt(m_Value(x))))
    return builder.CreateIntrinsic(root, {x});
  if (!match(&instruction, m_FDiv(m_Value(x), m_Value(y))))
    return nullptr;
  if (!flush || !instruction.hasAllowReciprocal())
    return builder.CreateIntrinsic(flush ? Intrinsic::nvvm_div_approx_ftz_f : Intrinsic::nvvm_div_approx_f,
                                   {x, y});
  const auto *inner = dyn_cast<IntrinsicInst>(y);
  Value *reciprocal =
      inner && inner->getIntrinsicID() == root
          ? builder.CreateIntrinsic(Intrinsic::nvvm_rsqrt_approx_ftz_f, {inner->getArgOperand(0)})
          : builder.CreateIntrinsic(Intrinsic::nvvm_rcp_approx_ftz_f, {y});
  return builder.CreateFMul(x, reciprocal);
}

void flush_denormals(Function &function) {
  function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

} // namespace

bool flushes_denormals(const Function &function) {
  return function.getDenormalMode(APFloat::IEEEsingle()).Output == DenormalMode::PreserveSign;
}

void lower_math(kernel &code) {
  // nvcc's fast math flushes denormals, which spares each approximate instruction a test and two scalings.
  const auto is_fast = [](const Instruction &each) { return isa<FPMathOperator>(each) && each.isFast(); };
  const SmallVector<Function *> functions = functions_of(*code.entry);
  if (find_instruction(functions, is_fast))
    for (Function *function : functions)
      flush_denormals(*function);
  gpu::lower_math_calls(code, call_libdevice);
  for (Function *function : functions) {
    gpu::replace_each(*function, saturating_conversion);
    gpu::replace_each(*function, approximate_instruction);
  }
}

void link_libdevice(Module &module, StringRef path, unsigned architecture) {
  const auto is_needed = [](const Function &function) {
    return function.getName().starts_with("__nv_") && !function.use_empty();
  };
  if (none_of(module, is_needed))
    return;
  const bool flush = any_of(module, flushes_denormals);
  link_library(module, path);

  // libdevice asks how it is being compiled, and these are nvcc's answers.
  if (Function *reflect = module.getFunction("__nvvm_reflect"))
    for (User *user : make_early_inc_range(reflect->users())) {
      auto *call = cast<CallInst>(user);
      StringRef question;
      getConstantStringInfo(call->getArgOperand(0), question);
      const unsigned answer = StringSwitch<unsigned>(question)
                                  .Case("__CUDA_ARCH", 10 * architecture)
                                  .Case("__CUDA_FTZ", flush)
                                  .StartsWith("__CUDA_PREC_", 1)
                                  .Default(0);
      call->replaceAllUsesWith(ConstantInt::get(call->getType(), answer));
      call->eraseFromParent();
    }

  // Its products are left unfused, because some of its functions rely on how they round.
  if (flush)
    for_each(module, flush_denormals);
}

} // namespace falx::compiler::nvptx
