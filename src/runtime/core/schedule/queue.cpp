#include "core/schedule/queue.hpp"

#include "core/schedule/async_errors.hpp"
#include "core/schedule/device_timelines.hpp"
#include "core/schedule/graph.hpp"
#include "core/support/process_stage.hpp"
#include "core/support/settings.hpp"

#include <falx/ext/oneapi/queue_hints.hpp>

#include <algorithm>

namespace falx::runtime {
namespace {

/// A smaller copy takes less time than the calls that order two streams.
constexpr std::size_t least_overlapped_bytes = std::size_t{256} << 10;

bool is_issued(const event_ref &event) { return event->is_issued(); }

device_state &checked(const context_state &context, device_state &device) {
  if (!context.contains(device))
    fail(sycl::errc::invalid, "the queue's context does not contain its device, '%s'",
         device.specs.name.c_str());
  return context.worker_for(device);
}

} // namespace

queue_state::queue_state(handle<context_state> owner, device_state &target,
                         const handle<error_handler> &on_error, const sycl::property_list &given,
                         timeline *native)
    : context(std::move(owner)), device(checked(*context, target)), properties(given),
      in_order(given.has_property<sycl::property::queue::in_order>()),
      profiling(given.has_property<sycl::property::queue::enable_profiling>()), is_native(native != nullptr),
      line(native ? *native
                  : timelines_of(device).take(
                        given.has_property<sycl::ext::oneapi::property::queue::priority_high>())),
      id(open_error_list(on_error ? on_error : context->on_error)), overlap_(line, !in_order && !is_native) {}

queue_state::~queue_state() {
  if (is_native) { // The user may destroy the stream next.
    ignoring_errors([&] { wait(); });
  } else {
    timelines_of(device).give_back(line);
    for (timeline *copies : copy_lines_)
      if (copies)
        timelines_of(device).give_back(*copies);
  }
  close_error_list(id);
}

timeline &queue_state::timeline_for_copy(direction way, std::size_t bytes) {
  if (in_order || is_native || bytes < least_overlapped_bytes || device.specs.uses_host_memory ||
      !optimisations().copy_streams)
    return line;
  std::atomic<timeline *> &copies = copy_lines_[static_cast<std::size_t>(way)];
  if (!copies)
    copies = &timelines_of(device).take();
  return *copies;
}

void queue_state::order(command &work, ordering rule) {
  if (gate_ && (gate_->known_done() || (in_order && gate_->is_issued())))
    gate_ = {};
  work.wait_for(gate_);

  if (in_order) {
    if (work.runs_on_host())
      work.wait_for(line.last());
  } else if (rule == ordering::between) {
    std::erase_if(deferred_, is_issued);
    work.after.insert(work.after.end(), deferred_.begin(), deferred_.end());
    for (timeline *copies : copy_lines_)
      if (copies)
        work.wait_for(copies->last());
  }
  if (may_overlap(work))
    has_deferred() ? overlap_.close_window() : overlap_.place(work);
  if (!in_order && !deferred_.empty())
    chain_.link(work, deferred_.back());
}

void queue_state::note(const event_ref &event, ordering rule) {
  const bool issued = event->is_issued();
  if (in_order ? !issued : rule != ordering::free)
    gate_ = event;
  if (issued)
    return;
  if (in_order || rule == ordering::between) {
    deferred_.clear(); // The new command follows them all.
  } else if (!deferred_.empty() && stands_for(*event, *deferred_.back())) {
    deferred_.pop_back();
  } else if (deferred_.size() >= prune_at_) {
    std::erase_if(deferred_, is_issued);
    prune_at_ = 2 * deferred_.size() + 16;
  }
  deferred_.push_back(event);
}

void queue_state::wait() {
  refuse_if_orphaned();
  // The lock also lets a submission finish whose host task has already started.
  std::unique_lock lock(mutex);
  std::erase_if(deferred_, is_issued);
  const std::vector<event_ref> earlier = deferred_;
  lock.unlock();
  // The latest first, because by then most of the others are issued too.
  for (auto event = earlier.rbegin(); event != earlier.rend(); ++event)
    if (!(*event)->is_issued())
      await_issue(**event);
  line.wait_all();
  for (timeline *copies : copy_lines_)
    if (copies)
      copies->wait_all();
  for (timeline *side : overlap_.side_lines())
    if (side)
      side->wait_all();
}

bool queue_state::has_deferred() {
  while (!deferred_.empty() && deferred_.back()->is_issued())
    deferred_.pop_back();
  return !deferred_.empty();
}

bool queue_state::is_empty() {
  if (const std::scoped_lock lock(mutex); has_deferred())
    return false;
  const auto is_idle = [](timeline *other) { return !other || other->poll_all(); };
  return line.poll_all() && std::ranges::all_of(copy_lines_, is_idle) &&
         std::ranges::all_of(overlap_.side_lines(), is_idle);
}

void *queue_state::expose() {
  void *handle = line.expose();
  // A native command has closed the window itself, and its submitter may hold the mutex.
  if (overlap_.side_lines().front() && !is_in_native_command(line)) {
    const std::scoped_lock lock(mutex);
    overlap_.close_window();
  }
  return handle;
}

void retain(queue_state *queue) noexcept { queue->handles.fetch_add(1, std::memory_order_relaxed); }

void release(queue_state *queue) noexcept {
  // A queue over a native stream waits for its commands, of which one may be the task that held it.
  if (queue->handles.fetch_sub(1, std::memory_order_acq_rel) == 1 &&
      !(queue->is_native && postpone_past_host_task([queue] { delete queue; })))
    delete queue;
}

} // namespace falx::runtime
