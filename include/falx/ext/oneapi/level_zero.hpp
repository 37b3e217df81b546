// sycl_ext_oneapi_backend_level_zero, in its version 4.
#pragma once

#include <falx/abi/runtime/level_zero.hpp>
#include <falx/api/interop.hpp>

#include <variant>
#include <vector>

namespace sycl::ext::oneapi::level_zero {

enum class ownership { transfer, keep };

} // namespace sycl::ext::oneapi::level_zero

namespace falx::detail {

inline constexpr sycl::backend level_zero = sycl::backend::ext_oneapi_level_zero;
using ze_ownership = sycl::ext::oneapi::level_zero::ownership;

template <class Input> bool is_transferred(const Input &native) {
  return native.Ownership == ze_ownership::transfer;
}

// NOLINTBEGIN(readability-identifier-naming): The extension names the members of the inputs.

template <class Handle> struct ze_input {
  Handle NativeHandle;
  ze_ownership Ownership = ze_ownership::transfer;
};

template <> struct native_types<level_zero, sycl::platform> : both_ways<_ze_driver_handle_t *> {
  static result get(const sycl::platform &object) { return runtime::level_zero_object(state_of(object)); }
  static sycl::platform make(input native) {
    return refer_to<sycl::platform>(runtime::over_level_zero(native));
  }
};

template <> struct native_types<level_zero, sycl::device> : both_ways<_ze_device_handle_t *> {
  static result get(const sycl::device &object) {
    return static_cast<result>(runtime::native_of(level_zero, state_of(object)));
  }
};

template <> struct native_types<level_zero, sycl::context> {
  using result = _ze_context_handle_t *;
  struct input {
    result NativeHandle;
    std::vector<sycl::device> DeviceList;
    ze_ownership Ownership = ze_ownership::transfer;
  };

  static result get(const sycl::context &object) {
    return static_cast<result>(runtime::native_of(level_zero, state_of(object)));
  }
  FALX_PER_LIBRARY static sycl::context make(const input &native, const sycl::async_handler &on_error) {
    return access::make<sycl::context>(runtime::over_level_zero(
        native.NativeHandle, states_of(native.DeviceList), is_transferred(native), to_runtime(on_error)));
  }
};

template <> struct native_types<level_zero, sycl::queue> {
  using result = std::variant<_ze_command_queue_handle_t *, _ze_command_list_handle_t *>;
  struct input {
    result NativeHandle;
    sycl::device Device;
    ze_ownership Ownership = ze_ownership::transfer;
    sycl::property_list Properties{};
  };

  FALX_PER_LIBRARY static result get(const sycl::queue &object) {
    return handle_in(runtime::native_of(level_zero, state_of(object)));
  }
  FALX_PER_LIBRARY static result get_in(runtime::command &running) {
    return handle_in(runtime::native_queue(level_zero, running));
  }
  FALX_PER_LIBRARY static sycl::queue make(const input &native, const sycl::context &target,
                                           const sycl::async_handler &on_error) {
    const auto *queue = std::get_if<0>(&native.NativeHandle);
    const runtime::level_zero_queue handles{queue ? *queue : nullptr,
                                            queue ? nullptr : std::get<1>(native.NativeHandle)};
    return access::make<sycl::queue>(
        runtime::over_level_zero(handles, state_of(native.Device), is_transferred(native),
                                 access::state(native.Properties), state_of(target), to_runtime(on_error)));
  }

private:
  FALX_PER_LIBRARY static result handle_in(void *native) {
    const auto &handles = *static_cast<const runtime::level_zero_queue *>(native);
    return handles.list ? result(handles.list) : result(handles.queue);
  }
};

template <> struct native_types<level_zero, sycl::event> {
  using result = _ze_event_handle_t *;
  using input = ze_input<result>;

  static result get(const sycl::event &object) { return runtime::level_zero_object(state_of(object)); }
  static sycl::event make(const input &native, const sycl::context &target) {
    return access::make<sycl::event>(
        runtime::over_level_zero(native.NativeHandle, is_transferred(native), state_of(target)));
  }
};

template <class T, int Dimensions, class Allocator>
struct native_types<level_zero, sycl::buffer<T, Dimensions, Allocator>> {
  using result = void *;
  using input = ze_input<result>;

  static result get_in(runtime::command &running, const runtime::requirement &need) {
    return runtime::native_memory(level_zero, running, need);
  }
  static runtime::handle<runtime::storage> make(const input &native, const sycl::context &target,
                                                const sycl::event &available) {
    return runtime::over_level_zero(native.NativeHandle, is_transferred(native), sizeof(T), state_of(target),
                                    state_of(available));
  }
};

template <sycl::bundle_state State> struct native_types<level_zero, sycl::kernel_bundle<State>> {
  using result = std::vector<_ze_module_handle_t *>;
  using input = ze_input<_ze_module_handle_t *>;

  FALX_PER_LIBRARY static result get(const sycl::kernel_bundle<State> &object) {
    const auto modules = runtime::level_zero_object(state_of(object));
    return {modules.begin(), modules.end()};
  }
  static sycl::kernel_bundle<State> make(const input &native, const sycl::context &target) {
    static_assert(State == sycl::bundle_state::executable,
                  "a module can be imported only as an executable bundle");
    return access::make<sycl::kernel_bundle<State>>(
        runtime::over_level_zero(native.NativeHandle, is_transferred(native), state_of(target)));
  }
};

template <> struct native_types<level_zero, sycl::kernel> {
  using bundle = sycl::kernel_bundle<sycl::bundle_state::executable>;
  using result = _ze_kernel_handle_t *;
  struct input {
    bundle KernelBundle;
    result NativeHandle;
    ze_ownership Ownership = ze_ownership::transfer;
  };

  static result get(const sycl::kernel &object) {
    return runtime::level_zero_object(state_of(object.get_kernel_bundle()), state_of(access::state(object)));
  }
  static bundle make_bundle(const input &native, const sycl::context &target) {
    return access::make<bundle>(runtime::over_level_zero(native.NativeHandle, is_transferred(native),
                                                         state_of(native.KernelBundle), state_of(target)));
  }
};

// NOLINTEND(readability-identifier-naming)

} // namespace falx::detail
