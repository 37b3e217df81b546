// A backend's stream, with a number for each command on it.
//
// An event is a timeline and a number, so a command costs no driver call beyond its own. Without a marker
// after a command, though, waiting for it means waiting for all that was enqueued since. A marker is
// therefore recorded just before the next command, if there is a sign that someone will ask:
//
//   - the user still holds the event, and is not merely chaining the next command to it; or
//   - a recent wait lacked one, and a buffer or a chain holds the event.
//
// If the command is a launch that is held back, the first of these is looked at only when it goes.
#pragma once

#include "core/batch/batcher.hpp"

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace falx::runtime {

/// The runtime's own reference. A `handle` is the user's.
using event_ref = boost::intrusive_ptr<event_state>;
class marker_pool;

struct pooled_marker {
  marker_pool &home;
  std::unique_ptr<marker> point;
  std::atomic<std::uint32_t> users{0};
};

inline void intrusive_ptr_add_ref(pooled_marker *used) noexcept {
  used->users.fetch_add(1, std::memory_order_relaxed);
}
void intrusive_ptr_release(pooled_marker *used) noexcept;
using marker_ref = boost::intrusive_ptr<pooled_marker>;

class marker_pool {
public:
  marker_pool(device &owner, bool timed) : owner_(owner), timed_(timed) {}
  marker_ref take();
  void give(pooled_marker &spare) noexcept;

private:
  device &owner_;
  bool timed_;
  std::mutex mutex_;
  std::vector<pooled_marker *> spare_;
};

/// Timelines pass from queue to queue and are never destroyed, so an event needs no reference to its own.
class timeline final : private postponed_markers {
public:
  timeline(device_state &owner, std::unique_ptr<stream> backend);

  device_state &owner() const noexcept { return owner_; }

  /// Enqueues the command, whose dependencies are all done or on timelines of peers, and so issues its event.
  void issue(command &work);

  bool has_passed(std::uint64_t sequence) const noexcept {
    return passed_.load(std::memory_order_acquire) >= sequence;
  }
  bool poll(std::uint64_t sequence);
  void wait(std::uint64_t sequence);

  // The same for all that has been enqueued so far, through `expose` too.
  bool poll_all();
  void wait_all();
  /// Throws if one of them fails.
  void release_held_launches();

  /// The event of the latest command; null if that is known to be done.
  event_ref last();

  /// The backend's handle. Whoever has it may enqueue work that has no number.
  void *expose();
  /// Undoes that for an idle stream, once the queue that gave out the handle is gone.
  void conceal();
  bool is_exposed() const noexcept { return exposed_.load(std::memory_order_relaxed); }
  stream &backend() noexcept { return *stream_; }
  void *native() { return stream_->native(); }
  /// The same for one command, which is about to enqueue work there.
  void *lend() {
    stream_->expose();
    return native();
  }
  /// Waits for work that was enqueued through `native`.
  void synchronize();

  struct mark {
    std::uint64_t sequence = 0;
    marker_ref marker;
    bool on_evidence = false; ///< Recorded because a recent wait lacked one.
  };

  /// The first marker at or after the command, recorded now if there is none.
  mark mark_for(std::uint64_t sequence);
  /// Makes later commands wait for that one of a peer's timeline.
  void follow(timeline &other, std::uint64_t sequence);

private:
  friend void drain_timelines(const platform_state *only) noexcept;

  void advance(std::uint64_t sequence) noexcept;

  // These need the mutex.
  void list_as_busy();
  void mark_last_if_wanted(const command &next);
  mark &add_mark(marker_pool &pool, std::uint64_t sequence, stream &in_order);
  mark &add_mark(marker_pool &pool, std::uint64_t sequence) {
    return add_mark(pool, sequence, batcher_.in_order());
  }
  void retire_marks();
  mark *find_mark(std::uint64_t sequence);
  bool is_wanted(std::size_t index) const override;
  void record(std::size_t index, stream &target) override;
  void clear() noexcept override { postponed_.clear(); }

  device_state &owner_;
  const std::unique_ptr<stream> stream_;
  const bool cheap_markers_;
  std::atomic<std::uint64_t> issued_{0}; ///< Written under the mutex, after the batcher has the command.
  std::atomic<std::uint64_t> passed_{0};
  std::atomic<bool> exposed_{false};
  std::atomic<bool> owes_wait_{false}; ///< What its kernels printed is not out, though they are done.

  std::mutex mutex_;
  batcher batcher_;        ///< All that is enqueued goes through it.
  bool is_listed_ = false; ///< Among those that `drain_timelines` looks at.
  event_ref last_;
  std::vector<event_ref> postponed_;
  std::vector<mark> marks_; ///< In order, from `first_mark_`.
  std::size_t first_mark_ = 0;
  /// The timed markers of commands that failed to start, kept out of the pool until the stream has passed
  /// them.
  std::vector<mark> failed_starts_;
  unsigned evidence_ = 0; ///< How many more markers the latest wait that lacked one justifies.
  std::unordered_map<const timeline *, std::uint64_t>
      followed_; ///< How far the stream already waits for others.
};

/// Waits for all that is issued to the devices of one platform, or of all. It ignores failures.
void drain_timelines(const platform_state *only = nullptr) noexcept;

} // namespace falx::runtime
