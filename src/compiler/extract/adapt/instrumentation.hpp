// What the host's flags add to a program, and a device has no use for: sanitizers, profilers and hardening.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::compiler::extract {

/// The tool that watches the program as it runs, as in "a sanitizer", or nothing. It sees only what the host
/// compiler built, so the CPU must run the portable entries.
llvm::StringRef find_watcher(const llvm::Module &host);

/// Takes all of that out of a copied function.
void remove_instrumentation(llvm::Function &function);

} // namespace falx::compiler::extract
