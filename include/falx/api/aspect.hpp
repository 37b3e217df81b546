// The optional features that a device may have.
#pragma once

#include <type_traits>

namespace sycl {

/// Compiled kernels store these numbers, so new ones go at the end.
enum class aspect : unsigned {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations,
  ext_oneapi_queue_profiling_tag,
};

} // namespace sycl

namespace falx::detail {

/// A set of aspects, in which bit n stands for the aspect of value n.
template <class... Aspects> constexpr unsigned aspect_set(Aspects... aspects) {
  return (0U | ... | (1U << static_cast<unsigned>(aspects)));
}

inline constexpr unsigned universal_aspects =
    aspect_set(sycl::aspect::fp16, sycl::aspect::fp64, sycl::aspect::atomic64, sycl::aspect::queue_profiling,
               sycl::aspect::usm_device_allocations, sycl::aspect::usm_host_allocations,
               sycl::aspect::ext_oneapi_queue_profiling_tag);

inline constexpr unsigned absent_aspects = aspect_set(sycl::aspect::custom, sycl::aspect::image);

} // namespace falx::detail

namespace sycl {

template <aspect Aspect>
struct any_device_has
    : std::bool_constant<(falx::detail::absent_aspects & falx::detail::aspect_set(Aspect)) == 0> {};
template <aspect Aspect>
struct all_devices_have
    : std::bool_constant<(falx::detail::universal_aspects & falx::detail::aspect_set(Aspect)) != 0> {};

template <aspect Aspect> inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect> inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

} // namespace sycl
