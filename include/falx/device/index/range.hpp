// The extent of an index space.
#pragma once

#include <falx/device/index/index_array.hpp>

namespace sycl {

template <int Dimensions = 1> class range : public falx::detail::index_array<range<Dimensions>, Dimensions> {
  using base = falx::detail::index_array<range, Dimensions>;

public:
  FALX_HD constexpr range() noexcept : base() {}
  template <int D = Dimensions, std::enable_if_t<D == 1, int> = 0>
  FALX_HD constexpr range(std::size_t dim0) noexcept : base(dim0) {}
  template <int D = Dimensions, std::enable_if_t<D == 2, int> = 0>
  FALX_HD constexpr range(std::size_t dim0, std::size_t dim1) noexcept : base(dim0, dim1) {}
  template <int D = Dimensions, std::enable_if_t<D == 3, int> = 0>
  FALX_HD constexpr range(std::size_t dim0, std::size_t dim1, std::size_t dim2) noexcept
      : base(dim0, dim1, dim2) {}

  FALX_HD constexpr std::size_t size() const noexcept {
    std::size_t product = this->values_[0];
    if constexpr (Dimensions > 1)
      product *= this->values_[1];
    if constexpr (Dimensions > 2)
      product *= this->values_[2];
    return product;
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

} // namespace sycl
