// Turns the atomic primitives into LLVM's instructions.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace falx::compiler::extract {

/// Runs after inlining has made the operands constants. An order or scope that still is none becomes the
/// strongest.
void lower_atomic_primitives(llvm::Function &entry);

} // namespace falx::compiler::extract
