// For a target whose vendor has a math library: finds the calls that it must serve.
#pragma once

#include "kernel/kernel.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::compiler::gpu {

/// A call of a function of <math.h> on `float` or `double`, or of `cospi`, `powi`, `rsqrt` or `sinpi`.
struct math_call {
  llvm::StringRef name; ///< Of the version for `double`.
  llvm::Type *real;
  llvm::Type *result;
  llvm::ArrayRef<llvm::Value *> arguments;
  bool may_approximate;
};

using math_library = llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, const math_call &)>;

/// Leaves only the math that every back end can select.
void lower_math_calls(kernel &code, math_library library);

/// Calls a function that touches no memory but what its arguments point to.
llvm::Value *call_pure(llvm::IRBuilderBase &builder, const llvm::Twine &symbol, llvm::Type *result,
                       llvm::ArrayRef<llvm::Value *> arguments);

/// Replaces each instruction for which `replacement` gives a value.
void replace_each(llvm::Function &function,
                  llvm::function_ref<llvm::Value *(llvm::Instruction &)> replacement);

} // namespace falx::compiler::gpu
