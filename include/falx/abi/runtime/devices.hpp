// Platforms, devices and contexts.
#pragma once

#include <falx/abi/aspects.hpp>
#include <falx/abi/runtime/errors.hpp>
#include <falx/abi/runtime/properties.hpp>

namespace sycl {

/// No platform has the last two. They are here because portable programs compare against them.
enum class backend : int {
  cpu,
  cuda,
  ext_oneapi_cuda = cuda,
  opencl,
  ext_oneapi_level_zero,
  ext_oneapi_hip,
};

} // namespace sycl

namespace sycl::info {

enum class device_type : int { cpu, gpu, accelerator, custom, automatic, host, all };
enum class partition_property : int {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain,
};
enum class partition_affinity_domain : int {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable,
};

} // namespace sycl::info

namespace falx::runtime {

/// Says that the program has code for AMD's GPUs of these architectures, so that it looks for them. With
/// none, it looks for all.
FALX_EXPORT void expect_amdgpu(view<std::uint32_t> architectures) noexcept;

#ifdef FALX_TARGET_HIP
/// It comes before any global queue.
[[gnu::constructor(101)]] static void announce_amdgpu() {
  const std::uint32_t architectures[] = {FALX_TARGET_HIP};
  expect_amdgpu({architectures, sizeof architectures / sizeof *architectures});
}
#endif

/// Those of GPUs first.
FALX_EXPORT list<platform_state *> all_platforms();
FALX_EXPORT sycl::backend backend_of(const platform_state &platform) noexcept;
FALX_EXPORT context_state &default_context(const platform_state &platform) noexcept;
/// Those of all platforms if `platform` is null.
FALX_EXPORT list<device_state *> find_devices(const platform_state *platform, sycl::info::device_type type);

FALX_EXPORT platform_state &platform_of(const device_state &device) noexcept;
FALX_EXPORT bool has_aspect(const device_state &device, sycl::aspect aspect) noexcept;
FALX_EXPORT bool has_extension(const device_state &device, const char *name) noexcept;

/// Whether `device` can be given access to the memory of `peer`, perhaps with atomic operations.
FALX_EXPORT bool can_reach_peer(device_state &device, device_state &peer, bool with_atomics);
/// Throws `errc::invalid` if it is so already.
FALX_EXPORT void set_peer_access(device_state &device, device_state &peer, bool enabled);

/// Divides a device. `counts` has one number for `partition_equally`, and none for an affinity domain.
FALX_EXPORT list<device_state *> make_sub_devices(device_state &device, sycl::info::partition_property how,
                                                  view<std::size_t> counts,
                                                  sycl::info::partition_affinity_domain domain);

/// The first device with the highest score. If all scores are negative it throws `errc::runtime`, and says
/// which devices there are and why there are no others.
FALX_EXPORT device_state &select_device(int (*score)(const void *selector, device_state &device),
                                        const void *selector);
/// Prefers a GPU. It is negative if the device lacks a required aspect or has a denied one.
FALX_EXPORT int default_score(const device_state &device, const abi::aspect_set &required = {},
                              const abi::aspect_set &denied = {}) noexcept;
FALX_EXPORT device_state &default_device();

/// `on_error` may be null.
FALX_EXPORT handle<context_state> open_context(view<device_state *> devices, handle<error_handler> on_error,
                                               const property_set &properties);
/// At least one.
FALX_EXPORT view<device_state *> devices_of(const context_state &context) noexcept;
FALX_EXPORT const property_set &properties_of(const context_state &context) noexcept;
/// The call is made when the last handle goes, which for a default context is never.
FALX_EXPORT void call_at_end_of(context_state &context, void (*function)(void *), void *argument);

} // namespace falx::runtime
