// Markers are HIP's events.
#pragma once

#include "backends/gpu_common/event_marker.hpp"
#include "backends/hip/context.hpp"

namespace falx::runtime::hip {

class event {
public:
  using owner = const context;

  event(owner &home, bool timed) : context_(home) {
    check(context_.call(driver.create_event, &handle_, timed ? 0 : event_without_timing),
          "creating an event");
  }
  event(const event &) = delete;
  event &operator=(const event &) = delete;
  ~event() { context_.call(driver.destroy_event, handle_); }

  ihipEvent_t *handle() const { return handle_; }
  void record(ihipStream_t *stream) {
    check(context_.call(driver.record_event, handle_, stream), "recording an event");
  }
  bool reached() { return is_done(context_.call(driver.query_event, handle_)); }
  void wait() { is_done(context_.call(driver.synchronize_event, handle_)); }

  double nanoseconds_since(const event &earlier) const {
    float milliseconds = 0;
    check(context_.call(driver.milliseconds_between, &milliseconds, earlier.handle_, handle_),
          "timing a command");
    return 1e6 * milliseconds;
  }

private:
  owner &context_;
  ihipEvent_t *handle_ = nullptr;
};

using event_marker = gpu::event_marker<event>;

} // namespace falx::runtime::hip
