// Makes the host's own code for kernels, which the portable entries run, safe for fibers.
#pragma once

#include "support/reach.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Module.h>

namespace falx::compiler::extract {

/// Adapts the host functions that the portable entries reach. Any of the `SYCL_EXTERNAL` ones in `external`
/// may have a barrier.
void adapt_portable_code(const function_set &portable, llvm::ArrayRef<llvm::Function *> external);

/// Makes the functions with these names stop a kernel that runs them, where its translations would stop.
void stop_portable_code(llvm::Module &host, const llvm::StringSet<> &reached,
                        const llvm::StringSet<> &recursive);

} // namespace falx::compiler::extract
