// What core and the backends may ask about a kernel.
#pragma once

#include <falx/abi/runtime/kernels.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace falx::runtime {

/// In the order of registration. Several may share a `name_key`.
std::vector<abi::kernel_descriptor *> registered_kernels();

/// The kernel's name as its author wrote it, or the place of its lambda.
std::string display_name(const abi::kernel_descriptor &kernel);

struct kernel_limits {
  std::uint32_t max_group_size;
  std::uint32_t preferred_group_multiple;
  std::uint32_t sub_group_size;
  std::uint32_t max_local_bytes; ///< What is left for local accessors.
  std::uint32_t private_bytes;   ///< Of one work-item.
};

/// Loads the kernel if need be, and throws `errc::kernel_not_supported` if it is not compatible.
const kernel_limits &limits_of(device_state &device, abi::kernel_descriptor &kernel);

/// How many work-groups of this size the whole device runs at once.
std::uint32_t resident_groups(device_state &device, abi::kernel_descriptor &kernel, std::uint32_t group_size,
                              std::uint32_t local_bytes);

} // namespace falx::runtime
