// The GPU back end: retargets a kernel to PTX.
#pragma once

#include "model/kernel.hpp"
#include "model/options.hpp"

namespace falx::compiler::ptx {

/// Makes the general variant of `code` and, with `specialise`, faster ones that rest on facts. Where there
/// are none, the report says why.
translation translate(const kernel &code, const options &settings, bool specialise);

} // namespace falx::compiler::ptx
