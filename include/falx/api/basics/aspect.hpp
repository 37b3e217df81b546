// The aspects that are known when compiling, because every device has them or none does.
#pragma once

#include <falx/abi/aspects.hpp>

#include <type_traits>

namespace falx::detail {

inline constexpr abi::aspect_set universal_aspects(
    sycl::aspect::fp16, sycl::aspect::fp64, sycl::aspect::atomic64, sycl::aspect::image,
    sycl::aspect::queue_profiling, sycl::aspect::usm_device_allocations, sycl::aspect::usm_host_allocations,
    sycl::aspect::ext_oneapi_queue_profiling_tag, sycl::aspect::ext_oneapi_graph,
    sycl::aspect::ext_oneapi_limited_graph, sycl::aspect::ext_oneapi_async_memory_alloc,
    sycl::aspect::ext_intel_free_memory, sycl::aspect::ext_oneapi_fragment, sycl::aspect::ext_oneapi_chunk,
    sycl::aspect::ext_oneapi_ballot_group, sycl::aspect::ext_oneapi_fixed_size_group,
    sycl::aspect::ext_oneapi_opportunistic_group, sycl::aspect::ext_oneapi_tangle,
    sycl::aspect::ext_oneapi_tangle_group, sycl::aspect::ext_oneapi_bindless_images,
    sycl::aspect::ext_oneapi_bindless_images_shared_usm, sycl::aspect::ext_oneapi_bindless_images_1d_usm,
    sycl::aspect::ext_oneapi_bindless_images_2d_usm, sycl::aspect::ext_oneapi_bindless_images_sample_1d_usm,
    sycl::aspect::ext_oneapi_bindless_images_sample_2d_usm, sycl::aspect::ext_oneapi_bindless_images_gather,
    sycl::aspect::ext_oneapi_bindless_sampled_image_fetch_1d,
    sycl::aspect::ext_oneapi_bindless_sampled_image_fetch_1d_usm,
    sycl::aspect::ext_oneapi_bindless_sampled_image_fetch_2d,
    sycl::aspect::ext_oneapi_bindless_sampled_image_fetch_2d_usm,
    sycl::aspect::ext_oneapi_bindless_sampled_image_fetch_3d, sycl::aspect::ext_oneapi_image_array,
    sycl::aspect::ext_oneapi_unique_addressing_per_dim, sycl::aspect::ext_oneapi_mipmap,
    sycl::aspect::ext_oneapi_mipmap_level_reference, sycl::aspect::ext_oneapi_cubemap,
    sycl::aspect::ext_oneapi_cubemap_seamless_filtering);

/// Those of them that a device of the program's targets may lack all the same.
#ifdef FALX_TARGET_SPIRV
constexpr abi::aspect_set uncertain_aspects(sycl::aspect::fp16, sycl::aspect::fp64, sycl::aspect::atomic64,
                                            sycl::aspect::ext_intel_free_memory);
#else
constexpr abi::aspect_set uncertain_aspects;
#endif

inline constexpr abi::aspect_set absent_aspects(sycl::aspect::custom, sycl::aspect::ext_intel_legacy_image,
                                                sycl::aspect::ext_oneapi_external_memory_import,
                                                sycl::aspect::ext_oneapi_external_semaphore_import);

} // namespace falx::detail

namespace sycl {

template <aspect Aspect>
struct any_device_has : std::bool_constant<!falx::detail::absent_aspects.contains(Aspect)> {};
template <aspect Aspect>
struct all_devices_have : std::bool_constant<falx::detail::universal_aspects.contains(Aspect) &&
                                             !falx::detail::uncertain_aspects.contains(Aspect)> {};

template <aspect Aspect> inline constexpr bool any_device_has_v = any_device_has<Aspect>::value;
template <aspect Aspect> inline constexpr bool all_devices_have_v = all_devices_have<Aspect>::value;

} // namespace sycl
