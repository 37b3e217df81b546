// Modules and kernels, as a Level Zero driver builds them.
#pragma once

#include "backends/level_zero/device/device.hpp"

namespace falx::runtime::level_zero {

using shared_module = std::shared_ptr<_ze_module_handle_t>;

struct driver_kernel {
  shared_module module; ///< It comes first, since it must go last.
  std::shared_ptr<_ze_kernel_handle_t> handle;
};

shared_module build_module(level_zero_device &device, std::span<const std::uint32_t> words,
                           const std::string &doing);
driver_kernel make_kernel(context &home, shared_module module, const char *name);
/// The pointers inside a closure are hidden from the driver, so it must be told that the kernel may use any
/// allocation.
void open_memory_to(ze_kernel_handle_t kernel);
ze_kernel_properties_t properties_of(ze_kernel_handle_t kernel);

class level_zero_function final : public spirv::function {
public:
  level_zero_function(const level_zero_device &device, driver_kernel built);

  const driver_kernel kernel;
};

} // namespace falx::runtime::level_zero
