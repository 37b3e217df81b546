// Starts commands: from the calling thread if a stream can order them, otherwise later from a worker.
//
// A stream can wait only for work that is already on a stream of the same platform. A command that needs
// anything else (a host task, a live host access, another platform, or a command that itself waits for those)
// is deferred. Once all that it waits for is issued, a worker thread takes it, waits for what its stream
// cannot, and issues or runs it.
//
// Locks are taken in this order: queue, memory objects by address, pool, trace, timeline, graph. User code
// never runs, and is never destroyed, under any of them, except a function that enqueues native work.
#pragma once

#include "core/schedule/command.hpp"

#include <functional>

namespace falx::runtime {

/// Issues the command, or moves it into the graph. If it throws, the command has not been started.
void schedule(command &work);

/// Whether `later` is deferred, and names `earlier` among what it waits for.
bool waits_directly(const event_state &later, const event_state &earlier);

/// Whether so many commands are held up, perhaps by their submitter, that they should be packed.
bool is_packing();

/// If so, packs two of the commands that lead to `latest` into one.
void pack_before(const event_state &latest);

/// An event that runs until `end_hold`, on behalf of this thread.
event_ref begin_hold();
void end_hold(event_state &hold) noexcept;

/// Blocks until the event is issued or complete. Throws if that needs this thread to go on.
void await_issue(const event_state &event);

/// Slows a thread that defers commands faster than they run, for as long as any do run. Call it without
/// locks.
void throttle();

/// Waits for the deferred commands that can run without this thread.
void drain_graph();

/// If this thread is destroying the closure of a host task, puts `work` off until that task is complete,
/// which the work may be about to wait for, and returns true.
bool postpone_past_host_task(std::function<void()> work);

std::vector<event_ref> wait_list_of(const event_state &event);
void forget_wait_list(event_state &event) noexcept;

} // namespace falx::runtime
