// Lists the steps, and makes the small changes that device code needs instruction by instruction.
#include "extract/cuda/steps.hpp"
#include "support/aliasing.hpp"
#include "support/reach.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

/// In CUDA, a number beyond an integer's range becomes the nearest value. Narrow integers go by way of 32
/// bits.
void saturate(CastInst &conversion) {
  IRBuilder<> builder(&conversion);
  Type *type = conversion.getType();
  Type *wide = type->getWithNewBitWidth(std::max(32U, type->getScalarSizeInBits()));
  Value *nearest = builder.CreateIntrinsic(
      wide, isa<FPToSIInst>(conversion) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
      conversion.getOperand(0));
  conversion.replaceAllUsesWith(builder.CreateTrunc(nearest, type));
  conversion.eraseFromParent();
}

bool is_falxs_own(const Function &function) {
  const StringRef name = function.getName();
  return name.starts_with("_ZN4falx") || name.starts_with("_ZN9falx_cuda") || name.starts_with("_ZN4sycl");
}

void saturate_casts(Function &function) {
  if (is_falxs_own(function))
    return;
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isa<FPToSIInst, FPToUIInst>(instruction) && instruction.getType()->getScalarSizeInBits() <= 64)
      saturate(cast<CastInst>(instruction));
}

void adapt_to_device(Function &function, bool approximates) {
  if (is_falxs_own(function))
    return;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->getCalledOperand()->getName() == "clock")
      call->setCalledFunction(
          Intrinsic::getOrInsertDeclaration(function.getParent(), Intrinsic::readcyclecounter));
    else if (approximates && isa<FPMathOperator>(instruction) && instruction.getType()->isFloatTy())
      instruction.setHasApproxFunc(true);
}

/// nvcc leaves host code unoptimised unless it is asked, so programs get away with signed overflow there.
void let_integers_wrap(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (isa<OverflowingBinaryOperator>(instruction))
      instruction.setHasNoSignedWrap(false);
}

/// The support header of a migrated project defines this variable, so that its sources need no flags.
bool was_migrated(const Module &host) { return host.getNamedGlobal("falx_cuda_meaning"); }

void keep_migrated_meaning(Module &host) {
  if (!was_migrated(host))
    return;
  for (Function &function : host) {
    saturate_casts(function);
    forget_types(function);
  }
}

} // namespace

void finish_migrated_host(Module &host) {
  if (was_migrated(host))
    for_each(host, let_integers_wrap);
}

void lower_cuda(Module &host, const annotations &annotated, const options &settings) {
  if (!settings.cuda_source)
    return keep_migrated_meaning(host);
  SmallVector<GlobalValue *> roots = split_cuda_kernels(host);
  append_range(roots, annotated.external);
  lower_shared_variables(host);
  lower_managed_variables(host);
  const SetVector<GlobalValue *> device_code = reachable_globals(roots);
  share_device_variables(annotated, device_code.getArrayRef());
  for (Function &function : host) {
    if (!device_code.contains(&function)) {
      let_integers_wrap(function);
      continue;
    }
    saturate_casts(function);
    adapt_to_device(function, settings.cuda_fast_math);
    if (!settings.check) // The checker names such code as a race, which by CUDA's rules it is.
      keep_warps_in_step(function);
  }
}

} // namespace falx::compiler::extract
