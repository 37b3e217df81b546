// Finds the kernels of a translation unit.
#pragma once

#include "extract/host/annotations.hpp"
#include "kernel/kernel.hpp"

#include <vector>

namespace falx::compiler::extract {

struct host_kernel {
  kernel_info info; ///< Without slots or facts.
  llvm::GlobalVariable *descriptor;
  llvm::Function *item;
  llvm::Function *portable_entry;
  /// A declaration that the descriptor points to, until the compiled kernel replaces it.
  llvm::GlobalVariable *placeholder;
};

/// Reads each kernel's descriptor and attributes, and takes the item entry out of the descriptor.
std::vector<host_kernel> claim_kernels(llvm::Module &host, const annotations &annotated);

} // namespace falx::compiler::extract
