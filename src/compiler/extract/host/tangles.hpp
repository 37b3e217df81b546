// Works out which lanes of a sub-group have taken the same path, for `entangle`.
#pragma once

#include "extract/host/annotations.hpp"

namespace falx::compiler::extract {

/// Replaces the calls of `primitive::tangled_lanes` that `roots` reach. The host's code must still be as
/// clang made it. Functions are replaced by others of the same names, but no root is.
void track_tangles(llvm::Module &host, llvm::ArrayRef<llvm::Function *> roots, const annotations &annotated);

} // namespace falx::compiler::extract
