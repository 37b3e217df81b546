// How much a driver must set aside for kernels that recurse or allocate. Each throws if the user's setting is
// bad.
#pragma once

#include "core/devices/backend.hpp"

namespace falx::runtime::gpu {

/// Nothing if the driver's default will do.
std::optional<std::size_t> heap_bytes();

/// How much stack a thread may take by recursion.
std::uint32_t recursion_bytes();
/// All the stack of a thread of a kernel that recurses, whose entry takes `frame_bytes`.
std::size_t stack_bytes(const abi::kernel_descriptor &kernel, std::uint32_t frame_bytes);
[[noreturn]] void refuse_stack(const abi::kernel_descriptor &kernel, std::size_t bytes,
                               const std::string &reason);

} // namespace falx::runtime::gpu
