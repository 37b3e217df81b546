// Decides which calls stay calls, and inlines the others.
#pragma once

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

namespace falx::compiler::extract {

/// Inlines from the leaves up, so that what several kernels share is simplified once. It may run again when
/// more calls have become direct. The names of the functions that recurse are added to `recursive`.
void inline_by_cost(llvm::Module &device, const llvm::StringSet<> &roots, llvm::StringSet<> &recursive);

} // namespace falx::compiler::extract
