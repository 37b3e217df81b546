// The interface through which a command group function states its requirements and its action.
//
// The handler is inline and its address never reaches the runtime, so the optimiser can follow the running
// total of local memory and make each local accessor's offset a constant. Members that take accessors,
// bundles or specialization constants are defined with those classes.
#pragma once

#include <falx/abi/runtime/bundles.hpp>
#include <falx/abi/runtime/command_group.hpp>
#include <falx/abi/runtime/graphs.hpp>
#include <falx/abi/runtime/kernels.hpp>
#include <falx/abi/runtime/spirv.hpp>
#include <falx/api/basics/exception.hpp>
#include <falx/api/commands/event.hpp>
#include <falx/api/commands/graph_fwd.hpp>
#include <falx/api/commands/image_copies.hpp>
#include <falx/api/commands/interop_handle.hpp>
#include <falx/device/basics/access.hpp>
#include <falx/device/basics/accessor_fwd.hpp>
#include <falx/device/index/nd_range.hpp>

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace sycl {

class handler;
class kernel;
template <bundle_state State> class kernel_bundle;

namespace ext::oneapi::experimental {
template <class T, class Properties> class device_global;
template <class List> class properties;
struct properties_tag {};
} // namespace ext::oneapi::experimental

} // namespace sycl

namespace falx::detail {

/// The name of a kernel that was given none.
class unnamed_kernel;

/// Stands for the offset of a range kernel that has none.
struct no_offset {};

struct handler_state {
  runtime::command_group *group;
  std::uint32_t local_bytes;
};

// Defined in launch/. `rest` is perhaps a list of properties, any reductions, and then the kernel.
inline namespace FALX_FLOW {
template <class Name, class... Rest>
FALX_INLINE void launch_single_task(sycl::handler &cgh, const Rest &...rest);
template <class Name, int Dimensions, class Offset, class... Rest>
FALX_INLINE void launch_range(sycl::handler &cgh, sycl::range<Dimensions> extent, Offset offset,
                              Rest &&...rest);
template <class Name, int Dimensions, class... Rest>
FALX_INLINE void launch_nd_range(sycl::handler &cgh, sycl::nd_range<Dimensions> extent, Rest &&...rest);
template <class Name, int Dimensions, class... Rest>
FALX_INLINE void launch_hierarchical(sycl::handler &cgh, sycl::range<Dimensions> groups,
                                     const sycl::range<Dimensions> *local, const Rest &...rest);
} // namespace FALX_FLOW

template <class T, class... Rest> inline constexpr bool starts_with = false;
template <class T, class First, class... Rest>
inline constexpr bool starts_with<T, First, Rest...> = std::is_same_v<T, std::decay_t<First>>;

template <class Task> class host_closure final : public runtime::host_function {
public:
  template <class T> host_closure(std::in_place_t, T &&task) : task_(std::forward<T>(task)) {
    static const runtime::unload_guard guard;
  }

  void run([[maybe_unused]] runtime::command &running) override {
    if constexpr (std::is_invocable_v<Task &>) {
      task_();
    } else {
      const auto interop = access::make<sycl::interop_handle>(&running);
      task_(interop);
    }
  }

private:
  Task task_;
};

/// The size of `count` elements, which must not overflow.
inline std::size_t bytes_of(std::size_t count, std::size_t element_bytes) {
  if (element_bytes != 0 && count > SIZE_MAX / element_bytes)
    runtime::fail(sycl::errc::invalid, "%zu elements of %zu bytes overflow size_t", count, element_bytes);
  return count * element_bytes;
}

} // namespace falx::detail

namespace sycl {

class handler : public falx::detail::image_copies<handler, void, falx::detail::no_events> {
  template <class List> using properties = ext::oneapi::experimental::properties<List>;
  template <class T, class Properties> using global = ext::oneapi::experimental::device_global<T, Properties>;

public:
  handler() = delete;
  handler(const handler &) = delete;
  handler(handler &&) = delete;
  handler &operator=(const handler &) = delete;
  handler &operator=(handler &&) = delete;
  ~handler() = default;

  template <class DataT, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
  void require(accessor<DataT, Dimensions, Mode, Target, Placeholder> acc);

  void depends_on(const event &dep_event) {
    falx::runtime::depend_on(*state_.group, *falx::detail::access::state(dep_event));
  }
  void depends_on(const std::vector<event> &dep_events) {
    for (const event &dep_event : dep_events)
      depends_on(dep_event);
  }

  // Kernels.

  template <class Name = falx::detail::unnamed_kernel, class Kernel>
  FALX_PER_FLOW void single_task(const Kernel &function) {
    falx::detail::launch_single_task<Name>(*this, function);
  }

  // One overload for each dimension, so that a number or a braced list converts to the range.
  template <class Name = falx::detail::unnamed_kernel, class... Rest>
  FALX_PER_FLOW void parallel_for(range<1> num_work_items, Rest &&...rest) {
    over_range<Name>(num_work_items, std::forward<Rest>(rest)...);
  }
  template <class Name = falx::detail::unnamed_kernel, class... Rest>
  FALX_PER_FLOW void parallel_for(range<2> num_work_items, Rest &&...rest) {
    over_range<Name>(num_work_items, std::forward<Rest>(rest)...);
  }
  template <class Name = falx::detail::unnamed_kernel, class... Rest>
  FALX_PER_FLOW void parallel_for(range<3> num_work_items, Rest &&...rest) {
    over_range<Name>(num_work_items, std::forward<Rest>(rest)...);
  }

  template <class Name = falx::detail::unnamed_kernel, int Dimensions, class... Rest>
  FALX_PER_FLOW void parallel_for(nd_range<Dimensions> execution_range, Rest &&...rest) {
    if constexpr (falx::detail::starts_with<kernel, Rest...>)
      launch_object(execution_range, rest...);
    else
      falx::detail::launch_nd_range<Name>(*this, execution_range, std::forward<Rest>(rest)...);
  }

  template <class Name = falx::detail::unnamed_kernel, class Kernel, int Dimensions>
  FALX_PER_FLOW void parallel_for_work_group(range<Dimensions> num_work_groups, const Kernel &function) {
    falx::detail::launch_hierarchical<Name>(*this, num_work_groups,
                                            static_cast<const range<Dimensions> *>(nullptr), function);
  }
  template <class Name = falx::detail::unnamed_kernel, class Kernel, int Dimensions>
  FALX_PER_FLOW void parallel_for_work_group(range<Dimensions> num_work_groups,
                                             range<Dimensions> work_group_size, const Kernel &function) {
    falx::detail::launch_hierarchical<Name>(*this, num_work_groups, &work_group_size, function);
  }

  // The same with kernel properties. `parallel_for` finds those among the rest of its arguments.
  template <class Name = falx::detail::unnamed_kernel, class Kernel, class List>
  FALX_PER_FLOW void single_task(properties<List> list, const Kernel &function) {
    falx::detail::launch_single_task<Name>(*this, list, function);
  }
  template <class Name = falx::detail::unnamed_kernel, class Kernel, int Dimensions, class List>
  FALX_PER_FLOW void parallel_for_work_group(range<Dimensions> num_work_groups, properties<List> list,
                                             const Kernel &function) {
    falx::detail::launch_hierarchical<Name>(*this, num_work_groups,
                                            static_cast<const range<Dimensions> *>(nullptr), list, function);
  }
  template <class Name = falx::detail::unnamed_kernel, class Kernel, int Dimensions, class List>
  FALX_PER_FLOW void parallel_for_work_group(range<Dimensions> num_work_groups,
                                             range<Dimensions> work_group_size, properties<List> list,
                                             const Kernel &function) {
    falx::detail::launch_hierarchical<Name>(*this, num_work_groups, &work_group_size, list, function);
  }

  /// Scoped parallelism, defined in ext/scoped/. `rest` is any reductions and then the kernel.
  template <class Name = falx::detail::unnamed_kernel, int Dimensions, class... Rest>
  FALX_PER_FLOW void parallel(range<Dimensions> num_work_groups, range<Dimensions> work_group_size,
                              Rest &&...rest);

  // Only kernels that were imported from OpenCL or Level Zero are launched as objects.
  void single_task(const kernel &kernel_object);
  /// In a graph's node, ordinary arguments may stand between dynamic ones. The kernel has captured them.
  template <class T> void set_arg(int index, T &&arg) {
    if (!falx::runtime::is_node_group(*state_.group))
      pass(index, std::as_const(arg));
  }
  template <class... Ts> void set_args(Ts &&...args) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, args), ...);
  }

  template <class T> void host_task(T &&task) {
    falx::runtime::host_task(*state_.group, bound(std::forward<T>(task)));
  }

  // USM.

  void memcpy(void *dest, const void *src, std::size_t num_bytes) {
    falx::runtime::copy(*state_.group, {dest, num_bytes}, {const_cast<void *>(src), num_bytes});
  }
  template <class T> void copy(const T *src, T *dest, std::size_t count) {
    this->memcpy(dest, src, falx::detail::bytes_of(count, sizeof(T)));
  }
  void memset(void *ptr, int value, std::size_t num_bytes) {
    fill(ptr, static_cast<unsigned char>(value), num_bytes);
    falx::runtime::name_action(*state_.group, falx::runtime::node_type::memset);
  }
  template <class T> void fill(void *ptr, const T &pattern, std::size_t count) {
    falx::runtime::fill(*state_.group, {ptr, falx::detail::bytes_of(count, sizeof(T))},
                        std::addressof(pattern), sizeof(T));
  }
  void prefetch(const void *ptr, std::size_t num_bytes) {
    falx::runtime::prefetch(*state_.group, ptr, num_bytes);
    falx::runtime::name_action(*state_.group, falx::runtime::node_type::prefetch);
  }
  /// Advice is a hint, and no backend defines any.
  void mem_advise(const void * /*ptr*/, std::size_t /*num_bytes*/, int /*advice*/) {
    falx::runtime::do_nothing(*state_.group);
    falx::runtime::name_action(*state_.group, falx::runtime::node_type::memadvise);
  }

  // Buffers.

  template <class SrcT, int SrcDim, access_mode SrcMode, target SrcTgt, access::placeholder Placeholder,
            class DestT>
  void copy(accessor<SrcT, SrcDim, SrcMode, SrcTgt, Placeholder> src, std::shared_ptr<DestT> dest);

  template <class SrcT, class DestT, int DestDim, access_mode DestMode, target DestTgt,
            access::placeholder Placeholder>
  void copy(std::shared_ptr<SrcT> src, accessor<DestT, DestDim, DestMode, DestTgt, Placeholder> dest);

  template <class SrcT, int SrcDim, access_mode SrcMode, target SrcTgt, access::placeholder Placeholder,
            class DestT>
  void copy(accessor<SrcT, SrcDim, SrcMode, SrcTgt, Placeholder> src, DestT *dest);

  template <class SrcT, class DestT, int DestDim, access_mode DestMode, target DestTgt,
            access::placeholder Placeholder>
  void copy(const SrcT *src, accessor<DestT, DestDim, DestMode, DestTgt, Placeholder> dest);

  template <class SrcT, int SrcDim, access_mode SrcMode, target SrcTgt, access::placeholder SrcPlaceholder,
            class DestT, int DestDim, access_mode DestMode, target DestTgt,
            access::placeholder DestPlaceholder>
  void copy(accessor<SrcT, SrcDim, SrcMode, SrcTgt, SrcPlaceholder> src,
            accessor<DestT, DestDim, DestMode, DestTgt, DestPlaceholder> dest);

  template <class T, int Dim, access_mode Mode, target Tgt, access::placeholder Placeholder>
  void update_host(accessor<T, Dim, Mode, Tgt, Placeholder> acc);

  template <class T, int Dim, access_mode Mode, target Tgt, access::placeholder Placeholder>
  void fill(accessor<T, Dim, Mode, Tgt, Placeholder> dest, const T &src);

  // Kernel bundles.

  inline void use_kernel_bundle(const kernel_bundle<bundle_state::executable> &exec_bundle);

  template <auto &SpecName>
  void set_specialization_constant(typename std::remove_reference_t<decltype(SpecName)>::value_type value);

  template <auto &SpecName>
  typename std::remove_reference_t<decltype(SpecName)>::value_type get_specialization_constant();

  // Extensions that are members.

  void ext_oneapi_barrier() { falx::runtime::barrier(*state_.group, true); }
  void ext_oneapi_barrier(const std::vector<event> &wait_list) {
    depends_on(wait_list);
    falx::runtime::barrier(*state_.group, false);
  }

  // Defined in ext/oneapi/graph/.
  inline void ext_oneapi_graph(const falx::detail::executable_graph &graph);
  template <class T> void set_arg(int index, ext::oneapi::experimental::dynamic_parameter<T> &parameter);
  template <class Accessor>
  void require(const ext::oneapi::experimental::dynamic_parameter<Accessor> &parameter);

  template <class T> void ext_codeplay_enqueue_native_command(T &&enqueue) {
    falx::runtime::native_command(*state_.group, bound(std::forward<T>(enqueue)));
  }

  template <class T, class P>
  void memcpy(global<T, P> &dest, const void *src, std::size_t num_bytes = sizeof(T),
              std::size_t offset = 0) {
    this->memcpy(address_of(dest, num_bytes, offset), src, num_bytes);
  }
  template <class T, class P>
  void memcpy(void *dest, const global<T, P> &src, std::size_t num_bytes = sizeof(T),
              std::size_t offset = 0) {
    this->memcpy(dest, address_of(src, num_bytes, offset), num_bytes);
  }
  template <class T, class P, class Element = std::remove_cv_t<std::remove_all_extents_t<T>>>
  void copy(const std::remove_all_extents_t<T> *src, global<T, P> &dest,
            std::size_t count = sizeof(T) / sizeof(Element), std::size_t start = 0) {
    this->memcpy(dest, src, falx::detail::bytes_of(count, sizeof(Element)),
                 falx::detail::bytes_of(start, sizeof(Element)));
  }
  template <class T, class P, class Element = std::remove_cv_t<std::remove_all_extents_t<T>>>
  void copy(const global<T, P> &src, std::remove_cv_t<std::remove_all_extents_t<T>> *dest,
            std::size_t count = sizeof(T) / sizeof(Element), std::size_t start = 0) {
    this->memcpy(dest, src, falx::detail::bytes_of(count, sizeof(Element)),
                 falx::detail::bytes_of(start, sizeof(Element)));
  }

private:
  friend struct falx::detail::access;

  explicit handler(falx::runtime::command_group *group) noexcept : state_{group, 0} {}

  template <class Name, int Dimensions, class... Rest>
  FALX_PER_FLOW void over_range([[maybe_unused]] range<Dimensions> extent, [[maybe_unused]] Rest &&...rest) {
    if constexpr (falx::detail::starts_with<kernel, Rest...>)
      launch_object(nd_range<Dimensions>(extent, extent * 0), rest...);
    else if constexpr (falx::detail::starts_with<id<Dimensions>, Rest...>)
      falx::detail::launch_range<Name>(*this, extent, std::forward<Rest>(rest)...);
    else
      falx::detail::launch_range<Name>(*this, extent, falx::detail::no_offset{}, std::forward<Rest>(rest)...);
  }

  template <class T> falx::runtime::host_function *bound(T &&function) {
    const falx::runtime::binding_scope scope(*state_.group, falx::runtime::binding::host_task);
    return new falx::detail::host_closure<std::decay_t<T>>(std::in_place, std::forward<T>(function));
  }

  template <class T, class P>
  void *address_of(const global<T, P> &object, std::size_t bytes, std::size_t offset) {
    return falx::runtime::global_address(*state_.group, std::addressof(object), sizeof object, offset, bytes);
  }

  // Those of kernel objects are in bundle/kernel.hpp.
  void launch_object(const falx::runtime::imported_shape &shape, const kernel &object);
  template <int Dimensions> void launch_object(const nd_range<Dimensions> &extent, const kernel &object);
  template <class T> void pass(int index, const T &arg);

  falx::detail::handler_state state_;
};

} // namespace sycl

namespace falx::detail {

inline runtime::command_group &group_of(sycl::handler &cgh) noexcept { return *access::state(cgh).group; }

/// Reserves local memory for the group's kernel, and returns its offset from `primitive::local_base()`.
inline std::uint32_t reserve_local(sycl::handler &cgh, std::size_t bytes, std::size_t alignment) {
  std::uint32_t &total = access::state(cgh).local_bytes;
  const std::size_t offset = (total + alignment - 1) / alignment * alignment;
  if (bytes > UINT32_MAX || offset + bytes > UINT32_MAX)
    runtime::fail(sycl::errc::memory_allocation, "no device has %zu bytes of local memory", bytes);
  total = static_cast<std::uint32_t>(offset + bytes);
  return static_cast<std::uint32_t>(offset);
}

} // namespace falx::detail
