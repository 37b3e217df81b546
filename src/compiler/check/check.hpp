// The compiler's half of `--falx-check`, in the order of its steps. src/runtime/check has the other half.
#pragma once

#include "kernel/kernel.hpp"

namespace falx::compiler::check {

/// Before anything is inlined: tags copies of whole objects, so that the loads which they become are known.
void tag_copies(llvm::Module &device);

/// Makes the source locations of a copied module survive as bitcode, for the link step.
void keep_lines(llvm::Module &code);

/// Deletes the marks of primitives/check.hpp, for all who have no use for them.
void remove_marks(llvm::Function &entry);

/// Puts a check before each access of a kernel that still has its marks.
void instrument_accesses(llvm::Function &entry);

/// Makes the variant for the checking device from `code.literal`.
translation translate(const kernel &code);

/// Before the host is optimised: tells the runtime from which lines the program calls SYCL.
void instrument_host_calls(llvm::Module &host);

/// After that: checks the host's own accesses to the device's memory.
void instrument_host_accesses(llvm::Module &host);

} // namespace falx::compiler::check
