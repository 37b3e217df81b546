#include "core/schedule/graph.hpp"

#include "backends/check/hooks.hpp"
#include "core/devices/platform.hpp"
#include "core/process/trace.hpp"
#include "core/schedule/async_errors.hpp"

#include <falx/api/interop_handle.hpp>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <unordered_set>

namespace falx::runtime {
namespace {

using namespace std::chrono_literals;

/// Host tasks may wait for each other, so each gets a thread of its own, up to this many.
constexpr unsigned max_workers = 128;

constexpr std::size_t usual_backlog_limit = 16384;

/// A backlog that does not move for this long may be waiting for the submitter.
constexpr auto stall_time = 50ms;

/// The program may still hold the events of the last few commands, and through those their wait lists.
constexpr int packing_distance = 4;

/// A host accessor may have been handed to another thread, which gets this long to destroy it.
constexpr auto hand_over_time = 2s;

struct graph {
  std::mutex mutex;
  std::condition_variable changed; ///< An event was issued, or a worker ran out of work.
  std::condition_variable has_work;
  std::condition_variable has_room;

  std::deque<command *> ready;
  unsigned workers = 0;
  unsigned idle_workers = 0; ///< With those that are starting.

  std::uint64_t finished = 0;
  std::atomic<std::size_t> backlog{0};
  std::atomic<std::size_t> backlog_limit{usual_backlog_limit};
};

constinit thread_local bool is_worker = false;
constinit thread_local std::vector<std::function<void()>> *postponed = nullptr;

void work_forever(graph &all);

/// Needs the mutex. Threads start one at a time, each when the last has found more work than its own.
void call_worker(graph &all) {
  if (all.idle_workers != 0)
    return all.has_work.notify_one();
  if (all.workers == max_workers)
    return;
  try {
    std::thread(work_forever, std::ref(all)).detach();
  } catch (const std::system_error &) {
    if (all.workers == 0)
      throw;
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

void run_on_host(graph &all, command &work, function_action &task) {
  event_state &event = *work.event;
  {
    const std::scoped_lock lock(all.mutex);
    event.holder = std::this_thread::get_id();
    event.progress.store(stage::running, std::memory_order_relaxed);
  }
  event.times.started = event.times.ended = now_ns();
  work.line->owner().backend->activate();
  if (check::active)
    check::note_start(event, true);
  std::exception_ptr error;
  try {
    const annotation range(work);
    task.function->run(detail::access::make<sycl::interop_handle>(&work));
  } catch (...) {
    error = std::current_exception();
  }
  if (task.used_stream)
    work.line->synchronize();
  event.times.ended = now_ns();
  if (error)
    std::rethrow_exception(error);
}

void report_failure(event_state &event) {
  note_failure(event, event.queue);
  report_async(event.queue, std::current_exception());
}

void issue_packed(const command &work) {
  command each;
  each.line = work.line;
  each.after = work.after;
  work.before->unpack(each, [&] {
    try {
      each.event = make_event(work.event->device, work.event->queue);
      each.line->issue(each);
    } catch (...) {
      report_failure(*work.event);
    }
  });
}

/// Returns the stage that the command has reached.
stage run(graph &all, command &work) {
  function_action *task = work.host_work();
  inherit_failures(work);
  try {
    for (const event_ref &earlier : work.after)
      if (task || work.may_block || !stream_can_wait(*work.line, *earlier))
        earlier->wait();
    if (work.before)
      issue_packed(work);
    if (!task) {
      work.line->issue(work);
      return stage::issued;
    }
    run_on_host(all, work, *task);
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
  const event_ref event = std::move(work->event);

  // Users expect a task's captures to be gone when it is complete.
  std::vector<std::function<void()>> leftovers;
  postponed = &leftovers;
  work.reset();
  postponed = nullptr;

  lock.lock();
  publish(all, *event, reached);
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
    ++all.finished;
    if (--all.backlog <= usual_backlog_limit / 2) {
      all.backlog_limit.store(usual_backlog_limit, std::memory_order_relaxed);
      all.has_room.notify_all();
    }
    if (all.ready.empty())
      all.changed.notify_all();
  }
}

void defer(command &work) {
  auto &all = immortal<graph>();
  const std::scoped_lock lock(all.mutex);
  if (all.workers == 0)
    call_worker(all); // The one start that may fail, while the command can still be refused.

  auto *node = new command(std::exchange(work, {}));
  work.event = node->event;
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

/// Needs the mutex. A command of the same queue and timeline for which this one waits, if that waits too.
command *waiting_before(const command &work) {
  for (const event_ref &earlier : work.after)
    if (earlier->waiting_command && earlier->queue == work.event->queue &&
        earlier->waiting_command->line == work.line)
      return earlier->waiting_command;
  return nullptr;
}

/// Needs the mutex. Whether nothing but `second` can ask about `first`, and `second` waits for no more than
/// they do together.
bool can_join(const command &first, const command &second) {
  const auto is_covered = [&](const event_ref &earlier) {
    return earlier == first.event || std::ranges::count(first.after, earlier) != 0 ||
           (earlier->known_done() && earlier->failed_queues.empty());
  };
  return packed_commands::can_hold(first) && packed_commands::can_hold(second) && !second.before &&
         std::cmp_equal(first.event->counts.load(), 1 + std::ranges::count(second.after, first.event)) &&
         std::ranges::all_of(second.after, is_covered);
}

/// Needs the mutex. `first` keeps its place in the graph, and takes on the action and the event of `second`.
void join(command &first, std::unique_ptr<command> second) {
  if (!first.before)
    first.before = std::make_unique<packed_commands>();
  first.before->push(first);
  for (const event_ref &earlier : second->after)
    if (std::vector<command *> &waiting = earlier->dependents; !earlier->is_issued())
      waiting.erase(std::find(waiting.rbegin(), waiting.rend(), second.get()).base() - 1);
  first.event->waiting_command = nullptr;
  first.what = std::move(second->what);
  first.payload = std::move(second->payload);
  first.event = std::move(second->event);
  first.event->waiting_command = &first;
}

/// Needs the mutex.
bool waits_for_this_thread(const event_state &event) {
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
  if (work.may_block || work.host_work() || !std::ranges::all_of(work.after, can_wait))
    return defer(work);
  inherit_failures(work);
  work.line->issue(work);
}

} // namespace

void schedule(command &work) {
  if (!tracing) [[likely]]
    return start(work);
  traced_command entry(work);
  start(work);
  add_to_trace(std::move(entry));
}

bool waits_directly(const event_state &later, const event_state &earlier) {
  if (later.is_issued() || earlier.is_issued())
    return false;
  const std::scoped_lock lock(immortal<graph>().mutex);
  return later.waiting_command &&
         std::ranges::count(later.waiting_command->after, &earlier, &event_ref::get) != 0;
}

bool is_packing() {
  return immortal<graph>().backlog_limit.load(std::memory_order_relaxed) != usual_backlog_limit &&
         optimisations().packing && !tracing && !check::active;
}

void pack_before(const event_state &latest) {
  if (!is_packing())
    return;
  auto &all = immortal<graph>();
  const std::scoped_lock lock(all.mutex);
  command *first = latest.waiting_command, *second = nullptr;
  for (int step = 0; first && step < packing_distance; ++step)
    second = std::exchange(first, waiting_before(*first));
  if (first && can_join(*first, *second)) {
    join(*first, std::unique_ptr<command>(second));
    --all.backlog;
  }
}

event_ref begin_hold() {
  event_ref hold = make_event(nullptr, 0);
  hold->holder = std::this_thread::get_id();
  hold->progress.store(stage::running, std::memory_order_relaxed);
  return hold;
}

void end_hold(event_state &hold) noexcept {
  auto &all = immortal<graph>();
  const std::scoped_lock lock(all.mutex);
  publish(all, hold, stage::complete);
  if (!all.ready.empty())
    call_worker(all);
}

void await_issue(const event_state &event) {
  auto &all = immortal<graph>();
  std::unique_lock lock(all.mutex);
  if (all.changed.wait_for(lock, hand_over_time, [&] { return event.is_issued(); }))
    return;
  if (waits_for_this_thread(event))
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
      all.backlog_limit.store(std::max(2 * all.backlog, usual_backlog_limit), std::memory_order_relaxed);
  }
}

void drain_graph() {
  auto &all = immortal<graph>();
  std::unique_lock lock(all.mutex);
  const auto quiet = [&] {
    return all.ready.empty() && all.workers - all.idle_workers == (is_worker ? 1 : 0);
  };
  // A host task may be waiting for something that will never come, so give up when nothing moves.
  for (std::uint64_t before = all.finished; !all.changed.wait_for(lock, hand_over_time, quiet);)
    if (std::exchange(before, all.finished) == all.finished)
      return;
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
