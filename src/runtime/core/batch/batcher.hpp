// Holds back launches for a moment, so that the backend gets several at once and can fuse or replay them.
//
// A launch is held only when `pace` expects another to follow at once. Whatever else needs the stream takes
// it from `in_order`, which first lets the held launches go, so nothing but time shows that they were held.
// If the program stops calling, the watchdog lets them go.
#pragma once

#include "core/batch/footprint.hpp"
#include "core/batch/pace.hpp"
#include "core/batch/watchdog.hpp"
#include "core/devices/backend.hpp"

#include <atomic>
#include <exception>
#include <mutex>

namespace falx::runtime {

/// The markers that may have to follow held launches, the oldest first. Programs keep an event for a moment
/// far more often than they wait for it, so this is decided only when the launches go.
class postponed_markers {
public:
  virtual bool is_wanted(std::size_t index) const = 0;
  /// Its launch is now on `target`.
  virtual void record(std::size_t index, stream &target) = 0;
  virtual void clear() noexcept = 0;

protected:
  ~postponed_markers() = default;
};

class batcher final : private watched {
public:
  /// It must never be destroyed. All calls but `is_holding` need `guard`.
  batcher(device &owner, stream &target, postponed_markers &markers, std::mutex &guard);

  /// If the launch `is_followed`, the caller calls `in_order` before it returns to the program. Holding that
  /// needs no prediction and no watchdog, and other users of the driver cannot tell.
  void launch(const kernel_launch &next, const footprint &touches, bool is_followed) {
    if (replays_ || touches.is_fusible)
      return consider(next, touches, is_followed);
    in_order().launch(next);
  }

  /// The stream, with all launches on it. Throws if one that was held has failed.
  stream &in_order() {
    if (is_in_series_) [[unlikely]]
      end_series();
    return stream_;
  }

  /// As `in_order`, for a copy or a fill. If `enqueue` is quick, the burst of launches goes on after it.
  template <class Enqueue> void transfer(const Enqueue &enqueue) {
    if (!is_in_series_ || !replays_)
      return enqueue(in_order());
    const std::uint64_t start = begin_transfer();
    enqueue(stream_);
    end_transfer(start);
  }

  /// Adds a postponed marker behind the latest launch. Returns false if that is not held.
  bool postpone_marker() { return !held_.empty() && ++held_.back().markers != 0; }

  /// Whether `in_order` has anything to do that a wait depends on.
  bool is_holding() const noexcept { return is_holding_.load(std::memory_order_acquire); }

  /// While the program can look at the stream itself.
  void stop_holding();
  void resume_holding() noexcept { may_hold_ = true; }

private:
  struct held_launch {
    const abi::kernel_descriptor *kernel;
    loaded_kernel *loaded;
    abi::geometry shape;
    std::uint64_t queue;
    std::size_t closure; ///< An index into `closures_`.
    bool joins_previous;
    std::uint32_t markers = 0; ///< Its own, and those of commands behind it that have no action.
  };

  /// The latest launches that could be fused into one, held or not.
  struct fusible_group {
    const void *family = nullptr;
    abi::geometry shape{};
    footprint touches;
    std::size_t launches = 0;
  };

  struct alignas(64) cache_line {
    std::byte bytes[64];
  };

  void consider(const kernel_launch &next, const footprint &touches, bool is_followed);
  bool can_join(const kernel_launch &next, const footprint &touches) const;
  void add_to_group(const kernel_launch &next, const footprint &touches, bool joins);
  bool completes_run(const kernel_launch &next) const;
  bool start_holding();
  void hold(const kernel_launch &next, bool joins);
  void release(bool is_late);
  void launch_held();
  void end_series();
  std::uint64_t begin_transfer();
  void end_transfer(std::uint64_t start);
  bool look_in() noexcept override;

  device &device_;
  stream &stream_;
  postponed_markers &markers_;
  std::mutex &guard_;
  const bool replays_;
  bool may_hold_ = true;
  bool is_in_series_ = false; ///< The last thing to come was a launch that `consider` saw.
  bool is_watched_ = false;
  std::atomic<bool> is_holding_{false};
  std::atomic<std::uint64_t> latest_ns_{0}; ///< When the latest launch had been dealt with.

  pace pace_;
  fusible_group group_;
  std::vector<held_launch> held_;
  std::size_t held_groups_ = 0;
  std::vector<cache_line> closures_;
  std::vector<kernel_launch> run_;
  std::exception_ptr failure_; ///< What the watchdog met, for the next caller.
};

} // namespace falx::runtime
