// Level Zero's objects behind SYCL's, and SYCL's over the user's, where that differs from
// runtime/interop.hpp. An object of another backend throws `errc::backend_mismatch`.
#pragma once

#include <falx/abi/runtime/bundles.hpp>
#include <falx/abi/runtime/interop.hpp>

// As in <level_zero/ze_api.h>, which need not be installed.
// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
struct _ze_driver_handle_t;
struct _ze_device_handle_t;
struct _ze_context_handle_t;
struct _ze_command_queue_handle_t;
struct _ze_command_list_handle_t;
struct _ze_event_handle_t;
struct _ze_module_handle_t;
struct _ze_kernel_handle_t;
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace falx::runtime {

/// One of the two is set. The native handle of a queue points to this.
struct level_zero_queue {
  _ze_command_queue_handle_t *queue;
  _ze_command_list_handle_t *list;
};

FALX_EXPORT _ze_driver_handle_t *level_zero_object(platform_state &platform);
FALX_EXPORT _ze_event_handle_t *level_zero_object(event_state &event);
FALX_EXPORT list<_ze_module_handle_t *> level_zero_object(bundle &kernels);
FALX_EXPORT _ze_kernel_handle_t *level_zero_object(bundle &kernels, abi::kernel_descriptor &kernel);

// An object that `is_transferred` is the library's to destroy.

FALX_EXPORT platform_state &over_level_zero(_ze_driver_handle_t *driver);
FALX_EXPORT handle<context_state> over_level_zero(_ze_context_handle_t *native, view<device_state *> devices,
                                                  bool is_transferred, handle<error_handler> on_error);
FALX_EXPORT handle<queue_state> over_level_zero(const level_zero_queue &native, device_state &device,
                                                bool is_transferred, const property_set &properties,
                                                context_state &context, handle<error_handler> on_error);
/// The caller gets one reference.
FALX_EXPORT event_state *over_level_zero(_ze_event_handle_t *native, bool is_transferred,
                                         context_state &context);
FALX_EXPORT handle<storage> over_level_zero(void *memory, bool is_transferred, std::size_t element_bytes,
                                            context_state &context, event_state &available);
/// An executable bundle of all the module's kernels.
FALX_EXPORT handle<bundle> over_level_zero(_ze_module_handle_t *native, bool is_transferred,
                                           context_state &context);
/// The same of one kernel, which is of the module of `source`.
FALX_EXPORT handle<bundle> over_level_zero(_ze_kernel_handle_t *native, bool is_transferred, bundle &source,
                                           context_state &context);

} // namespace falx::runtime
