// Finds what a kernel may not do, and tells the user where it does it.
#pragma once

#include "kernel/kernel.hpp"

#include <llvm/ADT/DenseSet.h>

namespace falx::compiler::extract {

/// The functions of an unoptimised device module from which something illegal might be reached. A kernel
/// outside this set is legal, without the cost of inlining it.
llvm::DenseSet<const llvm::Function *> find_suspects(llvm::Module &device);

/// Whether the kernel calls a `SYCL_EXTERNAL` function that this module does not define.
bool is_open(const kernel &code);

/// Reports each fault of an isolated kernel as an error, and returns whether there was none. Before linking,
/// an undefined `SYCL_EXTERNAL` function is no fault.
bool check_legality(const kernel &code, bool linked);

} // namespace falx::compiler::extract
