// Follows references from one global to the next.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>

namespace falx::compiler {

/// `roots`, and the globals that their code and their initialisers refer to, at any depth. A global of which
/// `is_leaf` holds is listed, but not looked into.
llvm::SetVector<llvm::GlobalValue *>
reachable_globals(llvm::ArrayRef<llvm::GlobalValue *> roots,
                  llvm::function_ref<bool(const llvm::GlobalValue &)> is_leaf = nullptr);

using function_set = llvm::SetVector<llvm::Function *>;

/// `roots`, and the functions that their code names, at any depth.
function_set reached_from(llvm::ArrayRef<llvm::Function *> roots);

/// Those of `among` of which `is_seed` holds, and those of `among` that call them, at any depth.
function_set callers_among(const function_set &among, llvm::function_ref<bool(llvm::Function &)> is_seed);

} // namespace falx::compiler
