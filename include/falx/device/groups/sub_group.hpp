// The sub-group of the calling item.
#pragma once

#include <falx/device/basics/access.hpp>
#include <falx/device/basics/memory_order.hpp>
#include <falx/device/basics/place.hpp>
#include <falx/device/index/id.hpp>

namespace sycl {

class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;

  FALX_HD id<1> get_group_id() const noexcept { return get_group_linear_id(); }
  FALX_HD id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  FALX_HD range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  FALX_HD range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  FALX_HD range<1> get_max_local_range() const noexcept { return falx::primitive::sub_group_width(); }

  FALX_HD std::uint32_t get_group_linear_id() const noexcept { return falx::primitive::sub_group_id(); }
  FALX_HD std::uint32_t get_local_linear_id() const noexcept { return falx::primitive::lane(); }
  FALX_HD std::uint32_t get_group_linear_range() const noexcept { return falx::detail::sub_group_count(); }
  FALX_HD std::uint32_t get_local_linear_range() const noexcept { return falx::detail::sub_group_size(); }
  FALX_HD bool leader() const noexcept { return get_local_linear_id() == 0; }

  /// Not in SYCL 2020, but in programs written for its drafts.
  FALX_HD void barrier() const noexcept { falx::primitive::sub_group_barrier(); }

  /// An item can obtain no sub-group but its own.
  FALX_HD friend bool operator==(const sub_group &, const sub_group &) noexcept { return true; }
  FALX_HD friend bool operator!=(const sub_group &, const sub_group &) noexcept { return false; }

private:
  friend struct falx::detail::access;
  FALX_HD explicit sub_group(std::nullptr_t) noexcept {}
};

} // namespace sycl

namespace falx::detail {

FALX_HD inline sycl::sub_group this_sub_group() noexcept { return access::make<sycl::sub_group>(nullptr); }

} // namespace falx::detail
