// Markers for a driver whose events give only the interval between two of them, as a `float`.
//
// An `Event` is made from its `Event::owner` and whether it is timed. It has `handle`, `record`, `reached`,
// `wait` and `nanoseconds_since`. The owner can `create_stream`, and `record` takes such a stream.
#pragma once

#include "core/devices/backend.hpp"

#include <mutex>

namespace falx::runtime::gpu {

/// Relates a GPU's times to the host's. A marker is timed from an anchor that is recent when it is recorded.
template <class Event> class event_clock {
public:
  using owner = Event::owner;
  using stream_handle = decltype(std::declval<owner &>().create_stream());

  struct anchor {
    explicit anchor(owner &home) : point(home, true) {}

    Event point;
    std::uint64_t time_ns = 0;
  };

  explicit event_clock(owner &home) : owner_(home) {}

  std::shared_ptr<const anchor> recent_anchor() {
    const std::lock_guard lock(mutex_);
    if (anchor_ && now_ns() < anchor_->time_ns + anchor_life_ns)
      return anchor_;
    if (!idle_stream_)
      idle_stream_ = owner_.create_stream();
    auto next = std::make_shared<anchor>(owner_);
    next->point.record(idle_stream_);
    next->point.wait();
    next->time_ns = now_ns();
    // A command may start under one anchor and end under the next, so those that follow closely must agree.
    if (anchor_ && next->time_ns < anchor_->time_ns + 2 * anchor_life_ns)
      next->time_ns =
          anchor_->time_ns + static_cast<std::uint64_t>(next->point.nanoseconds_since(anchor_->point));
    return anchor_ = std::move(next);
  }

private:
  /// A `float` holds an interval of this length to a tenth of a microsecond.
  static constexpr std::uint64_t anchor_life_ns = 1'000'000'000;

  owner &owner_;
  std::mutex mutex_;
  stream_handle idle_stream_ = nullptr;
  std::shared_ptr<const anchor> anchor_;
};

template <class Event> class event_marker final : public marker {
public:
  using clock = event_clock<Event>;

  /// The marker is timed if it has a `timer`.
  event_marker(Event::owner &home, clock *timer) : event_(home, timer != nullptr), clock_(timer) {}

  void record(clock::stream_handle stream) {
    if (clock_)
      anchor_ = clock_->recent_anchor();
    event_.record(stream);
  }

  bool reached() override { return event_.reached(); }
  void wait() override { event_.wait(); }
  std::uint64_t time_ns() override {
    return anchor_->time_ns + static_cast<std::int64_t>(event_.nanoseconds_since(anchor_->point));
  }
  void *native() override { return event_.handle(); }

private:
  Event event_;
  clock *clock_;
  std::shared_ptr<const typename clock::anchor> anchor_;
};

} // namespace falx::runtime::gpu
