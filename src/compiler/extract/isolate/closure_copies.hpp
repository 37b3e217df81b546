// Reads captured structs where they are, instead of from copies.
#pragma once

namespace llvm {
class Function;
}

namespace falx::compiler::extract {

/// Replaces each private variable that is only an unchanged copy of part of the closure by that part.
///
/// Passing a capture by value makes such a copy. If it is indexed at run time it stays in memory, and each
/// work-item would begin by copying it.
void forward_closure_copies(llvm::Function &entry);

} // namespace falx::compiler::extract
