#pragma once

#include "queues.hpp"

// Events.

namespace falx::cu {

enum : unsigned { timed = 0, blocking_sync = 1, untimed = 2 };

struct event_state {
  sycl::event last; ///< Complete until the first record.
  unsigned flags;
};
using event = event_state *;

inline void create_event(event *result, unsigned flags = timed) { *result = new event_state{{}, flags}; }
inline void destroy_event(event doomed) { delete doomed; }

inline void record_event(event marker, stream on = nullptr) {
  sycl::queue &target = queue(on);
  marker->last = marker->flags & untimed ? target.ext_oneapi_submit_barrier()
                                         : experimental::submit_profiling_tag(target);
}

inline status query_event(event marker) {
  const auto progress = marker->last.get_info<sycl::info::event::command_execution_status>();
  return progress == sycl::info::event_command_status::complete ? success : not_ready;
}

inline void elapsed_time(float *milliseconds, event start, event stop) {
  const auto time = [](event marker) {
    return marker->last.get_profiling_info<sycl::info::event_profiling::command_end>();
  };
  *milliseconds = 1e-6f * static_cast<float>(static_cast<int64_t>(time(stop) - time(start)));
}

} // namespace falx::cu
