// Prepares a kernel for doing the work of several items in one instruction stream.
#pragma once

#include "gpu/reshape/dependence.hpp"

#include <optional>

namespace falx::compiler::gpu {

/// Moves the control flow that depends on `ids` into functions, a call of which is one instruction. Fails if
/// a collective or an expectation is in such a place.
std::optional<dependence> isolate_divergence(llvm::Function &entry, llvm::ArrayRef<llvm::Instruction *> ids);

} // namespace falx::compiler::gpu
