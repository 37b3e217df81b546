// Interoperability with OpenCL, as the appendix of SYCL 2020 has it. Each `get_native` retains its result.
#pragma once

#include <falx/abi/runtime/opencl.hpp>
#include <falx/api/interop.hpp>

#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace falx::detail {

template <class Input, class Result = Input> struct opencl_types {
  using input = Input;
  using result = Result;

  template <class Object> FALX_PER_LIBRARY static Result get(const Object &object) {
    const auto native = runtime::opencl_object(state_of(object));
    if constexpr (std::is_pointer_v<Result>)
      return native;
    else
      return Result(native.begin(), native.end());
  }
};

template <sycl::bundle_state State>
FALX_PER_LIBRARY sycl::kernel_bundle<State>
import_bundle(runtime::view<_cl_program *> programs, runtime::view<_cl_kernel *> kernels,
              const sycl::context &context, const std::vector<sycl::device> &devices, sycl::errc failure) {
  if (State != sycl::bundle_state::executable)
    runtime::fail(sycl::errc::feature_not_supported,
                  "a cl_program can be imported only as an executable bundle");
  return access::make<sycl::kernel_bundle<State>>(
      runtime::over_opencl(programs, kernels, state_of(context), states_of(devices), failure));
}

template <> struct native_types<sycl::backend::opencl, sycl::platform> : opencl_types<_cl_platform_id *> {
  static sycl::platform make(input native) { return refer_to<sycl::platform>(runtime::over_opencl(native)); }
};

template <> struct native_types<sycl::backend::opencl, sycl::device> : opencl_types<_cl_device_id *> {};

template <> struct native_types<sycl::backend::opencl, sycl::context> : opencl_types<_cl_context *> {
  static sycl::context make(input native, const sycl::async_handler &on_error) {
    return access::make<sycl::context>(runtime::over_opencl(native, to_runtime(on_error)));
  }
};

template <> struct native_types<sycl::backend::opencl, sycl::queue> : opencl_types<_cl_command_queue *> {
  static result get_in(runtime::command &running) {
    return static_cast<result>(runtime::native_queue(sycl::backend::opencl, running));
  }
  static sycl::queue make(input native, const sycl::context &target, const sycl::async_handler &on_error) {
    return access::make<sycl::queue>(
        runtime::queue_over(sycl::backend::opencl, native, state_of(target), to_runtime(on_error)));
  }
};

template <> struct native_types<sycl::backend::opencl, sycl::event> : opencl_types<std::vector<_cl_event *>> {
  FALX_PER_LIBRARY static sycl::event make(const input &native, const sycl::context &target) {
    return access::make<sycl::event>(runtime::over_opencl({native.data(), native.size()}, state_of(target)));
  }
};

template <sycl::bundle_state State>
struct native_types<sycl::backend::opencl, sycl::kernel_bundle<State>>
    : opencl_types<_cl_program *, std::vector<_cl_program *>> {
  FALX_PER_LIBRARY static sycl::kernel_bundle<State> make(_cl_program *native, const sycl::context &target) {
    return import_bundle<State>({&native, 1}, {}, target, target.get_devices(), sycl::errc::invalid);
  }
};

template <> struct native_types<sycl::backend::opencl, sycl::kernel> : opencl_types<_cl_kernel *> {
  static _cl_kernel *get(const sycl::kernel &kernel) {
    return runtime::opencl_object(state_of(kernel.get_kernel_bundle()), state_of(access::state(kernel)));
  }
  template <sycl::bundle_state State = sycl::bundle_state::executable>
  FALX_PER_LIBRARY static sycl::kernel_bundle<State> make_bundle(input native, const sycl::context &target) {
    return import_bundle<State>({}, {&native, 1}, target, target.get_devices(), sycl::errc::invalid);
  }
};

template <class T, int Dimensions, class Allocator>
struct native_types<sycl::backend::opencl, sycl::buffer<T, Dimensions, Allocator>>
    : opencl_types<_cl_mem *, std::vector<_cl_mem *>> {
  template <class Buffer> FALX_PER_LIBRARY static std::vector<_cl_mem *> get(const Buffer & /*buffer*/) {
    runtime::fail(sycl::errc::feature_not_supported,
                  "a buffer has a cl_mem only inside a host task; ask interop_handle::get_native_mem there");
  }
  FALX_PER_LIBRARY static result get_in(runtime::command &running, const runtime::requirement &need) {
    return {runtime::opencl_object(running, need)};
  }
  static runtime::handle<runtime::storage> make(input native, const sycl::context &target,
                                                const sycl::event &available) {
    return runtime::over_opencl(native, sizeof(T), state_of(target), state_of(available));
  }
};

} // namespace falx::detail

namespace sycl::opencl {

template <bundle_state State>
FALX_PER_LIBRARY kernel_bundle<State> create_bundle(const context &target, const std::vector<device> &devices,
                                                    const std::vector<_cl_program *> &programs) {
  return falx::detail::import_bundle<State>({programs.data(), programs.size()}, {}, target, devices,
                                            errc::build);
}

template <bundle_state State = bundle_state::executable>
FALX_PER_LIBRARY kernel_bundle<State> create_bundle(const context &target, const std::vector<device> &devices,
                                                    const std::vector<_cl_kernel *> &kernels) {
  return falx::detail::import_bundle<State>({}, {kernels.data(), kernels.size()}, target, devices,
                                            errc::build);
}

inline bool has_extension(const platform &owner, const std::string &extension) {
  return falx::runtime::opencl_has_extension(falx::detail::state_of(owner), extension.c_str());
}

inline bool has_extension(const device &owner, const std::string &extension) {
  falx::runtime::opencl_object(falx::detail::state_of(owner));
  return falx::runtime::has_extension(falx::detail::state_of(owner), extension.c_str());
}

#define FALX_COUNTED(handle, type)                                                                           \
  inline std::uint32_t get_reference_count(handle *object) {                                                 \
    return falx::runtime::opencl_reference_count(falx::runtime::opencl_type::type, object);                  \
  }
FALX_COUNTED(_cl_device_id, device)
FALX_COUNTED(_cl_context, context)
FALX_COUNTED(_cl_command_queue, queue)
FALX_COUNTED(_cl_event, event)
FALX_COUNTED(_cl_mem, memory)
FALX_COUNTED(_cl_program, program)
FALX_COUNTED(_cl_kernel, kernel)
#undef FALX_COUNTED

/// Zero unless the driver is the cause.
inline std::int32_t get_error_code(const exception &error) {
  constexpr char opening[] = "(OpenCL error ";
  const char *found = std::strstr(error.what(), opening);
  return found ? static_cast<std::int32_t>(std::strtol(found + sizeof opening - 1, nullptr, 10)) : 0;
}

} // namespace sycl::opencl
