// On a GPU, a kernel's entry has the type `void (ptr closure, ptr arguments)`, where `arguments` is an
// `abi::gpu_arguments`.
#pragma once

#include <falx/abi/gpu.hpp>

#include <llvm/IR/IRBuilder.h>

namespace falx::compiler::gpu {

/// Loads the field at `offset` of the entry's `abi::gpu_arguments`.
inline llvm::Value *load_argument(llvm::IRBuilderBase &builder, llvm::Type *type, std::size_t offset) {
  llvm::Argument *arguments = builder.GetInsertBlock()->getParent()->getArg(1);
  return builder.CreateLoad(type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), arguments, offset));
}

} // namespace falx::compiler::gpu
