// sycl_khr_work_item_queries: the calling item's place, without passing it down from the kernel.
#pragma once

#include <falx/abi/runtime/launch_shape.hpp>
#include <falx/device/nd_item.hpp>

namespace falx::detail {

/// Initialised before `main` in a program that asks for group ids.
template <int Dimensions> inline const bool group_ids_exposed = runtime::expose_group_ids();

} // namespace falx::detail

namespace sycl::khr {

template <int Dimensions> FALX_HD group<Dimensions> this_group() {
  static_cast<void>(&falx::detail::group_ids_exposed<Dimensions>);
  return falx::detail::this_group<Dimensions>();
}

/// It has no offset, even if the kernel's `nd_range` has the deprecated one.
template <int Dimensions> FALX_HD nd_item<Dimensions> this_nd_item() {
  return falx::detail::access::make<nd_item<Dimensions>>(khr::this_group<Dimensions>());
}

FALX_HD inline sycl::sub_group this_sub_group() { return falx::detail::this_sub_group(); }

} // namespace sycl::khr
