// Gives a function more parameters, which LLVM allows only by making a new function.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Function.h>

namespace falx::compiler {

/// A function with the name, body and attributes of `old`, whose parameters end with `more`. That leaves
/// `old` without a name or a body. It is for the caller to mend the calls of it, and to erase it.
llvm::Function *with_more_parameters(llvm::Function &old, llvm::ArrayRef<llvm::Type *> more);

} // namespace falx::compiler
