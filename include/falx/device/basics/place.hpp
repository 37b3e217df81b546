// Where the calling item stands in its work-group and sub-group, whatever the kernel's dimensions.
#pragma once

#include <falx/primitives/primitives.hpp>

namespace falx::detail {

using abi::max_group_size;

FALX_HD inline std::uint32_t local_linear_id() noexcept {
  using namespace primitive;
  return (local_id(2) * local_size(1) + local_id(1)) * local_size(0) + local_id(0);
}

FALX_HD inline std::uint32_t work_group_size() noexcept {
  return primitive::local_size(0) * primitive::local_size(1) * primitive::local_size(2);
}

FALX_HD inline std::uint32_t sub_group_count() noexcept {
  return (work_group_size() + primitive::sub_group_width() - 1) / primitive::sub_group_width();
}

/// How many of the work-group's first `items` items belong to the caller's sub-group.
FALX_HD inline std::uint32_t lanes_among(std::uint32_t items) noexcept {
  const std::uint32_t width = primitive::sub_group_width(), before = primitive::sub_group_id() * width;
  return items <= before ? 0 : items - before < width ? items - before : width;
}

FALX_HD inline std::uint32_t sub_group_size() noexcept {
  // The first case folds when only the size of the work-group is known.
  const std::uint32_t width = primitive::sub_group_width(), size = work_group_size();
  return size % width == 0 ? width : lanes_among(size);
}

/// How the items of a work-group share out a job.
struct work_group_items {
  FALX_HD static std::uint32_t rank() noexcept { return local_linear_id(); }
  FALX_HD static std::uint32_t size() noexcept { return work_group_size(); }
};

} // namespace falx::detail
