// Kernel bundles. Every kernel is compiled ahead of time, as an image of its own. So a bundle is a list of
// kernels and the values of specialization constants, and its state only decides what may be done with it.
#pragma once

#include <falx/abi/kernel.hpp>
#include <falx/abi/runtime/shared.hpp>
#include <falx/abi/runtime/specialization.hpp>

namespace sycl {

enum class bundle_state : int { input, object, executable };

} // namespace sycl

namespace falx::runtime {

using kernel_view = view<abi::kernel_descriptor *>;

/// Only the values ever change. The library owns what the members point to.
struct bundle : shared {
  handle<context_state> context;
  view<device_state *> devices;
  kernel_view kernels;
  specialization_values *values = nullptr;
};

// In both, null `kernels` stand for all that one of the devices can run.
FALX_EXPORT handle<bundle> select_kernels(sycl::bundle_state state, context_state &context,
                                          view<device_state *> devices, const kernel_view *kernels);
FALX_EXPORT bool can_select_kernels(sycl::bundle_state state, context_state &context,
                                    view<device_state *> devices, const kernel_view *kernels);

FALX_EXPORT handle<bundle> join_bundles(view<handle<bundle>> bundles);
/// Compiles, links or builds. Null `devices` stand for those that all the bundles have.
FALX_EXPORT handle<bundle> translate_bundles(view<handle<bundle>> bundles,
                                             const view<device_state *> *devices);

/// With a device, also whether that can run the kernel.
FALX_EXPORT bool has_kernel(const bundle &among, const void *name_key,
                            device_state *device = nullptr) noexcept;
/// Compares contexts, and devices and kernels as sets.
FALX_EXPORT bool same_bundle(const bundle &one, const bundle &other) noexcept;

/// The group takes its kernel and its specialization constants from the bundle.
FALX_EXPORT void use_bundle(command_group &group, bundle &chosen);

} // namespace falx::runtime
