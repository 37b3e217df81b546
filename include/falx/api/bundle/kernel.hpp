// A kernel in an executable bundle, and what can be asked about it.
#pragma once

#include <falx/abi/runtime/opencl.hpp>
#include <falx/api/bundle/kernel_bundle.hpp>
#include <falx/device/index/range.hpp>

#include <cstdint>
#include <string>

namespace falx::detail {

/// The size of a work-group in a query, in any number of dimensions.
struct group_items {
  group_items(std::size_t items) : count(items) {}
  template <int Dimensions> group_items(const sycl::range<Dimensions> &size) : count(size.size()) {}

  std::size_t count;
};

} // namespace falx::detail

namespace falx::detail {

enum class accessed { nothing, buffer, local };

template <class T> inline constexpr accessed memory_of = accessed::nothing;
template <class T, int D> inline constexpr accessed memory_of<sycl::local_accessor<T, D>> = accessed::local;
template <class T, int D, sycl::access_mode Mode, sycl::target Target, sycl::access::placeholder Placeholder>
inline constexpr accessed memory_of<sycl::accessor<T, D, Mode, Target, Placeholder>> =
    Target == sycl::target::local ? accessed::local : accessed::buffer;

} // namespace falx::detail

namespace sycl {

namespace info::kernel {

FALX_DESCRIPTOR(kernel, num_args, std::uint32_t)
FALX_DESCRIPTOR(kernel, attributes, std::string)

} // namespace info::kernel

namespace info::kernel_device_specific {

FALX_DESCRIPTOR(kernel_device, global_work_size, range<3>)
FALX_DESCRIPTOR(kernel_device, work_group_size, std::size_t)
FALX_DESCRIPTOR(kernel_device, compile_work_group_size, range<3>)
FALX_DESCRIPTOR(kernel_device, preferred_work_group_size_multiple, std::size_t)
FALX_DESCRIPTOR(kernel_device, private_mem_size, std::size_t)
FALX_DESCRIPTOR(kernel_device, max_num_sub_groups, std::uint32_t)
FALX_DESCRIPTOR(kernel_device, compile_num_sub_groups, std::uint32_t)
FALX_DESCRIPTOR(kernel_device, max_sub_group_size, std::uint32_t)
FALX_DESCRIPTOR(kernel_device, compile_sub_group_size, std::uint32_t)

} // namespace info::kernel_device_specific

class kernel {
public:
  kernel() = delete;

  backend get_backend() const noexcept { return bundle_.get_backend(); }
  context get_context() const { return bundle_.get_context(); }
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const { return bundle_; }

  template <class Param> FALX_PER_LIBRARY typename Param::return_type get_info() const {
    return falx::detail::ask<Param>(falx::detail::state_of(state_));
  }
  template <class Param> typename Param::return_type get_info(const device &dev) const {
    return falx::detail::ask<Param>(falx::detail::state_of(state_), falx::detail::state_of(dev));
  }
  template <class Param> FALX_PER_LIBRARY typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }

  // The descriptors of ext/oneapi/launch_queries.hpp.
  template <class Param, class Queue> typename Param::return_type ext_oneapi_get_info(const Queue &q) const {
    return Param::falx_answer(*this, q.get_device());
  }
  template <class Param, class Queue>
  typename Param::return_type ext_oneapi_get_info(const Queue &q, falx::detail::group_items size,
                                                  std::size_t local_bytes = 0) const {
    return Param::falx_answer(*this, q.get_device(), size.count, local_bytes);
  }

  friend bool operator==(const kernel &a, const kernel &b) {
    return a.state_ == b.state_ && a.bundle_ == b.bundle_;
  }
  friend bool operator!=(const kernel &a, const kernel &b) { return !(a == b); }

private:
  friend struct falx::detail::access;
  kernel(const kernel_bundle<bundle_state::executable> &bundle, const kernel_id &id)
      : bundle_(bundle), state_(id) {}

  kernel_bundle<bundle_state::executable> bundle_;
  kernel_id state_;
};

inline void handler::launch_object(const falx::runtime::imported_shape &shape, const kernel &object) {
  falx::runtime::launch_imported(*state_.group, falx::detail::state_of(object.get_kernel_bundle()),
                                 falx::detail::state_of(falx::detail::access::state(object)), shape);
}

inline void handler::single_task(const kernel &kernel_object) {
  launch_object({1, {}, {1, 1, 1}, {}}, kernel_object);
}

template <int Dimensions>
void handler::launch_object(const nd_range<Dimensions> &extent, const kernel &object) {
  falx::runtime::imported_shape shape{Dimensions, {}, {1, 1, 1}, {}};
  for (int axis = 0, dimension = Dimensions - 1; axis < Dimensions; ++axis, --dimension) {
    shape.offset[axis] = extent.get_offset()[dimension];
    shape.global[axis] = extent.get_global_range()[dimension];
    shape.local[axis] = extent.get_local_range()[dimension];
  }
  launch_object(shape, object);
}

template <class T> void handler::pass(int index, const T &arg) {
  using kind = falx::runtime::argument_kind;
  falx::runtime::command_group &group = *state_.group;
  if constexpr (falx::detail::memory_of<T> == falx::detail::accessed::buffer)
    falx::runtime::set_argument(group, index, requirement_of(arg));
  else if constexpr (falx::detail::memory_of<T> == falx::detail::accessed::local)
    falx::runtime::set_argument(group, index, kind::local_memory, nullptr, arg.byte_size());
  else if constexpr (std::is_pointer_v<T> && !std::is_same_v<T, _cl_mem *>)
    falx::runtime::set_argument(group, index, kind::pointer, arg, 0);
  else if constexpr (std::is_trivially_copyable_v<T>)
    falx::runtime::set_argument(group, index, kind::value, &arg, sizeof arg);
  else
    falx::runtime::fail(errc::kernel_argument,
                        "argument %d is no accessor of a buffer, pointer or plain value", index);
}

} // namespace sycl

template <> struct std::hash<sycl::kernel> {
  std::size_t operator()(const sycl::kernel &kernel) const noexcept {
    return hash<sycl::kernel_id>()(falx::detail::access::state(kernel));
  }
};
