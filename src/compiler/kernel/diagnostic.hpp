// Messages to the user about a place in a kernel.
#pragma once

#include "kernel/kernel.hpp"

#include <llvm/IR/DiagnosticInfo.h>

namespace falx::compiler {

/// The innermost frame of `place` that is in neither Falx's headers nor the C++ library's. Null if none is.
const llvm::DILocation *users_line(const llvm::Instruction &place);

/// Reports "SYCL kernel <what>" at the user's line nearest to `place`, with the calls that lead there.
void diagnose(llvm::DiagnosticSeverity severity, const kernel_info &info, const llvm::Instruction &place,
              const llvm::Twine &what);

} // namespace falx::compiler
