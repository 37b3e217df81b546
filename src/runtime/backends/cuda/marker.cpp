#include "backends/cuda/marker.hpp"

namespace falx::runtime::cuda {
namespace {

/// A `float` holds an interval of this length to a tenth of a microsecond.
constexpr std::uint64_t anchor_life_ns = 1'000'000'000;

} // namespace

event::event(context &owner, bool timed) : context_(owner) {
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

std::shared_ptr<const gpu_clock::anchor> gpu_clock::recent_anchor() {
  const std::lock_guard lock(mutex_);
  if (anchor_ && now_ns() < anchor_->time_ns + anchor_life_ns)
    return anchor_;
  const context::scope current(context_);
  if (!idle_stream_)
    check(driver.create_stream(&idle_stream_, stream_non_blocking), "creating a stream");
  auto next = std::make_shared<anchor>(context_);
  next->point.record(idle_stream_);
  next->point.wait();
  next->time_ns = now_ns();
  // A command may start under one anchor and end under the next, so those that follow closely must agree.
  if (anchor_ && next->time_ns < anchor_->time_ns + 2 * anchor_life_ns)
    next->time_ns =
        anchor_->time_ns + static_cast<std::uint64_t>(next->point.nanoseconds_since(anchor_->point));
  return anchor_ = std::move(next);
}

void event_marker::record(CUstream_st *stream) {
  if (clock_)
    anchor_ = clock_->recent_anchor();
  event_.record(stream);
}

std::uint64_t event_marker::time_ns() {
  return anchor_->time_ns + static_cast<std::int64_t>(event_.nanoseconds_since(anchor_->point));
}

} // namespace falx::runtime::cuda
