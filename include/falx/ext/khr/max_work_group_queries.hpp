// sycl_khr_max_work_group_queries: how many work-groups one launch may have.
#pragma once

#include <falx/api/basics/info.hpp>

namespace sycl::khr::info::device {

template <int Dimensions = 3> struct max_work_group_range {
  FALX_QUERY(device, max_work_group_range, range<Dimensions>)
};

FALX_DESCRIPTOR(device, max_work_group_range_size, std::size_t)

} // namespace sycl::khr::info::device
