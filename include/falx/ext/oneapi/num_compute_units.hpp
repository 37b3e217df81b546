// sycl_ext_oneapi_num_compute_units: a clearer name for `max_compute_units`.
#pragma once

#include <falx/api/basics/info.hpp>

namespace sycl::ext::oneapi::info::device {

struct num_compute_units {
  FALX_QUERY(device, max_compute_units, std::size_t)
};

} // namespace sycl::ext::oneapi::info::device
