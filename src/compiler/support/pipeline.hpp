// Runs LLVM's own passes, so that no other file pays for including the pass builder.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace falx::compiler {

/// Runs `pipeline`, written as for `opt -passes=`. With a `machine`, passes use its costs and its callbacks.
void run_passes(llvm::Module &module, llvm::StringRef pipeline, llvm::TargetMachine *machine = nullptr);

} // namespace falx::compiler
