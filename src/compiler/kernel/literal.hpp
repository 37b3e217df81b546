// What extraction leaves in `kernel::literal` for the checking device, beyond the kernel's own code.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::compiler {

/// Before anything is inlined: tags copies of whole objects, so that the loads which they become are known.
void tag_copies(llvm::Module &device);
bool is_part_of_copy(const llvm::Instruction &access);

/// Deletes the marks of primitives/check.hpp, for all who have no use for them.
void remove_marks(llvm::Function &entry);

} // namespace falx::compiler
