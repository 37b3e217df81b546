// Programs and kernels, as an OpenCL driver builds them.
#pragma once

#include "backends/opencl/device/device.hpp"

namespace falx::runtime::opencl {

class opencl_function final : public spirv::function {
public:
  opencl_function(const opencl_device &device, owned<cl_kernel> kernel);

  const owned<cl_kernel> handle;
  std::uint64_t memory_epoch = 0; ///< For `context::open_memory_to`.
};

/// A failure is of the given kind, and has the compiler's log.
void build_program(cl_program program, const opencl_device &device, const std::string &doing,
                   sycl::errc kind);

} // namespace falx::runtime::opencl
