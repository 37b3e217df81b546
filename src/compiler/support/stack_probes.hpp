// A guard against a fault of LLVM 22's x86 back end.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::compiler {

/// The loop that probes a large frame counts in r11. Shrink-wrapping moves it, with the rest of the prologue,
/// to where r11 may hold a value. This keeps such prologues at the start of their functions.
void pin_probing_prologues(llvm::Module &module);

} // namespace falx::compiler
