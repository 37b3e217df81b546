// What the plugin makes of a `__global__` function: an nd_range kernel, and host code that submits it.
#pragma once

#include <falx/cuda/names/library.hpp>

namespace falx::primitive {

// The plugin replaces each call of these by a constant. A template could not take a kernel whose parameters
// have types of an unnamed namespace.

/// The code that a `__global__` function has for the device.
void *body_of(void *kernel) noexcept;
/// The size of the `__shared__` variables that this code uses.
std::size_t shared_bytes_of(void *kernel) noexcept;

} // namespace falx::primitive

namespace falx::cu {

/// Whether a call passes an object of this type as the address of a copy, which the caller destroys.
template <class T>
inline constexpr bool is_passed_by_address =
    !std::is_trivially_destructible_v<T> ||
    (std::is_copy_constructible_v<T> && !std::is_trivially_copy_constructible_v<T>) ||
    (std::is_move_constructible_v<T> && !std::is_trivially_move_constructible_v<T>);

/// A kernel's argument. CUDA copies its bytes, and runs neither a constructor nor a destructor on the device.
template <class T, bool = is_passed_by_address<T>> struct argument {
  using parameter = T;
  FALX_INLINE explicit argument(const T &given) : value(given) {}
  FALX_INLINE T &get() { return value; }

  T value;
};
template <class T> struct argument<T, true> {
  using parameter = T &;
  FALX_INLINE explicit argument(const T &given) {
    __builtin_memcpy(bytes, static_cast<const void *>(__builtin_addressof(given)), sizeof(T));
  }
  FALX_INLINE T &get() { return *reinterpret_cast<T *>(bytes); }

  alignas(T) unsigned char bytes[sizeof(T)];
};
template <class T> struct argument<T &, false> {
  using parameter = T &;
  FALX_INLINE explicit argument(T &given) : address(__builtin_addressof(given)) {}
  FALX_INLINE T &get() { return *address; }

  T *address;
};

template <auto Kernel> struct kernel;

template <auto Kernel, class... Arguments> struct launcher {
  using function = void(typename Arguments::parameter...);

  static void submit(sycl::queue &target, dim3 grid, dim3 block, std::size_t shared_bytes,
                     Arguments... arguments) try {
    const sycl::range<3> groups(grid.z, grid.y, grid.x), local(block.z, block.y, block.x);
    target.submit([&](sycl::handler &cgh) {
      if (shared_bytes != 0)
        detail::reserve_scratch(cgh, shared_bytes + shared_padding);
      cgh.parallel_for<kernel<Kernel>>(sycl::nd_range<3>(groups * local, local),
                                       [arguments...](sycl::nd_item<3>) [[sycl::reqd_sub_group_size(32)]] {
                                         reinterpret_cast<function *>(
                                             primitive::body_of(reinterpret_cast<void *>(Kernel)))(
                                             Arguments(arguments).get()...);
                                       });
    });
  } catch (const sycl::exception &error) {
    report_launch(error);
  }

  [[gnu::noinline]] static void capture(launch_config config, Arguments... arguments) {
    void *addresses[] = {&arguments..., nullptr};
    capture_launch(record.address, config, addresses);
  }

  FALX_INLINE static void launch(Arguments... arguments) {
    static_cast<void>(is_added);
    if (!current_launch)
      refuse_plain_call();
    const launch_config config = *current_launch;
    if (sycl::queue *target = queue_for_launch(launch_config(config)))
      submit(*target, config.grid, config.block, config.shared_bytes, arguments...);
    else
      capture(config, arguments...);
  }

  static void call(const void *address, [[maybe_unused]] void **arguments) {
    std::tuple<Arguments &...> given{*static_cast<Arguments *>(*arguments++)...};
    std::apply(
        [&](auto &...each) { reinterpret_cast<function *>(const_cast<void *>(address))(each.get()...); },
        given);
  }

  static std::size_t shared_bytes() { return primitive::shared_bytes_of(reinterpret_cast<void *>(Kernel)); }

  static constexpr std::size_t argument_bytes[] = {sizeof(Arguments)..., 0};
  static inline const kernel_record record = {reinterpret_cast<const void *>(Kernel),
                                              call,
                                              sycl::get_kernel_id<kernel<Kernel>>,
                                              shared_bytes,
                                              argument_bytes,
                                              FALX_CUDA_SOURCE};
  static inline const bool is_added = add_kernel(record);
};

template <auto Kernel, class... Parameters, class... Values>
FALX_INLINE void launch_as(void (* /*signature*/)(Parameters...), Values &...values) {
  launcher<Kernel, argument<Parameters>...>::launch(
      argument<Parameters>(const_cast<Parameters &>(values))...);
}

/// The first thing that each `__global__` function calls.
template <auto Kernel, class... Values> FALX_INLINE bool launches(Values &...values) {
  cu::launch_as<Kernel>(Kernel, values...);
  return true;
}

} // namespace falx::cu
