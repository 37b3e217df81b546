// sycl_khr_max_work_group_queries: how many work-groups one launch may have.
#pragma once

#include <falx/api/info.hpp>

namespace sycl::khr::info::device {

template <int Dimensions = 3> struct max_work_group_range {
  using return_type = range<Dimensions>;
  FALX_EXPORT static return_type query(const sycl::device &object);
};

struct max_work_group_range_size {
  using return_type = std::size_t;
  FALX_EXPORT static return_type query(const sycl::device &object);
};

} // namespace sycl::khr::info::device
