// An index space divided into work-groups.
#pragma once

#include <falx/device/index/id.hpp>

namespace sycl {

template <int Dimensions = 1> class nd_range {
public:
  static constexpr int dimensions = Dimensions;

  nd_range() = default;
  FALX_HD constexpr nd_range(range<Dimensions> global_size, range<Dimensions> local_size,
                             id<Dimensions> offset = id<Dimensions>()) noexcept
      : global_(global_size), local_(local_size), offset_(offset) {}

  FALX_HD constexpr range<Dimensions> get_global_range() const noexcept { return global_; }
  FALX_HD constexpr range<Dimensions> get_local_range() const noexcept { return local_; }
  FALX_HD constexpr range<Dimensions> get_group_range() const noexcept {
    range<Dimensions> groups;
    for (int d = 0; d < Dimensions; ++d)
      groups[d] = local_[d] == 0 ? 0 : global_[d] / local_[d];
    return groups;
  }
  FALX_HD constexpr id<Dimensions> get_offset() const noexcept { return offset_; }

  FALX_HD friend constexpr bool operator==(const nd_range &lhs, const nd_range &rhs) noexcept {
    return lhs.global_ == rhs.global_ && lhs.local_ == rhs.local_ && lhs.offset_ == rhs.offset_;
  }
  FALX_HD friend constexpr bool operator!=(const nd_range &lhs, const nd_range &rhs) noexcept {
    return !(lhs == rhs);
  }

private:
  range<Dimensions> global_;
  range<Dimensions> local_;
  id<Dimensions> offset_;
};

} // namespace sycl
