// Gives the host's module of a CUDA source the form that SYCL's headers would have given it.
#pragma once

#include "extract/host/annotations.hpp"
#include "support/options.hpp"

#include <llvm/IR/Module.h>

namespace falx::compiler::extract {

/// A source that was migrated from CUDA gets its casts and its aliasing, and any other stays as it is.
void lower_cuda(llvm::Module &host, const annotations &annotated, const options &settings);

/// For a migrated source, once its kernels have been copied.
void finish_migrated_host(llvm::Module &host);

/// Returns the bodies, which are functions of their own from then on.
llvm::SmallVector<llvm::GlobalValue *> split_cuda_kernels(llvm::Module &host);
void lower_shared_variables(llvm::Module &host);
void lower_managed_variables(llvm::Module &host);
void keep_warps_in_step(llvm::Function &function);
void share_device_variables(const annotations &annotated, llvm::ArrayRef<llvm::GlobalValue *> device_code);

} // namespace falx::compiler::extract
