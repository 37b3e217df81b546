// From SYCL objects to a backend's native ones, and back. Unless the backend says otherwise, a native object
// stays its maker's to destroy. A backend that the object is not of throws `errc::backend_mismatch`.
#pragma once

#include <falx/api/bundle/kernel.hpp>
#include <falx/api/commands/interop_handle.hpp>
#include <falx/api/commands/queue.hpp>
#include <falx/api/memory/buffer.hpp>

namespace falx::detail {

template <class Native> void *to_handle(Native native) noexcept {
  if constexpr (std::is_pointer_v<Native>)
    return native;
  else
    return reinterpret_cast<void *>(static_cast<std::uintptr_t>(native));
}

} // namespace falx::detail

namespace sycl {

template <backend Backend, class T>
FALX_PER_LIBRARY backend_return_t<Backend, T> get_native(const T &object) {
  if constexpr (falx::detail::converts_own_types<Backend>) {
    return falx::detail::native_types<Backend, T>::get(object);
  } else if constexpr (std::is_same_v<T, platform>) {
    backend_return_t<Backend, platform> natives;
    for (const device &dev : object.get_devices())
      natives.push_back(get_native<Backend>(dev));
    return natives;
  } else {
    return falx::detail::from_handle<backend_return_t<Backend, T>>(
        falx::runtime::native_of(Backend, falx::detail::state_of(object)));
  }
}

template <backend Backend> device make_device(const backend_input_t<Backend, device> &native) {
  return falx::detail::refer_to<device>(falx::runtime::device_over(Backend, falx::detail::to_handle(native)));
}

template <backend Backend>
FALX_PER_LIBRARY platform make_platform(const backend_input_t<Backend, platform> &natives) {
  if constexpr (falx::detail::converts_own_types<Backend>) {
    return falx::detail::native_types<Backend, platform>::make(natives);
  } else {
    if (natives.empty())
      falx::runtime::fail(errc::invalid, "make_platform needs at least one native device");
    return make_device<Backend>(natives.front()).get_platform();
  }
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context> &native, const async_handler on_error = {}) {
  if constexpr (falx::detail::converts_own_types<Backend>)
    return falx::detail::native_types<Backend, context>::make(native, on_error);
  else
    return falx::detail::access::make<context>(falx::runtime::context_over(
        Backend, falx::detail::to_handle(native), falx::detail::to_runtime(on_error)));
}

template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue> &native, const context &target,
                 const async_handler on_error = {}) {
  if constexpr (falx::detail::converts_own_types<Backend>)
    return falx::detail::native_types<Backend, queue>::make(native, target, on_error);
  else
    return falx::detail::access::make<queue>(
        falx::runtime::queue_over(Backend, falx::detail::to_handle(native), falx::detail::state_of(target),
                                  falx::detail::to_runtime(on_error)));
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event> &native, const context &target) {
  if constexpr (falx::detail::converts_own_types<Backend>)
    return falx::detail::native_types<Backend, event>::make(native, target);
  else
    return falx::detail::access::make<event>(
        falx::runtime::event_over(Backend, falx::detail::to_handle(native), falx::detail::state_of(target)));
}

template <backend Backend, class T, int Dimensions = 1,
          class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, AllocatorT>
make_buffer(const backend_input_t<Backend, buffer<T, Dimensions, AllocatorT>> &native, const context &target,
            event available = {}) {
  static_assert(Dimensions == 1,
                "native memory has no shape: make a buffer of one dimension, and reinterpret it");
  falx::runtime::handle<falx::runtime::storage> bytes;
  if constexpr (falx::detail::converts_own_types<Backend>)
    bytes = falx::detail::native_types<Backend, buffer<T, 1, AllocatorT>>::make(native, target, available);
  else
    bytes = falx::runtime::storage_over(Backend, falx::detail::to_handle(native), sizeof(T),
                                        falx::detail::state_of(target), falx::detail::state_of(available));
  const range<1> extent(bytes->bytes / sizeof(T));
  return falx::detail::access::make<buffer<T, 1, AllocatorT>>(std::move(bytes), AllocatorT(), extent);
}

template <backend Backend, bundle_state State>
FALX_PER_LIBRARY kernel_bundle<State>
make_kernel_bundle(const backend_input_t<Backend, kernel_bundle<State>> &native, const context &target) {
  return falx::detail::native_types<Backend, kernel_bundle<State>>::make(native, target);
}

template <backend Backend>
FALX_PER_LIBRARY kernel make_kernel(const backend_input_t<Backend, kernel> &native, const context &target) {
  const auto bundle = falx::detail::native_types<Backend, kernel>::make_bundle(native, target);
  return bundle.get_kernel(bundle.get_kernel_ids().front());
}

} // namespace sycl
