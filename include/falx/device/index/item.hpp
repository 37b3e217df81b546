// The place of a work-item in a range kernel.
#pragma once

#include <falx/device/basics/access.hpp>
#include <falx/device/index/id.hpp>

namespace sycl {

template <int Dimensions = 1, bool WithOffset = true> class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;

  FALX_HD constexpr id<Dimensions> get_id() const noexcept { return id_; }
  FALX_HD constexpr std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  FALX_HD constexpr std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  FALX_HD constexpr range<Dimensions> get_range() const noexcept { return range_; }
  FALX_HD constexpr std::size_t get_range(int dimension) const noexcept { return range_[dimension]; }
  FALX_HD constexpr std::size_t get_linear_id() const noexcept {
    return falx::detail::linearize(id_ - offset_, range_);
  }

  template <bool W = WithOffset, std::enable_if_t<W, int> = 0>
  FALX_HD constexpr id<Dimensions> get_offset() const noexcept {
    return offset_;
  }

  template <bool W, std::enable_if_t<W && !WithOffset, int> = 0>
  FALX_HD constexpr operator item<Dimensions, W>() const noexcept {
    return falx::detail::access::make<item<Dimensions, W>>(id_, range_);
  }

  FALX_HD constexpr operator falx::detail::size_if_1d<Dimensions>() const noexcept { return {id_[0]}; }

  // Templates, so that comparing with a number takes the conversion to `size_t` without ambiguity.
  template <bool W>
  FALX_HD friend constexpr bool operator==(const item &lhs, const item<Dimensions, W> &rhs) noexcept {
    return lhs.id_ == rhs.get_id() && lhs.range_ == rhs.get_range() &&
           lhs.get_linear_id() == rhs.get_linear_id();
  }
  template <bool W>
  FALX_HD friend constexpr bool operator!=(const item &lhs, const item<Dimensions, W> &rhs) noexcept {
    return !(lhs == rhs);
  }

private:
  friend struct falx::detail::access;

  /// `index` includes `offset`.
  FALX_HD constexpr item(const id<Dimensions> &index, const range<Dimensions> &extent,
                         const id<Dimensions> &offset = {}) noexcept
      : id_(index), range_(extent), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

} // namespace sycl
