// Kernels round to nearest and raise no floating-point exception, whatever model the host is compiled for.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::compiler::extract {

/// Replaces the constrained intrinsics of `-ffp-model=strict`, `-frounding-math` and their like by plain
/// operations.
void remove_float_constraints(llvm::Function &function);

} // namespace falx::compiler::extract
