// The kernels that a program contains, and what a device allows them.
#pragma once

#include <falx/abi/kernel.hpp>
#include <falx/abi/runtime/handle.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace falx::runtime {

/// Lists a kernel for as long as its program or library is loaded. It starts no backend, so it may be
/// constructed before `main`.
class FALX_EXPORT kernel_registration {
public:
  explicit kernel_registration(abi::kernel_descriptor &kernel) noexcept;
  kernel_registration(const kernel_registration &) = delete;
  kernel_registration &operator=(const kernel_registration &) = delete;
  /// Waits for launches of the kernel, whose code may be about to be unmapped.
  ~kernel_registration();

private:
  friend struct kernel_list;
  abi::kernel_descriptor *kernel_;
  kernel_registration *previous_ = nullptr;
  kernel_registration *next_ = nullptr;
};

/// In the order of registration. Several may share a `name_key`.
FALX_EXPORT std::vector<abi::kernel_descriptor *> registered_kernels();

/// The kernel's name as its author wrote it, or the place of its lambda.
FALX_EXPORT std::string display_name(const abi::kernel_descriptor &kernel);

/// Whether the device has code for the kernel, and all that its attributes ask for.
FALX_EXPORT bool is_compatible(device_state &device, abi::kernel_descriptor &kernel);

struct kernel_limits {
  std::uint32_t max_group_size;
  std::uint32_t preferred_group_multiple;
  std::uint32_t sub_group_size;
  std::uint32_t max_local_bytes; ///< What is left for local accessors.
  std::uint32_t private_bytes;   ///< Of one work-item.
};

/// Loads the kernel if need be, and throws `errc::kernel_not_supported` if it is not compatible.
FALX_EXPORT const kernel_limits &limits_of(device_state &device, abi::kernel_descriptor &kernel);

/// How many work-groups of this size the whole device runs at once.
FALX_EXPORT std::uint32_t resident_groups(device_state &device, abi::kernel_descriptor &kernel,
                                          std::uint32_t group_size, std::uint32_t local_bytes);

/// What launch glue needs in order to choose a shape.
struct device_shape {
  bool is_cpu;
  std::uint32_t compute_units;
  std::uint32_t max_group_size;
  std::uint32_t local_memory_bytes;
};

FALX_EXPORT device_shape shape_of(const device_state &device) noexcept;

} // namespace falx::runtime
