#include "core/schedule/event.hpp"

#include "core/schedule/graph.hpp"
#include "core/support/spares.hpp"

#include <algorithm>

namespace falx::runtime {

using spare_events = spares<event_state, 256>;

event_ref make_event(device_state *device, queue_id queue) {
  event_state *event = spare_events::take();
  event->counts.store(1, std::memory_order_relaxed);
  event->progress.store(stage::deferred, std::memory_order_relaxed);
  event->device = device;
  event->queue = queue;
  event->line = nullptr;
  event->observer_tag = 0;
  return {event, false};
}

void event_state::uncount(std::uint64_t amount) noexcept {
  // The only owner needs no locked instruction.
  if (counts.load(std::memory_order_acquire) != amount &&
      counts.fetch_sub(amount, std::memory_order_acq_rel) != amount)
    return;
  if (times.wanted)
    times = {};
  native_marker = {};
  imported = {};
  node = {};
  failed_queues.clear();
  wait_list.clear();
  has_wait_list.store(false, std::memory_order_relaxed);
  spare_events::give(this);
}

event_state *to_handle(event_ref event) noexcept {
  if (event->counts.load(std::memory_order_acquire) == 1)
    event->counts.store(event_state::one_handle, std::memory_order_relaxed);
  else
    event->counts.fetch_add(event_state::one_handle - 1, std::memory_order_relaxed);
  return event.detach();
}

void retain(event_state *event) noexcept {
  event->counts.fetch_add(event_state::one_handle, std::memory_order_relaxed);
}

void release(event_state *event) noexcept {
  if (event->counts.load(std::memory_order_acquire) / event_state::one_handle == 1) {
    if (event->has_wait_list.load(std::memory_order_relaxed))
      forget_wait_list(*event);
    event->imported = {};
  }
  event->uncount(event_state::one_handle);
}

bool event_state::poll() const { return is_issued() && (!line || line->poll(sequence)); }

void event_state::wait() const {
  if (!is_issued())
    await_issue(*this);
  if (line)
    line->wait(sequence);
}

interval run_time(const event_state &event) {
  const event_times &times = event.times;
  interval run{times.started, times.ended};
  if (times.start && times.end)
    run = {times.start->point->time_ns(), times.end->point->time_ns()};
  // A device's clock is only roughly the host's. Moving both ends keeps the duration exact.
  const std::uint64_t start = std::max(run.start, event.times.submitted);
  return {start, start + (std::max(run.end, run.start) - run.start)};
}

} // namespace falx::runtime
