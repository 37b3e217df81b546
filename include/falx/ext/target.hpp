// Tests of where code runs, for what other implementations do with `#ifdef`. A source is parsed once, so they
// are functions; each is a constant in the code that is generated.
#pragma once

#include <falx/primitives/primitives.hpp>

namespace falx {

/// True in a kernel on an NVIDIA GPU; false on the CPU device and in host code.
using primitive::on_cuda;

} // namespace falx
