// Chooses what the fast variants of a kernel assume.
#pragma once

#include "kernel/kernel.hpp"

namespace falx::compiler::cpu {

/// That the deprecated offset of an nd_range is zero.
std::vector<abi::fact> no_offset(const kernel &code);

/// Those of the kernel's likely facts that change its vector code. Each is a guess, and a launch for which
/// one fails runs slower code, so a fact that gains little is left out.
std::vector<abi::fact> useful_facts(const kernel &code);

} // namespace falx::compiler::cpu
