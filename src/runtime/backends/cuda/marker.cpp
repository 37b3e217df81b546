#include "backends/cuda/marker.hpp"

namespace falx::runtime::cuda {

event::event(owner &home, bool timed) : context_(home) {
  const context::scope current(context_);
  check(driver.create_event(&handle_, timed ? 0 : event_without_timing), "creating an event");
}

event::~event() {
  context_.run([&] { return driver.destroy_event(handle_); });
}

void event::record(CUstream_st *stream) {
  check(context_.run(stream, [&] { return driver.record_event(handle_, stream); }), "recording an event");
}

bool event::reached() {
  if (!is_done(context_.run([&] { return driver.query_event(handle_); }), "running a command"))
    return false;
  wait(); // It returns at once, but unlike a query it delivers what kernels have printed.
  return true;
}

void event::wait() {
  is_done(context_.run([&] { return driver.synchronize_event(handle_); }), "running a command");
}

double event::nanoseconds_since(const event &earlier) const {
  float milliseconds = 0;
  check(context_.run([&] { return driver.milliseconds_between(&milliseconds, earlier.handle_, handle_); }),
        "timing a command");
  return 1e6 * milliseconds;
}

} // namespace falx::runtime::cuda
