// Keeps the optimiser from trusting types in a kernel that changes them.
#pragma once

#include "extract/host/annotations.hpp"

namespace falx::compiler::extract {

/// Drops the type-based alias information of each of `roots` that reaches a placement `new`, and of all that
/// it calls.
void respect_placement_new(llvm::ArrayRef<llvm::Function *> roots, const annotations &annotated);

} // namespace falx::compiler::extract
