// The compiler's half of `--falx-check`, in the order of its steps. src/runtime/check has the other half.
#pragma once

#include "kernel/kernel.hpp"

namespace falx::compiler::check {

/// Puts a check before each access of a kernel that still has its marks.
void instrument_accesses(llvm::Function &entry);

/// Makes the variant for the checking device from `code.literal`.
translation translate(const kernel &code);

/// Before the host is optimised: tells the runtime from which lines the program calls SYCL.
void instrument_host_calls(llvm::Module &host);

/// After that: checks the host's own accesses to the device's memory.
void instrument_host_accesses(llvm::Module &host);

} // namespace falx::compiler::check
