// The timelines and markers of one device, which are pooled.
#pragma once

#include "core/devices/platform.hpp"
#include "core/schedule/event.hpp"

#include <deque>
#include <unordered_set>

namespace falx::runtime {

class device_timelines {
public:
  explicit device_timelines(device_state &owner)
      : markers(*owner.backend, false), timed_markers(*owner.backend, true), owner_(owner) {}

  timeline &take(bool is_urgent = false);
  void give_back(timeline &line);
  /// The timeline over the user's stream, which is never given back.
  timeline &over(std::unique_ptr<stream> adopted);
  /// For copies that belong to no queue.
  timeline &service();

  marker_pool markers;
  marker_pool timed_markers;

private:
  timeline *take_spare(std::deque<timeline *> &spare);

  device_state &owner_;
  std::mutex mutex_;
  std::deque<timeline> all_;
  std::deque<timeline *> spare_, spare_urgent_; ///< The oldest first.
  std::unordered_set<const timeline *> urgent_;
  std::unordered_set<const timeline *>
      adopted_; ///< A queue of the user's may be over each, so none is reused.
  std::unordered_map<void *, timeline *> by_handle_; ///< For backends that have native handles.
  std::atomic<timeline *> service_{nullptr};
};

inline device_timelines &timelines_of(device_state &device) { return device.part(device.timelines); }

} // namespace falx::runtime
