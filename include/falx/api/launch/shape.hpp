// From SYCL's ranges to the geometry of a launch, and from a chunk of that back to ids.
#pragma once

#include <falx/abi/runtime/launch_shape.hpp>
#include <falx/device/basics/place.hpp>
#include <falx/device/index/nd_range.hpp>

#include <algorithm>

namespace falx::detail {

#ifdef FALX_FLOW_NVCC
/// Set before `main` if some kernel of the program calls `this_nd_item`.
inline bool asks_for_nd_item = false;
#endif

template <int D> FALX_HD constexpr std::size_t along_axis(const sycl::range<D> &extent, int axis) {
  return axis < D ? extent[D - 1 - axis] : 1;
}

template <int D> FALX_HD constexpr abi::geometry geometry_of(const sycl::range<D> &count) {
  return {{along_axis(count, 0), along_axis(count, 1), along_axis(count, 2)}, {1, 1, 1}, 0};
}

template <int D> FALX_INLINE abi::geometry geometry_of(const sycl::nd_range<D> &extent) {
  const sycl::range<D> global = extent.get_global_range(), local = extent.get_local_range();
  // The plugin reads the group's size here, and does not see through a loop that was not unrolled.
  const auto size_along = [&](int axis) {
    const std::size_t size = along_axis(local, axis);
    if (size > UINT32_MAX) // The runtime refuses it, once it has found that the kernel itself is supported.
      return std::uint32_t{UINT32_MAX};
    return static_cast<std::uint32_t>(size == 0 ? 1 : size);
  };
  abi::geometry shape = {{1, 1, 1}, {size_along(0), size_along(1), size_along(2)}, 0};
  for (int d = 0; d < D; ++d) {
    // An empty range needs no work-groups, so those may be empty too.
    const std::size_t size = std::max<std::size_t>(local[d], 1);
    if ((local[d] == 0 && global.size() != 0) || global[d] % size != 0)
      runtime::reject_nd_range(d, global[d], local[d]);
    shape.count[D - 1 - d] = global[d] / size;
  }
  return shape;
}

/// Walks the linear indices from `first` up to `last` as runs along axis 0, so that only the start divides.
template <int D> struct row_cursor {
  FALX_HD row_cursor(const sycl::range<D> &extent, std::size_t first, std::size_t last)
      : width(extent[D - 1]), height(along_axis(extent, 1)), left(last - first), begin(first) {
    if (D > 1 && left != 0) {
      begin = first % width;
      y = D == 2 ? first / width : first / width % height;
      z = D == 2 ? 0 : first / width / height;
    }
  }

  FALX_HD std::size_t end() const { return D == 1 || left < width - begin ? begin + left : width; }
  FALX_HD sycl::id<D> at(std::size_t x) const { return from_axes<sycl::id<D>>(x, y, z); }

  FALX_HD void next() {
    left -= end() - begin;
    begin = 0;
    if (++y == height && D == 3) {
      y = 0;
      ++z;
    }
  }

  std::size_t width, height, left, begin, y = 0, z = 0;
};

} // namespace falx::detail
