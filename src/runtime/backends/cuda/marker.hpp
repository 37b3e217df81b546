// Markers are CUDA events.
#pragma once

#include "backends/cuda/context.hpp"
#include "backends/gpu_common/event_marker.hpp"

namespace falx::runtime::cuda {

class event {
public:
  using owner = context;

  event(owner &home, bool timed);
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

using event_marker = gpu::event_marker<event>;

} // namespace falx::runtime::cuda
