#pragma once

#include "indices.hpp"

// Barriers that also count. SYCL's group algorithms need not order memory.

namespace cu {

inline int barrier_count(bool vote) {
  sycl::group_barrier(work_group());
  return sycl::reduce_over_group(work_group(), int(vote), sycl::plus<>());
}

inline int barrier_any(bool vote) { return barrier_count(vote) != 0; }
inline int barrier_all(bool vote) { return barrier_count(!vote) == 0; }

} // namespace cu
