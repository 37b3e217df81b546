// sycl_khr_work_item_queries: the calling item's place, without passing it down from the kernel.
#pragma once

#include <falx/api/launch/shape.hpp>
#include <falx/device/groups/nd_item.hpp>

namespace falx::detail {

/// Initialised before `main` in a program that asks for group ids.
template <int Dimensions> inline const bool group_ids_exposed = runtime::expose_group_ids();
#ifdef FALX_FLOW_NVCC
template <int Dimensions> inline const bool nd_item_asked_for = (asks_for_nd_item = true);
#endif

} // namespace falx::detail

namespace sycl::khr {

template <int Dimensions> FALX_HD group<Dimensions> this_group() {
  FALX_ON_HOST(static_cast<void>(&falx::detail::group_ids_exposed<Dimensions>);)
  return falx::detail::this_group<Dimensions>();
}

template <int Dimensions> FALX_HD nd_item<Dimensions> this_nd_item() {
#ifdef FALX_FLOW_NVCC
  FALX_ON_HOST(static_cast<void>(&falx::detail::nd_item_asked_for<Dimensions>);)
#endif
  using falx::primitive::global_offset;
  return falx::detail::access::make<nd_item<Dimensions>>(
      khr::this_group<Dimensions>(),
      falx::detail::from_axes<id<Dimensions>>(global_offset(0), global_offset(1), global_offset(2)));
}

FALX_HD inline sycl::sub_group this_sub_group() { return falx::detail::this_sub_group(); }

} // namespace sycl::khr
