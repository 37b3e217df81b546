// Carries device code from objects to the link step, for `SYCL_EXTERNAL`.
//
// An open kernel calls a function that another object defines. Its object holds the kernel's bitcode and a
// weak compiled kernel without variants; the other object holds the bitcode of the function. When a linked
// program has open kernels, the driver has the plugin finish them, and links again with their strong
// definitions.
#pragma once

#include "kernel/kernel.hpp"

namespace falx::compiler::extract {

/// Stores functions of the inlined device module in the host's object.
void export_functions(llvm::Module &host, llvm::ArrayRef<llvm::Function *> functions);

/// Stores an open kernel, and returns the name by which its compiled kernel will be defined.
std::string export_open_kernel(llvm::Module &host, llvm::Function &item, const kernel_info &info);

struct finished_kernel {
  kernel code;
  std::string compiled_name;
};

/// The open kernels of a linked program, isolated together with the functions that they call.
std::vector<finished_kernel> finish_open_kernels(llvm::StringRef program, llvm::LLVMContext &context);

} // namespace falx::compiler::extract
