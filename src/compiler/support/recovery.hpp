// Survives a crash or an error inside LLVM. support/step.hpp is the way to use it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>
#include <string>

namespace llvm {
class LLVMContext;
}

namespace falx::compiler {

/// Runs `work`, and says what went wrong if it did not come to its end. `reportFatalInternalError` is the way
/// to give up from within, while `reportFatalUsageError` still ends the compilation.
std::optional<std::string> run_recoverably(llvm::LLVMContext &context, llvm::function_ref<void()> work);

} // namespace falx::compiler
