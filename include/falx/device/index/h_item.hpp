// The place of a work-item in a hierarchical kernel.
#pragma once

#include <falx/device/index/item.hpp>

namespace sycl {

template <int Dimensions> class h_item {
  using part = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  FALX_HD part get_global() const noexcept { return global_; }
  FALX_HD part get_local() const noexcept { return logical_; }
  FALX_HD part get_logical_local() const noexcept { return logical_; }
  FALX_HD part get_physical_local() const noexcept { return physical_; }

#define FALX_QUERIES(name, member)                                                                           \
  FALX_HD range<Dimensions> get_##name##_range() const noexcept { return member.get_range(); }               \
  FALX_HD std::size_t get_##name##_range(int dimension) const noexcept {                                     \
    return member.get_range(dimension);                                                                      \
  }                                                                                                          \
  FALX_HD id<Dimensions> get_##name##_id() const noexcept { return member.get_id(); }                        \
  FALX_HD std::size_t get_##name##_id(int dimension) const noexcept { return member.get_id(dimension); }
  FALX_QUERIES(global, global_)
  FALX_QUERIES(local, logical_)
  FALX_QUERIES(logical_local, logical_)
  FALX_QUERIES(physical_local, physical_)
#undef FALX_QUERIES

  FALX_HD friend bool operator==(const h_item &lhs, const h_item &rhs) noexcept {
    return lhs.global_ == rhs.global_ && lhs.logical_ == rhs.logical_ && lhs.physical_ == rhs.physical_;
  }
  FALX_HD friend bool operator!=(const h_item &lhs, const h_item &rhs) noexcept { return !(lhs == rhs); }

private:
  friend struct falx::detail::access;
  FALX_HD h_item(const part &global, const part &logical, const part &physical) noexcept
      : global_(global), logical_(logical), physical_(physical) {}

  part global_;
  part logical_;
  part physical_;
};

} // namespace sycl
