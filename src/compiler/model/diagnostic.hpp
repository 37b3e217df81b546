// Messages to the user about a place in a kernel.
#pragma once

#include "model/kernel.hpp"

#include <llvm/IR/DiagnosticInfo.h>

namespace falx::compiler {

/// Reports "SYCL kernel <what>" at the user's line nearest to `place`, with the calls that lead there.
void diagnose(llvm::DiagnosticSeverity severity, const kernel_info &info, const llvm::Instruction &place,
              const llvm::Twine &what);

} // namespace falx::compiler
