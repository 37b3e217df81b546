// What a host task may ask about the native objects behind its command.
#pragma once

#include <falx/abi/runtime/interop.hpp>
#include <falx/api/basics/backend.hpp>
#include <falx/device/basics/access.hpp>
#include <falx/device/basics/accessor_fwd.hpp>

#include <cstdint>
#include <type_traits>

namespace sycl {
class context;
class device;
class queue;
} // namespace sycl

namespace falx::detail {

/// Native handles are pointers or integers, and the runtime passes all of them as `void *`.
template <class Native> Native from_handle(void *handle) noexcept {
  if constexpr (std::is_pointer_v<Native>)
    return static_cast<Native>(handle);
  else
    return static_cast<Native>(reinterpret_cast<std::uintptr_t>(handle));
}

} // namespace falx::detail

namespace sycl {

/// Asking for a handle of another backend throws `errc::backend_mismatch`.
class interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept { return falx::runtime::backend_of(*state_); }

  /// The address of the first byte of the accessor's buffer or sub-buffer on the queue's device. For OpenCL
  /// it is a `cl_mem` over that memory, which is valid until the host task ends.
  template <backend Backend, class DataT, int Dims, access_mode Mode, target Target,
            access::placeholder Placeholder>
  backend_return_t<Backend, buffer<DataT, Dims>>
  get_native_mem(const accessor<DataT, Dims, Mode, Target, Placeholder> &acc) const {
    static_assert(Target == target::device, "only an accessor of target::device has native memory");
    if constexpr (falx::detail::converts_own_types<Backend>)
      return falx::detail::native_types<Backend, buffer<DataT, Dims>>::get_in(*state_, requirement_of(acc));
    else
      return falx::detail::from_handle<backend_return_t<Backend, buffer<DataT, Dims>>>(
          falx::runtime::native_memory(Backend, *state_, requirement_of(acc)));
  }

  /// Work left on the stream is finished before the command counts as complete.
  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const {
    if constexpr (falx::detail::converts_own_types<Backend>)
      return falx::detail::native_types<Backend, queue>::get_in(*state_);
    else
      return falx::detail::from_handle<backend_return_t<Backend, queue>>(
          falx::runtime::native_queue(Backend, *state_));
  }
  template <backend Backend> backend_return_t<Backend, device> get_native_device() const {
    return falx::detail::from_handle<backend_return_t<Backend, device>>(
        falx::runtime::native_device(Backend, *state_));
  }
  template <backend Backend> backend_return_t<Backend, context> get_native_context() const {
    return falx::detail::from_handle<backend_return_t<Backend, context>>(
        falx::runtime::native_context(Backend, *state_));
  }

  /// In a graph too, a native command is called at each run and enqueues its work on the stream.
  bool ext_codeplay_has_graph() const noexcept { return false; }

private:
  friend struct falx::detail::access;
  explicit interop_handle(falx::runtime::command *running) noexcept : state_(running) {}

  falx::runtime::command *state_;
};

} // namespace sycl
