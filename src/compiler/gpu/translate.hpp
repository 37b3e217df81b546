// The GPU back end: retargets a kernel to PTX.
#pragma once

#include "kernel/kernel.hpp"
#include "support/options.hpp"

namespace falx::compiler::gpu {

/// Makes the general variant of `code` and, with `specialise`, faster ones that rest on facts. Where there
/// are none, the report says why.
translation translate(const kernel &code, const options &settings, bool specialise);

} // namespace falx::compiler::gpu
