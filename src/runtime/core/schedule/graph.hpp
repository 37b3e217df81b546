// Starts commands: from the calling thread if a stream can order them, otherwise later from a worker.
//
// A stream can wait only for work that is already on a stream of the same platform. A command that needs
// anything else (a host task, a live host access, another platform, or a command that itself waits for those)
// is deferred. Once all that it waits for is issued, a worker thread takes it, waits for what its stream
// cannot, and issues or runs it.
//
// Locks are taken in this order: queue, memory objects by address, pool, observer, timeline, graph. User code
// never runs, and is never destroyed, under any of them, except a function that enqueues native work.
#pragma once

#include "core/schedule/command.hpp"
#include "core/support/library.hpp"

#include <functional>

namespace falx::runtime {

/// Deferred commands that do not move for this long may be waiting for their submitter.
inline constexpr std::chrono::milliseconds stall_time{50};

/// Issues the command, or moves it into the graph. If it throws, the command has not been started.
void schedule(command &work);

/// An event that is complete once all of these are, so that many commands need not each name them all.
event_ref join(std::vector<event_ref> earlier);

/// An event that runs until `end_hold`, on behalf of this thread.
event_ref begin_hold();
void end_hold(event_state &hold) noexcept;

/// Blocks until the event is issued or complete. Throws if that needs this thread to go on.
void await_issue(const event_state &event);

/// Slows a thread that defers commands faster than they run, for as long as any do run. Call it without
/// locks.
void throttle();

/// Waits until any deferred command has been issued or run since `finished_commands` gave `seen`. Returns
/// false if none has by the deadline, and at once on a worker, which others may be waiting for.
bool await_progress(std::uint64_t seen, std::chrono::steady_clock::time_point deadline);
std::uint64_t finished_commands();

/// Whether the event cannot end until this thread has destroyed a host accessor or ended its host task.
bool waits_for_this_thread(const event_state &event);

enum class patience { endless, while_it_moves };

/// Waits for the deferred commands that can run without this thread.
void drain_graph(patience limit = patience::endless);
/// For commands that can start only after the exit handler has run. Nothing else would wait for them.
void finish_late_commands() noexcept;
/// How many deferred commands are left, apart from the host task that this thread is in.
std::size_t unfinished_commands();

/// Waits until no deferred command needs the library's code. Those that this thread holds back fail instead.
void finish_commands_of(library_range library);

/// If this thread is destroying the closure of a host task, puts `work` off until that task is complete,
/// which the work may be about to wait for, and returns true.
bool postpone_past_host_task(std::function<void()> work);

std::vector<event_ref> wait_list_of(const event_state &event);
void forget_wait_list(event_state &event) noexcept;

} // namespace falx::runtime
