// What a host task may ask about the native objects behind its command.
#pragma once

#include <falx/abi/runtime/command_group.hpp>
#include <falx/api/backend.hpp>
#include <falx/device/access.hpp>
#include <falx/device/accessor_fwd.hpp>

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
class FALX_EXPORT interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept;

  /// The address of the first byte of the accessor's buffer or sub-buffer on the queue's device.
  template <backend Backend, class DataT, int Dims, access_mode Mode, target Target,
            access::placeholder Placeholder>
  backend_return_t<Backend, buffer<DataT, Dims>>
  get_native_mem(const accessor<DataT, Dims, Mode, Target, Placeholder> &acc) const {
    static_assert(Target == target::device, "only an accessor of target::device has native memory");
    return falx::detail::from_handle<backend_return_t<Backend, buffer<DataT, Dims>>>(
        native_memory(Backend, requirement_of(acc)));
  }

  /// Work left on the stream is finished before the command counts as complete.
  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const {
    return falx::detail::from_handle<backend_return_t<Backend, queue>>(native_queue(Backend));
  }
  template <backend Backend> backend_return_t<Backend, device> get_native_device() const {
    return falx::detail::from_handle<backend_return_t<Backend, device>>(native_device(Backend));
  }
  template <backend Backend> backend_return_t<Backend, context> get_native_context() const {
    return falx::detail::from_handle<backend_return_t<Backend, context>>(native_context(Backend));
  }

private:
  friend struct falx::detail::access;
  explicit interop_handle(falx::runtime::command *running) noexcept : state_(running) {}

  void *native_memory(backend wanted, const falx::runtime::requirement &need) const;
  void *native_queue(backend wanted) const;
  void *native_device(backend wanted) const;
  void *native_context(backend wanted) const;

  falx::runtime::command *state_;
};

} // namespace sycl
