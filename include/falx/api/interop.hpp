// From SYCL objects to a backend's native ones, and back. A native object stays its maker's to destroy.
// A backend that the object is not of throws `errc::backend_mismatch`.
#pragma once

#include <falx/api/interop_handle.hpp>
#include <falx/api/memory/buffer.hpp>
#include <falx/api/queue.hpp>

namespace falx::runtime {

FALX_EXPORT void *native_of(sycl::backend wanted, const sycl::device &device);
/// That of the first device.
FALX_EXPORT void *native_of(sycl::backend wanted, const sycl::context &context);
/// `queue::wait` covers what the user enqueues on it.
FALX_EXPORT void *native_of(sycl::backend wanted, const sycl::queue &queue);
/// Valid while the event lives. Blocks until the command is on a stream.
FALX_EXPORT void *native_of(sycl::backend wanted, const sycl::event &event);

FALX_EXPORT sycl::device device_over(sycl::backend kind, void *native);
FALX_EXPORT sycl::context context_over(sycl::backend kind, void *native, const sycl::async_handler &on_error);
/// The queue is in order, and its destruction waits, so that the stream may be destroyed next.
FALX_EXPORT sycl::queue queue_over(sycl::backend kind, void *native, const sycl::context &context,
                                   const sycl::async_handler &on_error);
/// Stands for what the native event last recorded, so that may be reused or destroyed at once.
FALX_EXPORT sycl::event event_over(sycl::backend kind, void *native, const sycl::context &context);
/// From `native` to the end of its allocation. The contents are back there when the buffer is destroyed.
FALX_EXPORT std::shared_ptr<storage> storage_over(sycl::backend kind, void *native, std::size_t element_bytes,
                                                  const sycl::context &context, const sycl::event &available);

} // namespace falx::runtime

namespace falx::detail {

template <class Native> void *to_handle(Native native) noexcept {
  if constexpr (std::is_pointer_v<Native>)
    return native;
  else
    return reinterpret_cast<void *>(static_cast<std::uintptr_t>(native));
}

} // namespace falx::detail

namespace sycl {

template <backend Backend, class T> backend_return_t<Backend, T> get_native(const T &object) {
  if constexpr (std::is_same_v<T, platform>) {
    backend_return_t<Backend, platform> natives;
    for (const device &dev : object.get_devices())
      natives.push_back(get_native<Backend>(dev));
    return natives;
  } else {
    return falx::detail::from_handle<backend_return_t<Backend, T>>(falx::runtime::native_of(Backend, object));
  }
}

template <backend Backend> device make_device(const backend_input_t<Backend, device> &native) {
  return falx::runtime::device_over(Backend, falx::detail::to_handle(native));
}

template <backend Backend> platform make_platform(const backend_input_t<Backend, platform> &natives) {
  if (natives.empty())
    falx::runtime::fail(errc::invalid, "make_platform needs at least one native device");
  return make_device<Backend>(natives.front()).get_platform();
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context> &native, const async_handler on_error = {}) {
  return falx::runtime::context_over(Backend, falx::detail::to_handle(native), on_error);
}

template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue> &native, const context &target,
                 const async_handler on_error = {}) {
  return falx::runtime::queue_over(Backend, falx::detail::to_handle(native), target, on_error);
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event> &native, const context &target) {
  return falx::runtime::event_over(Backend, falx::detail::to_handle(native), target);
}

template <backend Backend, class T, int Dimensions = 1,
          class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, AllocatorT>
make_buffer(const backend_input_t<Backend, buffer<T, Dimensions, AllocatorT>> &native, const context &target,
            event available = {}) {
  static_assert(Dimensions == 1,
                "native memory has no shape: make a buffer of one dimension, and reinterpret it");
  auto bytes =
      falx::runtime::storage_over(Backend, falx::detail::to_handle(native), sizeof(T), target, available);
  const range<1> extent(bytes->bytes / sizeof(T));
  return falx::detail::access::make<buffer<T, 1, AllocatorT>>(std::move(bytes), AllocatorT(), extent);
}

} // namespace sycl
