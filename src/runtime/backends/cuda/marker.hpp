// Markers are CUDA events.
#pragma once

#include "backends/cuda/context.hpp"
#include "core/devices/backend.hpp"

#include <mutex>

namespace falx::runtime::cuda {

class event {
public:
  event(context &owner, bool timed);
  event(const event &) = delete;
  event &operator=(const event &) = delete;
  ~event();

  CUevent_st *handle() const { return handle_; }
  void record(CUstream_st *stream);
  bool reached();
  void wait();
  /// Both events must be timed and reached.
  double nanoseconds_since(const event &earlier) const;

private:
  context &context_;
  CUevent_st *handle_ = nullptr;
};

/// Relates a GPU's times to the host's. The driver gives only the interval between two events, as a `float`,
/// so a marker is timed from an anchor that is recent when it is recorded.
class gpu_clock {
public:
  struct anchor {
    explicit anchor(context &owner) : point(owner, true) {}

    event point;
    std::uint64_t time_ns = 0;
  };

  explicit gpu_clock(context &owner) : context_(owner) {}

  std::shared_ptr<const anchor> recent_anchor();

private:
  context &context_;
  std::mutex mutex_;
  CUstream_st *idle_stream_ = nullptr;
  std::shared_ptr<const anchor> anchor_;
};

class event_marker final : public marker {
public:
  /// The marker is timed if it has a `clock`.
  event_marker(context &owner, gpu_clock *clock) : event_(owner, clock != nullptr), clock_(clock) {}

  void record(CUstream_st *stream);

  bool reached() override { return event_.reached(); }
  void wait() override { event_.wait(); }
  std::uint64_t time_ns() override;
  void *native() override { return event_.handle(); }

private:
  event event_;
  gpu_clock *clock_;
  std::shared_ptr<const gpu_clock::anchor> anchor_;
};

} // namespace falx::runtime::cuda
