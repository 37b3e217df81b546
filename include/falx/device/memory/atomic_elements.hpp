// Picks what an accessor's subscript returns: a reference, or a `sycl::atomic` in the deprecated atomic mode.
#pragma once

#include <falx/device/memory/atomic.hpp>
#include <falx/device/memory/elements.hpp>
#include <falx/device/memory/multi_ptr.hpp>

namespace falx::detail {

template <sycl::access::address_space Space> struct by_atomic {
  template <class T> FALX_HD static sycl::atomic<T, Space> refer(T *element) noexcept {
    return sycl::atomic<T, Space>(sycl::multi_ptr<T, Space>(element));
  }
};

template <class T, int Dimensions, sycl::access_mode Mode, class Region, sycl::access::address_space Space>
using elements_for =
    elements<mode_element_t<T, Mode>, Dimensions, Region,
             std::conditional_t<Mode == sycl::access_mode::atomic, by_atomic<Space>, by_reference>>;

} // namespace falx::detail
