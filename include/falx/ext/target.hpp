// Tests of where code runs. Unlike an `#ifdef` they need no second parse, and so work in every flow. Each is
// a constant in the code that is generated for a device.
#pragma once

#include <falx/primitives/inline_ptx.hpp>
#include <falx/primitives/primitives.hpp>

namespace falx {

/// True in a kernel on an NVIDIA GPU; false on the CPU device and in host code.
using primitive::on_cuda;
/// The same for an AMD GPU.
using primitive::on_hip;

/// True in a kernel on any device; false in host code, host tasks included.
FALX_HD inline bool is_device() noexcept {
  if (!primitive::in_image()) {
    FALX_ON_HOST(return runtime::this_thread.runs_kernel;)
  }
  return true;
}

} // namespace falx
