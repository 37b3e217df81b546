// Makes each kernel one simplified function in a module of its own.
#pragma once

#include "kernel/kernel.hpp"

namespace falx::compiler::extract {

/// Inlines from the leaves up, so that what several kernels share is simplified once.
void inline_everything(llvm::Module &device);

/// Takes the kernel whose item entry is `item` out of a module that `inline_everything` has run on.
kernel isolate(llvm::Function &item, kernel_info info);

} // namespace falx::compiler::extract
