// Packs deferred commands that pile up, so that a program may submit millions behind a host accessor or a
// host task. This is all that the rest of core knows of it; without it, each function here would do nothing.
//
// Packing starts once the graph is held up. Two commands that wait in a row become one node of the graph, if
// nothing can ask about the first any more. So lists of events should drop those that a later one stands for.
#pragma once

#include "core/schedule/command.hpp"

namespace falx::runtime {

/// Whether waiting for `later`, which is deferred, is known to be waiting for `earlier` too.
bool stands_for(const event_state &later, const event_state &earlier);

/// Only a chain can be packed. So on an out-of-order queue, a command that waits for the same events as the
/// last one is made to follow that.
class chain_maker {
public:
  /// `last` is the queue's latest deferred command.
  void link(command &work, const event_ref &last);

private:
  std::vector<event_ref> held_by_; ///< What `last_held_` waits for of its own accord.
  const event_state *last_held_ = nullptr;
};

/// Packs two of the commands that lead to `latest`, which has just been deferred, into one.
void pack_before(const event_state &latest);

/// Issues the commands that were packed before `work`. `on_failure` is called while their exception is
/// handled.
void issue_packed(const command &work, void (*on_failure)(event_state &event));

} // namespace falx::runtime
