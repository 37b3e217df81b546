// Guesses, from the host code that launches a kernel, which values the kernel will be launched with.
#pragma once

#include "kernel/kernel.hpp"

namespace falx::compiler::extract {

/// Marks a function that launches what unknown callers ask for. Only its inlined copies give guesses.
inline constexpr llvm::StringLiteral any_launch_attribute = "falx-any-launch";

/// Makes the calls of `primitive::launch_site` survive the host's optimisation.
void pin_launch_sites(llvm::Module &host);
void remove_launch_sites(llvm::Module &host);

/// Whether the optimiser has deleted all launches of a kernel that no other file can name. The sites must be
/// pinned.
bool is_never_launched(const llvm::GlobalVariable &descriptor);

/// Notes what all the launches of the kernel in optimised host code appear to have in common: the size of the
/// work-group and of local memory, and integers in the closure. `descriptor` may be null.
void guess_facts(kernel &code, llvm::GlobalVariable *descriptor);

} // namespace falx::compiler::extract
