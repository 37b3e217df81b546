// A point in an index space, and its linear form.
#pragma once

#include <falx/device/index/range.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset> class item;

template <int Dimensions = 1> class id : public falx::detail::index_array<id<Dimensions>, Dimensions> {
  using base = falx::detail::index_array<id, Dimensions>;

public:
  FALX_HD constexpr id() noexcept : base() {}
  template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
  FALX_HD constexpr id(std::size_t dim0) noexcept : base(dim0) {}
  template <int D = Dimensions, std::enable_if_t<D == 2, int> = 0>
  FALX_HD constexpr id(std::size_t dim0, std::size_t dim1) noexcept : base(dim0, dim1) {}
  template <int D = Dimensions, std::enable_if_t<D == 3, int> = 0>
  FALX_HD constexpr id(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
      : base(dim0, dim1, dim2) {}

  FALX_HD constexpr id(const range<Dimensions> &extent) noexcept : base() {
    this->values_[0] = extent[0];
    this->values_[Dimensions / 2] = extent[Dimensions / 2];
    this->values_[Dimensions - 1] = extent[Dimensions - 1];
  }
  template <bool WithOffset>
  FALX_HD constexpr id(const item<Dimensions, WithOffset> &item) noexcept : id(item.get_id()) {}

  FALX_HD constexpr operator falx::detail::size_if_1d<Dimensions>() const noexcept {
    return {this->values_[0]};
  }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

} // namespace sycl

namespace falx::detail {

/// The last dimension varies fastest.
template <int D>
FALX_HD constexpr std::size_t linearize(const sycl::id<D> &index, const sycl::range<D> &extent) noexcept {
  if constexpr (D == 1)
    return index[0];
  else if constexpr (D == 2)
    return index[0] * extent[1] + index[1];
  else
    return (index[0] * extent[1] + index[1]) * extent[2] + index[2];
}

template <int D>
FALX_HD constexpr sycl::id<D> delinearize(std::size_t linear, const sycl::range<D> &extent) noexcept {
  if constexpr (D == 1)
    return {linear};
  else if constexpr (D == 2)
    return {linear / extent[1], linear % extent[1]};
  else
    return {linear / extent[2] / extent[1], linear / extent[2] % extent[1], linear % extent[2]};
}

/// Makes an id or a range from values in the order of axes, fastest first.
template <class Index>
FALX_HD constexpr Index from_axes(std::size_t x, [[maybe_unused]] std::size_t y,
                                  [[maybe_unused]] std::size_t z) noexcept {
  if constexpr (Index::dimensions == 1)
    return {x};
  else if constexpr (Index::dimensions == 2)
    return {y, x};
  else
    return {z, y, x};
}

} // namespace falx::detail
