// The query of sycl_ext_oneapi_device_architecture, for the devices that Falx has. The rest of that extension
// is missing, and so its feature macro is not defined.
#pragma once

#include <falx/api/devices/device.hpp>

namespace sycl::ext::oneapi::experimental {

enum class architecture : std::uint64_t {
  unknown,
  x86_64,
  nvidia_gpu_sm_70 = 70,
  nvidia_gpu_sm_72 = 72,
  nvidia_gpu_sm_75 = 75,
  nvidia_gpu_sm_80 = 80,
  nvidia_gpu_sm_86 = 86,
  nvidia_gpu_sm_87 = 87,
  nvidia_gpu_sm_89 = 89,
  nvidia_gpu_sm_90 = 90,
  nvidia_gpu_sm_100 = 100,
  nvidia_gpu_sm_120 = 120,
};

namespace info::device {
FALX_DESCRIPTOR(device, architecture, experimental::architecture)
} // namespace info::device

} // namespace sycl::ext::oneapi::experimental
