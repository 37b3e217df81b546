// What core tells those who watch it: the trace, a vendor's profiler, the checker. With no observer, each
// notice costs the test of a pointer.
#pragma once

#include "core/schedule/event.hpp"

namespace falx::runtime {

class observer {
public:
  enum needs {
    needs_nothing,
    needs_whole_graph, ///< Commands keep their dependencies that are already done, and are never packed.
  };

  /// The command group has its event, and is about to become commands.
  virtual void submitting(const command_group & /*cg*/) {}
  /// A command, perhaps one of the runtime's own copies, is about to be issued or deferred.
  virtual void scheduling(command & /*work*/) {}
  /// That failed, so its event will never end.
  virtual void refused(const event_state & /*event*/) {}

  // On the thread that gives a command to its stream or runs it on the host, before and after it does.
  virtual void starting(const command & /*work*/) {}
  virtual void started() noexcept {}

  // The user has waited, or has otherwise learnt that commands are complete.
  virtual void seen_complete(const event_state & /*event*/) {}
  virtual void seen_idle(queue_id /*queue*/) {}
  virtual void host_accessed(const memory_object & /*memory*/, bool /*writes*/) {}

  /// The allocation is the user's own, and of exactly this size.
  virtual void usm_allocated(const void * /*start*/, std::size_t /*bytes*/) {}

  observer *next = nullptr;

protected:
  ~observer() = default;
};

inline constinit observer *first_observer = nullptr;
inline constinit bool whole_graph_is_observed = false;

/// Only before there is any device. The observer must never be destroyed.
inline void add_observer(observer &added, observer::needs needs = observer::needs_nothing) {
  added.next = std::exchange(first_observer, &added);
  whole_graph_is_observed |= needs == observer::needs_whole_graph;
}

template <class Notice, class... Arguments> void notify(Notice observer::*notice, Arguments &&...arguments) {
  for (observer *each = first_observer; each; each = each->next) [[unlikely]]
    (each->*notice)(arguments...);
}

} // namespace falx::runtime
