// NVIDIA's GPUs, through the CUDA driver.
#pragma once

#include "core/devices/backend.hpp"

namespace falx::runtime::cuda {

discovery discover();

/// If one of NVIDIA's profilers has started the program, gives it a range for each command on any device.
void attach_profiler();

} // namespace falx::runtime::cuda
