// The CPU back end: runs the work-items of a kernel side by side in the lanes of x86 vectors.
#pragma once

#include "kernel/kernel.hpp"
#include "support/options.hpp"

namespace falx::compiler::cpu {

/// Makes the optimised x86-64-v3 and v4 variants of `code`. Where there are none, the report says why, and
/// the portable entry runs.
translation translate(const kernel &code, const options &settings);

} // namespace falx::compiler::cpu
