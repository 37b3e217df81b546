// What the targets share in lowering atomics.
#pragma once

#include <llvm/IR/Instruction.h>

namespace falx::compiler {

/// Whether a work-item could wait for another by repeating `instruction`.
bool may_await_others(const llvm::Instruction &instruction);

/// Turns an atomic access into plain code, for memory that no other item sees. It may erase `atomic`.
void drop_atomicity(llvm::Instruction &atomic);

} // namespace falx::compiler
