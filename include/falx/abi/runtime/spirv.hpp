// What the backends that take SPIR-V have in common.
#pragma once

#include <falx/abi/runtime/bundles.hpp>
#include <falx/abi/runtime/storage.hpp>

namespace falx::runtime {

/// Says that the program has SPIR-V, so that it looks for the devices which take that.
FALX_EXPORT void expect_spirv() noexcept;

#ifdef FALX_TARGET_SPIRV
/// It comes before any global queue.
[[gnu::constructor(101)]] static void announce_spirv() { expect_spirv(); }
#endif

// Launching a kernel that was imported.

enum class argument_kind : int { value, pointer, local_memory };

/// The bytes of a value or a pointer are copied. Local memory has only a size.
FALX_EXPORT void set_argument(command_group &group, int index, argument_kind kind, const void *start,
                              std::size_t bytes);
FALX_EXPORT void set_argument(command_group &group, int index, const requirement &need);

/// By axis. A `local` of zeros leaves the work-groups to the driver.
struct imported_shape {
  unsigned dimensions;
  std::size_t offset[abi::axes], global[abi::axes], local[abi::axes];
};

/// An action. It throws if the kernel is one of the program's own.
FALX_EXPORT void launch_imported(command_group &group, bundle &kernels, abi::kernel_descriptor &kernel,
                                 const imported_shape &shape);

} // namespace falx::runtime
