// What extraction leaves in `kernel::literal` for the checking device, beyond the kernel's own code.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::compiler {

/// Before anything is inlined: tags the reads that may fairly find unwritten memory, which the two below
/// know.
void tag_blind_reads(llvm::Module &device);
/// Whether `access` comes from the copy of a whole object.
bool is_part_of_copy(const llvm::Instruction &access);
/// Whether `access` reads a word only to write it back with a bit-field or a vector's element replaced.
bool is_part_of_write(const llvm::Instruction &access);

/// Deletes the marks of primitives/check.hpp, for all who have no use for them.
void remove_marks(llvm::Function &entry);

} // namespace falx::compiler
