// Native objects: those behind SYCL's, and SYCL's over the user's. Pointers and integers all pass as `void
// *`. A backend that the object is not of throws `errc::backend_mismatch`.
#pragma once

#include <falx/abi/runtime/devices.hpp>
#include <falx/abi/runtime/storage.hpp>

namespace falx::runtime {

FALX_EXPORT void *native_of(sycl::backend wanted, device_state &device);
/// That of the first device.
FALX_EXPORT void *native_of(sycl::backend wanted, context_state &context);
/// `queue::wait` covers what the user enqueues on it.
FALX_EXPORT void *native_of(sycl::backend wanted, queue_state &queue);
/// Valid while the event lives. Blocks until the command is on a stream.
FALX_EXPORT void *native_of(sycl::backend wanted, event_state &event);

FALX_EXPORT device_state &device_over(sycl::backend kind, void *native);
FALX_EXPORT handle<context_state> context_over(sycl::backend kind, void *native,
                                               handle<error_handler> on_error);
/// The queue is in order, and its destruction waits, so that the stream may be destroyed next.
FALX_EXPORT handle<queue_state> queue_over(sycl::backend kind, void *native, context_state &context,
                                           handle<error_handler> on_error);
/// Stands for what the native event last recorded, so that may be reused or destroyed at once. The caller
/// gets one reference.
FALX_EXPORT event_state *event_over(sycl::backend kind, void *native, context_state &context);
/// From `native` to the end of its allocation. The contents are back there when the buffer is destroyed.
FALX_EXPORT handle<storage> storage_over(sycl::backend kind, void *native, std::size_t element_bytes,
                                         context_state &context, event_state &available);

// What a running host task may ask about its command.

FALX_EXPORT sycl::backend backend_of(const command &running) noexcept;
FALX_EXPORT void *native_memory(sycl::backend wanted, command &running, const requirement &need);
FALX_EXPORT void *native_queue(sycl::backend wanted, command &running);
FALX_EXPORT void *native_device(sycl::backend wanted, command &running);
FALX_EXPORT void *native_context(sycl::backend wanted, command &running);

} // namespace falx::runtime
