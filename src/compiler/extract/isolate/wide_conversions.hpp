// Conversions between floating point and integers of more than 64 bits, which the host leaves to a library
// that no GPU has.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::compiler::extract {

/// Writes them in terms of 64-bit conversions, with the same results.
void expand_wide_conversions(llvm::Function &entry);

} // namespace falx::compiler::extract
