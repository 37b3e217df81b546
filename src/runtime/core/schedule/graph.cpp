#include "core/schedule/graph.hpp"

#include "core/devices/platform.hpp"
#include "core/schedule/async_errors.hpp"
#include "core/schedule/graph_state.hpp"
#include "core/schedule/observer.hpp"
#include "core/schedule/packing.hpp"
#include "core/support/process_stage.hpp"
#include "core/support/threads.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <unordered_set>

#include <pthread.h>

namespace falx::runtime {
namespace {

using namespace std::chrono_literals;

/// Host tasks may wait for each other, so each gets a thread of its own, up to this many.
constexpr unsigned max_workers = 128;

/// A host accessor may have been handed to another thread, which gets this long to destroy it.
constexpr auto hand_over_time = 2s;

/// A wait at exit that lasts this long is explained, in case it never ends.
constexpr auto quiet_time = 10s;

[[gnu::tls_model("initial-exec")]] constinit thread_local bool is_worker = false;
constinit thread_local std::vector<std::function<void()>> *postponed = nullptr;

void work_forever(graph &all);

/// Needs the mutex. Threads start one at a time, each when the last has found more work than its own.
void call_worker(graph &all) {
  if (all.idle_workers != 0)
    return all.has_work.notify_one();
  if (all.workers == max_workers)
    return;
  if (const int error = start_thread({"falx-host"}, [&all] { work_forever(all); })) {
    if (all.workers == 0)
      fail(sycl::errc::runtime, "cannot start a thread for host tasks: %s", std::strerror(error));
    return;
  }
  ++all.workers;
  ++all.idle_workers;
}

/// Needs the mutex.
void publish(graph &all, event_state &event, stage reached) {
  event.holder = {};
  event.progress.store(reached, std::memory_order_release);
  for (command *dependent : std::exchange(event.dependents, {}))
    if (--dependent->unissued == 0) {
      dependent->event->waiting_command = nullptr;
      all.ready.push_back(dependent);
    }
  all.changed.notify_all();
}

bool stream_can_wait(const timeline &line, const event_state &earlier) {
  if (!earlier.is_issued())
    return false;
  const timeline *other = earlier.pending_on();
  return !other || other == &line || &other->owner().platform == &line.owner().platform;
}

void note_failure(event_state &event, queue_id queue) {
  if (std::ranges::find(event.failed_queues, queue) == event.failed_queues.end())
    event.failed_queues.push_back(queue);
}

void inherit_failures(const command &work) {
  for (const event_ref &earlier : work.after)
    for (const queue_id queue : earlier->failed_queues)
      note_failure(*work.event, queue);
}

void run_on_host(graph &all, command &work) {
  event_state &event = *work.event;
  {
    const std::scoped_lock lock(all.mutex);
    event.holder = std::this_thread::get_id();
    event.progress.store(stage::running, std::memory_order_relaxed);
  }
  const auto conclude = [&] {
    if (std::get<function_action>(work.what).used_stream)
      work.line->synchronize();
    event.times.ended = now_ns();
  };
  event.times.started = event.times.ended = now_ns();
  try {
    run_host_task(work);
  } catch (...) {
    conclude();
    throw;
  }
  conclude();
}

void report_failure(event_state &event) {
  note_failure(event, event.queue);
  report_async(event.queue);
}

/// Returns the stage that the command has reached.
stage run(graph &all, command &work) {
  inherit_failures(work);
  try {
    if (work.lost_its_code)
      fail(sycl::errc::runtime, "a command did not run, because its library was unloaded by the thread that "
                                "held it back; destroy host accessors before dlclose");
    const bool on_stream = work.line && !work.runs_on_host(); // A join has no timeline.
    for (const event_ref &earlier : work.after)
      if (!on_stream || work.may_block || !stream_can_wait(*work.line, *earlier))
        earlier->wait();
    if (on_stream) {
      issue_packed(work, report_failure);
      work.line->issue(work);
      return stage::issued;
    }
    if (work.line)
      run_on_host(all, work);
  } catch (...) {
    report_failure(*work.event);
    // Later commands rely on this one to stand for those that it waited for.
    for (const event_ref &earlier : work.after)
      ignoring_errors([&] { earlier->wait(); });
  }
  return stage::complete;
}

/// Takes the lock, and returns with it held.
void run_and_publish(graph &all, std::unique_ptr<command> work, std::unique_lock<std::mutex> &lock) {
  const stage reached = run(all, *work);

  // Users expect a task's captures to be gone when it is complete.
  std::vector<std::function<void()>> leftovers;
  postponed = &leftovers;
  work->what = no_action{};
  release_error_list(work->event->queue);
  postponed = nullptr;

  lock.lock();
  publish(all, *work->event, reached);
  all.remove(*work);
  ++all.finished;
  work.reset();
  if (leftovers.empty())
    return;
  if (!all.ready.empty())
    call_worker(all);
  lock.unlock();
  for (const auto &leftover : leftovers)
    leftover();
  lock.lock();
}

void work_forever(graph &all) {
  is_worker = true;
  std::unique_lock lock(all.mutex);
  for (;;) {
    all.has_work.wait(lock, [&] { return !all.ready.empty(); });
    std::unique_ptr<command> work(all.ready.front());
    all.ready.pop_front();
    --all.idle_workers;
    if (!all.ready.empty())
      call_worker(all);

    lock.unlock();
    run_and_publish(all, std::move(work), lock);

    ++all.idle_workers;
    if (all.backlog <= graph::usual_backlog_limit / 2) {
      all.backlog_limit.store(graph::usual_backlog_limit, std::memory_order_relaxed);
      all.has_room.notify_all();
    }
    if (all.ready.empty())
      all.changed.notify_all();
  }
}

const void *code_of(const command &work) {
  if (const auto *launch = std::get_if<launch_action>(&work.what))
    return launch->kernel;
  const auto *user = std::get_if<function_action>(&work.what);
  // The object starts with the address of its virtual table.
  return user ? *reinterpret_cast<const void *const *>(user->function.get()) : nullptr;
}

void defer(command &work) {
  auto &all = immortal<graph>();
  const std::scoped_lock lock(all.mutex);
  if (all.workers == 0)
    call_worker(all); // The one start that may fail, while the command can still be refused.

  hold_error_list(work.event->queue);
  auto *node = new command(std::exchange(work, {}));
  work.event = node->event;
  node->is_followed = false;
  node->code = code_of(*node);
  all.commands.push_back(*node);
  ++all.backlog;
  for (const event_ref &earlier : node->after)
    if (!earlier->is_issued()) {
      earlier->dependents.push_back(node);
      ++node->unissued;
    }
  if (node->unissued != 0) {
    node->event->waiting_command = node;
  } else {
    all.ready.push_back(node);
    call_worker(all);
  }
}

/// Needs the mutex.
bool leads_to_this_thread(const event_state &event) {
  std::vector<const event_state *> open{&event};
  std::unordered_set<const event_state *> seen;
  while (!open.empty()) {
    const event_state *next = open.back();
    open.pop_back();
    if (next->holder == std::this_thread::get_id())
      return true;
    if (next->waiting_command && seen.insert(next).second)
      for (const event_ref &earlier : next->waiting_command->after)
        open.push_back(earlier.get());
  }
  return false;
}

void start(command &work) {
  const auto can_wait = [&](const event_ref &earlier) { return stream_can_wait(*work.line, *earlier); };
  if (work.may_block || work.runs_on_host() || !std::ranges::all_of(work.after, can_wait))
    return defer(work);
  inherit_failures(work);
  work.line->issue(work);
}

bool needs(const command &work, library_range library) {
  return !work.lost_its_code && (library.contains(work.code) || (work.before && work.before->needs(library)));
}

/// Makes the library's commands fail that cannot run before this thread goes on.
void abandon_held_commands(graph &all, library_range library) {
  std::vector<action> abandoned; // Destroyed without the lock, but while their code is still there.
  std::unordered_set<const event_state *> held;
  const auto is_held = [&](const event_ref &earlier) {
    return earlier->holder == std::this_thread::get_id() || held.contains(earlier.get());
  };
  const std::scoped_lock lock(all.mutex);
  for (command &work : all.commands)
    if (work.unissued != 0 && std::ranges::any_of(work.after, is_held)) {
      held.insert(work.event.get());
      if (needs(work, library)) {
        work.lost_its_code = true;
        abandoned.push_back(std::exchange(work.what, no_action{}));
      }
    }
}

/// Only the thread that forked lives on in the child. If no worker was busy, new ones can take their place.
void resume_in_child() {
  auto &all = immortal<graph>();
  if (all.backlog != 0 || all.idle_workers != all.workers)
    stage_of_process = process_stage::orphaned;
  all.workers = all.idle_workers = 0;
  for (std::condition_variable *waited_on : {&all.changed, &all.has_work, &all.has_room})
    std::construct_at(waited_on);
  all.mutex.unlock();
}

} // namespace

graph::graph() {
  pthread_atfork([] { immortal<graph>().mutex.lock(); }, [] { immortal<graph>().mutex.unlock(); },
                 resume_in_child);
}

void schedule(command &work) {
  notify(&observer::scheduling, work);
  try {
    start(work);
  } catch (...) {
    notify(&observer::refused, *work.event);
    throw;
  }
}

event_ref join(std::vector<event_ref> earlier) {
  command all_of_them;
  all_of_them.after = std::move(earlier);
  all_of_them.event = make_event(nullptr, 0);
  defer(all_of_them);
  return std::move(all_of_them.event);
}

event_ref begin_hold() {
  event_ref hold = make_event(nullptr, 0);
  hold->holder = std::this_thread::get_id();
  hold->progress.store(stage::running, std::memory_order_relaxed);
  return hold;
}

void end_hold(event_state &hold) noexcept {
  auto &all = immortal<graph>();
  std::unique_lock lock(all.mutex);
  publish(all, hold, stage::complete);
  if (all.ready.empty() || process_is(process_stage::orphaned))
    return;
  call_worker(all);
  lock.unlock();
  if (process_is(process_stage::exiting))
    finish_late_commands();
}

void await_issue(const event_state &event) {
  refuse_if_orphaned();
  auto &all = immortal<graph>();
  std::unique_lock lock(all.mutex);
  if (all.changed.wait_for(lock, hand_over_time, [&] { return event.is_issued(); }))
    return;
  if (leads_to_this_thread(event))
    fail(sycl::errc::invalid, "this wait can never end: it needs a command that %s",
         is_worker ? "cannot finish before the host task that is waiting does"
                   : "is held back by a host accessor of the waiting thread; destroy the accessor first");
  all.changed.wait(lock, [&] { return event.is_issued(); });
}

void throttle() {
  auto &all = immortal<graph>();
  const auto full = [&] {
    return all.backlog.load(std::memory_order_relaxed) >= all.backlog_limit.load(std::memory_order_relaxed);
  };
  if (!full() || is_worker)
    return;
  std::unique_lock lock(all.mutex);
  while (full()) {
    const std::uint64_t before = all.finished;
    if (all.has_room.wait_for(lock, stall_time) == std::cv_status::timeout && all.finished == before)
      all.backlog_limit.store(std::max(2 * all.backlog, graph::usual_backlog_limit),
                              std::memory_order_relaxed);
  }
}

std::uint64_t finished_commands() { return immortal<graph>().finished; }

bool await_progress(std::uint64_t seen, std::chrono::steady_clock::time_point deadline) {
  auto &all = immortal<graph>();
  std::unique_lock lock(all.mutex);
  return !is_worker && all.changed.wait_until(lock, deadline, [&] { return all.finished != seen; });
}

bool waits_for_this_thread(const event_state &event) {
  const std::scoped_lock lock(immortal<graph>().mutex);
  return leads_to_this_thread(event);
}

void drain_graph(patience limit) {
  auto &all = immortal<graph>();
  std::unique_lock lock(all.mutex);
  const auto quiet = [&] {
    return all.ready.empty() && all.workers - all.idle_workers == (is_worker ? 1 : 0);
  };
  const auto stall = limit == patience::endless ? quiet_time : hand_over_time;
  for (std::uint64_t before = all.finished; !all.changed.wait_for(lock, stall, quiet);)
    if (std::exchange(before, all.finished) == all.finished) {
      if (limit == patience::while_it_moves)
        return;
      std::fputs("falx: the program is exiting, and waits for a host task that is still running\n", stderr);
      return all.changed.wait(lock, quiet);
    }
}

void finish_late_commands() noexcept {
  if (is_worker) // Whoever started its task is waiting already.
    return;
  drain_graph();
  drain_timelines();
}

std::size_t unfinished_commands() {
  auto &all = immortal<graph>();
  const std::scoped_lock lock(all.mutex);
  return std::ranges::count_if(all.commands, [](const command &work) {
    return work.line && work.event->holder != std::this_thread::get_id();
  });
}

void finish_commands_of(library_range library) {
  auto &all = immortal<graph>();
  for (;;) {
    std::vector<event_ref> users;
    {
      const std::scoped_lock lock(all.mutex);
      for (const command &work : all.commands)
        if (needs(work, library) && work.event->holder != std::this_thread::get_id())
          users.push_back(work.event);
    }
    try {
      for (const event_ref &user : users)
        await_issue(*user);
      return;
    } catch (const sycl::exception &) {
      abandon_held_commands(all, library);
    }
  }
}

bool postpone_past_host_task(std::function<void()> work) {
  if (postponed)
    postponed->push_back(std::move(work));
  return postponed != nullptr;
}

std::vector<event_ref> wait_list_of(const event_state &event) {
  const std::scoped_lock lock(immortal<graph>().mutex);
  return event.wait_list;
}

void forget_wait_list(event_state &event) noexcept {
  const std::scoped_lock lock(immortal<graph>().mutex);
  event.has_wait_list.store(false, std::memory_order_relaxed);
  event.wait_list.clear();
}

} // namespace falx::runtime
