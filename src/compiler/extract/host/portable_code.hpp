// Makes the host's own code for kernels, which the portable entries run, safe for fibers.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Function.h>

namespace falx::compiler::extract {

/// Adapts the host functions that `roots` reach. Any of the `SYCL_EXTERNAL` ones in `external` may have a
/// barrier.
void adapt_portable_code(llvm::ArrayRef<llvm::Function *> roots, llvm::ArrayRef<llvm::Function *> external);

} // namespace falx::compiler::extract
