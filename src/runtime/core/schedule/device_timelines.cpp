#include "core/schedule/device_timelines.hpp"

#include "core/support/process_stage.hpp"

#include <algorithm>

namespace falx::runtime {

/// One that still has work would hold up its new queue. Asking a few at a time, in turn, finds the idle ones
/// without a cost for each of many that are busy.
timeline *device_timelines::take_spare(std::deque<timeline *> &spare) {
  constexpr std::size_t most_tries = 4;
  const std::scoped_lock lock(mutex_);
  for (std::size_t tries = std::min(spare.size(), most_tries); tries != 0; --tries) {
    timeline *oldest = spare.front();
    const bool is_idle = oldest->poll_all();
    spare.pop_front();
    if (adopted_.contains(oldest))
      continue;
    if (is_idle)
      return oldest;
    spare.push_back(oldest);
  }
  return nullptr;
}

timeline &device_timelines::take(bool is_urgent) {
  refuse_if_orphaned();
  if (timeline *spare = take_spare(is_urgent ? spare_urgent_ : spare_)) {
    spare->conceal();
    return *spare;
  }
  std::unique_ptr<stream> made =
      is_urgent ? owner_.backend->make_urgent_stream() : owner_.backend->make_stream();
  const std::scoped_lock lock(mutex_);
  timeline &line = all_.emplace_back(owner_, std::move(made));
  if (void *handle = line.native())
    by_handle_[handle] = &line;
  if (is_urgent)
    urgent_.insert(&line);
  return line;
}

void device_timelines::give_back(timeline &line) {
  const std::scoped_lock lock(mutex_);
  (urgent_.contains(&line) ? spare_urgent_ : spare_).push_back(&line);
}

timeline &device_timelines::over(std::unique_ptr<stream> adopted) {
  const std::scoped_lock lock(mutex_);
  // The stream may be one of ours, which the user got from `get_native`.
  timeline *&line = by_handle_[adopted->native()];
  if (!line)
    line = &all_.emplace_back(owner_, std::move(adopted));
  adopted_.insert(line);
  line->expose();
  return *line;
}

timeline &device_timelines::service() {
  timeline *line = service_.load(std::memory_order_acquire);
  if (line)
    return *line;
  timeline &made = take();
  if (service_.compare_exchange_strong(line, &made))
    return made;
  give_back(made);
  return *line;
}

} // namespace falx::runtime
