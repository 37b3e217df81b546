// The progress of one command, or of one host access.
#pragma once

#include "core/schedule/timeline.hpp"

#include <falx/abi/runtime/shared.hpp>

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

namespace falx::runtime {

/// Names a queue without keeping it alive. Zero is no queue.
using queue_id = std::uint64_t;

enum class stage : std::uint8_t {
  deferred, ///< Waits in the graph.
  running,  ///< A host task that has started, or a live host access.
  issued,   ///< On a timeline, which alone knows when it is done.
  complete,
};

struct event_times {
  bool wanted = false;
  bool reported = false;   ///< The queue asked for them, and not only the trace.
  std::uint32_t track = 0; ///< Where the trace has drawn the command.
  std::uint64_t submitted = 0;
  std::uint64_t started = 0; ///< With `ended`, for work on the host. Work on a timeline has markers.
  std::uint64_t ended = 0;
  marker_ref start;
  marker_ref end;
  std::unique_ptr<launch_report> report; ///< An observer asks for it by making it.
  event_ref action; ///< If set, the user is told the times of this event, which hooks followed.
  event_ref first;  ///< If set, the user is told the start of this event, with which a graph's run began.
};

struct event_state {
  /// The user's handles are counted in the upper half of `counts`, and the runtime's references in the lower.
  static constexpr std::uint64_t one_handle = std::uint64_t{1} << 32;

  void uncount(std::uint64_t amount) noexcept;

  bool is_issued() const noexcept { return progress.load(std::memory_order_acquire) >= stage::issued; }
  /// The timeline that has yet to be seen to finish this event, which must be issued. Null if it is done.
  timeline *pending_on() const noexcept { return line && !line->has_passed(sequence) ? line : nullptr; }
  /// Asks no backend, so it may lag.
  bool known_done() const noexcept { return is_issued() && !pending_on(); }

  bool poll() const;
  /// Throws if the device has failed, or if the event waits for this very thread.
  void wait() const;

  std::atomic<std::uint64_t> counts{0};
  std::atomic<stage> progress{stage::deferred};
  std::atomic<bool> has_wait_list{false};

  // Set before anyone else sees the event.
  device_state *device = nullptr;
  queue_id queue = 0;
  std::uint64_t observer_tag = 0; ///< What an observer calls the command.
  handle<shared> node;            ///< The `graph_node` of a command that was recorded, and has not run.

  // Set before the event is issued or complete.
  timeline *line = nullptr;
  std::uint64_t sequence = 0;
  event_times times;
  std::vector<queue_id> failed_queues; ///< Where this command, or one that it waited for, left an error.

  // Guarded by the graph's mutex.
  command *waiting_command = nullptr;
  std::vector<command *> dependents;
  std::thread::id holder;           ///< Which thread keeps it running.
  std::vector<event_ref> wait_list; ///< Dropped with the last handle, or a chain would keep all its links.

  marker_ref native_marker; ///< What `get_native` gave out.
  handle<shared> imported;  ///< What `make_event` was given. It goes with the last handle.

  event_state *next_spare = nullptr;
};

inline void intrusive_ptr_add_ref(event_state *event) noexcept {
  event->counts.fetch_add(1, std::memory_order_relaxed);
}
inline void intrusive_ptr_release(event_state *event) noexcept { event->uncount(1); }

event_ref make_event(device_state *device, queue_id queue);

/// Turns the runtime's reference into the user's.
event_state *to_handle(event_ref event) noexcept;

struct interval {
  std::uint64_t start;
  std::uint64_t end;
};

/// When the action of a complete event that wanted times ran.
interval run_time(const event_state &event);

} // namespace falx::runtime
