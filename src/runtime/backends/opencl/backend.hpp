// The devices of any OpenCL driver that takes SPIR-V.
#pragma once

#include "core/devices/backend.hpp"

namespace falx::runtime::opencl {

discovery discover();

} // namespace falx::runtime::opencl
