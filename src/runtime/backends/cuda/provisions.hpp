// What a context must have ready for kernels that stop, recurse or allocate. It must be current.
#pragma once

#include "backends/cuda/context.hpp"

#include <falx/abi/kernel.hpp>

namespace falx::runtime::cuda {

/// Before the kernel's image is loaded.
void provide_for(context &owner, const abi::compiled_kernel &kernel);

/// For a variant of a kernel that recurses, whose entry takes `frame_bytes` of stack.
void provide_stack(const abi::kernel_descriptor &kernel, std::uint32_t frame_bytes);

} // namespace falx::runtime::cuda
