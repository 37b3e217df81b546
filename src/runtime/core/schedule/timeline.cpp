#include "core/schedule/timeline.hpp"

#include "core/devices/platform.hpp"
#include "core/schedule/async_errors.hpp"
#include "core/schedule/command.hpp"
#include "core/schedule/device_timelines.hpp"
#include "core/support/process_stage.hpp"
#include "core/support/settings.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

constexpr unsigned markers_per_evidence = 64;

/// With twice this many markers outstanding, each half batch of new ones pays for one query of a whole batch.
constexpr std::size_t retire_batch = 128;

/// The timelines that may have unfinished work, so that draining them costs nothing for each idle queue.
struct busy_timelines {
  std::mutex mutex;
  std::vector<timeline *> all;
};

} // namespace

void intrusive_ptr_release(pooled_marker *used) noexcept {
  if (used->users.fetch_sub(1, std::memory_order_acq_rel) == 1)
    used->home.give(*used);
}

marker_ref marker_pool::take() {
  const std::scoped_lock lock(mutex_);
  if (spare_.empty())
    return new pooled_marker{*this, owner_.make_marker(timed_)};
  marker_ref taken(spare_.back());
  spare_.pop_back();
  return taken;
}

void marker_pool::give(pooled_marker &spare) noexcept {
  const std::scoped_lock lock(mutex_);
  spare_.push_back(&spare);
}

timeline::timeline(device_state &owner, std::unique_ptr<stream> backend)
    : owner_(owner), stream_(std::move(backend)), cheap_markers_(owner.specs.cheap_markers),
      batcher_(*owner.backend, *stream_, *this, mutex_) {}

void timeline::issue(command &work) {
  for (const event_ref &earlier : work.after)
    if (timeline *other = earlier->pending_on(); other && other != this)
      follow(*other, earlier->sequence);

  event_state &event = *work.event;
  const std::scoped_lock lock(mutex_);
  if (last_)
    mark_last_if_wanted(work);

  // The number is used up even if the action fails, because part of it may be on the stream.
  const std::uint64_t sequence = issued_.load(std::memory_order_relaxed) + 1;
  try {
    if (has_passed(sequence - 1)) // A launch that was waited for has no follower.
      batcher_.in_order();
    if (event.times.wanted) {
      event.times.start = timelines_of(owner_).timed_markers.take();
      batcher_.in_order().record(*event.times.start->point);
    }
    enqueue_action(work, batcher_);
    if (event.times.wanted) {
      event.times.end = add_mark(timelines_of(owner_).timed_markers, sequence).marker;
      // Searches stop at the entry before. This one keeps its marker out of the pool until it is reached.
      marks_.push_back({sequence, event.times.start});
    }
  } catch (...) {
    issued_.store(sequence, std::memory_order_release);
    list_as_busy();
    if (event.times.start)
      failed_starts_.push_back({sequence, std::move(event.times.start)});
    throw;
  }
  issued_.store(sequence, std::memory_order_release);

  event.line = this;
  event.sequence = sequence;
  if (cheap_markers_ && !batcher_.is_holding() && stream_->idle()) {
    passed_.store(sequence, std::memory_order_release);
    last_ = {};
  } else {
    last_ = work.event;
    list_as_busy();
  }
  event.progress.store(stage::issued, std::memory_order_release);
}

void timeline::list_as_busy() {
  if (std::exchange(is_listed_, true)) [[likely]]
    return;
  auto &busy = immortal<busy_timelines>();
  const std::scoped_lock lock(busy.mutex);
  busy.all.push_back(this);
}

void drain_timelines(const platform_state *only) noexcept {
  if (process_is(process_stage::orphaned))
    return;
  auto &busy = immortal<busy_timelines>();
  std::unique_lock lock(busy.mutex);
  const std::vector<timeline *> listed = busy.all;
  lock.unlock();
  for (timeline *line : listed)
    if (!only || &line->owner().platform == only)
      ignoring_errors([&] { line->wait(line->issued_.load(std::memory_order_acquire)); });
  lock.lock();
  std::erase_if(busy.all, [](timeline *line) {
    const std::unique_lock own(line->mutex_, std::try_to_lock); // It comes first in the order of locks.
    if (!own || !line->has_passed(line->issued_.load(std::memory_order_relaxed)) || line->owes_wait_)
      return false;
    line->is_listed_ = false;
    return true;
  });
}

void timeline::mark_last_if_wanted(const command &next) {
  const std::uint64_t sequence = last_->sequence;
  const std::uint64_t holders = last_->counts.load(std::memory_order_relaxed);
  const bool marked = first_mark_ != marks_.size() && marks_.back().sequence >= sequence;
  if (holders == 1 || marked || has_passed(sequence))
    return;
  const bool held =
      holders >= event_state::one_handle && std::ranges::find(next.after, last_) == next.after.end();
  if (optimisations().lazy_markers && batcher_.is_holding()) {
    if (held && batcher_.postpone_marker())
      return postponed_.push_back(last_);
    if (next.touches.is_fusible || next.is_followed) // A marker would end the run.
      return;
  }
  if (held || cheap_markers_ || !optimisations().lazy_markers) {
    add_mark(timelines_of(owner_).markers, sequence);
  } else if (evidence_ != 0) {
    --evidence_;
    add_mark(timelines_of(owner_).markers, sequence).on_evidence = true;
  }
}

bool timeline::is_wanted(std::size_t index) const {
  return postponed_[index]->counts.load(std::memory_order_relaxed) >= event_state::one_handle;
}

void timeline::record(std::size_t index, stream &target) {
  add_mark(timelines_of(owner_).markers, postponed_[index]->sequence, target);
}

timeline::mark &timeline::add_mark(marker_pool &pool, std::uint64_t sequence, stream &in_order) {
  retire_marks();
  marker_ref taken = pool.take();
  in_order.record(*taken->point);
  return marks_.emplace_back(mark{sequence, std::move(taken)});
}

void timeline::retire_marks() {
  // Timed markers come in pairs, so the count may step over any one value.
  const std::size_t outstanding = marks_.size() - first_mark_;
  if (outstanding >= 2 * retire_batch && outstanding % (retire_batch / 2) < 2) {
    const std::uint64_t sequence = marks_[first_mark_ + retire_batch].sequence;
    const auto first = std::ranges::lower_bound(marks_, sequence, {}, &mark::sequence);
    if (!has_passed(sequence) && first->marker->point->reached())
      advance(sequence);
  }
  std::erase_if(failed_starts_, [&](const mark &start) { return has_passed(start.sequence); });
  while (first_mark_ != marks_.size() && has_passed(marks_[first_mark_].sequence))
    marks_[first_mark_++].marker = {};
  if (first_mark_ > marks_.size() / 2) {
    marks_.erase(marks_.begin(), marks_.begin() + static_cast<std::ptrdiff_t>(first_mark_));
    first_mark_ = 0;
  }
}

timeline::mark *timeline::find_mark(std::uint64_t sequence) {
  if (batcher_.is_holding()) // The marker may have been postponed.
    batcher_.in_order();
  const auto found = std::ranges::lower_bound(marks_.begin() + static_cast<std::ptrdiff_t>(first_mark_),
                                              marks_.end(), sequence, {}, &mark::sequence);
  mark *result = found == marks_.end() ? nullptr : &*found;
  const bool lacked = !result || result->sequence != sequence || result->on_evidence;
  if (lacked && sequence != issued_.load(std::memory_order_relaxed))
    evidence_ = markers_per_evidence;
  return result;
}

timeline::mark timeline::mark_for(std::uint64_t sequence) {
  const std::scoped_lock lock(mutex_);
  const mark *found = find_mark(sequence);
  return found ? *found : add_mark(timelines_of(owner_).markers, issued_.load(std::memory_order_relaxed));
}

void timeline::follow(timeline &other, std::uint64_t sequence) {
  std::unique_lock lock(mutex_);
  if (followed_[&other] >= sequence)
    return;
  lock.unlock(); // No thread holds the mutexes of two timelines.
  const mark point = other.mark_for(sequence);
  lock.lock();
  batcher_.in_order().wait_for(*point.marker->point);
  followed_[&other] = std::max(followed_[&other], point.sequence);
}

void timeline::advance(std::uint64_t sequence) noexcept {
  std::uint64_t seen = passed_.load(std::memory_order_relaxed);
  while (seen < sequence && !passed_.compare_exchange_weak(seen, sequence, std::memory_order_acq_rel)) {
  }
}

bool timeline::poll(std::uint64_t sequence) {
  if (has_passed(sequence))
    return true;
  refuse_if_orphaned();
  const mark point = mark_for(sequence);
  if (!point.marker->point->reached())
    return false;
  advance(point.sequence);
  return true;
}

void timeline::wait(std::uint64_t sequence) {
  if (has_passed(sequence)) {
    // A later launch has delivered the output itself, and must not be waited for.
    if (owes_wait_.load(std::memory_order_relaxed) && has_passed(issued_.load(std::memory_order_acquire)))
        [[unlikely]]
      synchronize();
    return;
  }
  refuse_if_orphaned();
  mark point;
  {
    const std::scoped_lock lock(mutex_);
    if (const mark *found = find_mark(sequence))
      point = *found;
  }
  if (!point.marker)
    return synchronize();
  point.marker->point->wait();
  advance(point.sequence);
}

void timeline::release_held_launches() {
  if (!batcher_.is_holding()) [[likely]]
    return;
  const std::scoped_lock lock(mutex_);
  batcher_.in_order();
}

void timeline::synchronize() {
  const std::uint64_t sequence = issued_.load(std::memory_order_acquire);
  refuse_if_orphaned();
  release_held_launches();
  owes_wait_.store(false, std::memory_order_relaxed);
  stream_->synchronize();
  advance(sequence);
}

bool timeline::poll_all() {
  const std::uint64_t sequence = issued_.load(std::memory_order_acquire);
  if (has_passed(sequence) && !exposed_.load(std::memory_order_relaxed))
    return true;
  refuse_if_orphaned();
  release_held_launches();
  if (!stream_->idle())
    return false;
  owes_wait_.store(owner_.specs.prints_on_wait, std::memory_order_relaxed);
  advance(sequence);
  return true;
}

void timeline::wait_all() {
  if (!has_passed(issued_.load(std::memory_order_acquire)) || exposed_.load(std::memory_order_relaxed) ||
      owes_wait_.load(std::memory_order_relaxed))
    synchronize();
}

event_ref timeline::last() {
  const std::scoped_lock lock(mutex_);
  return last_;
}

void *timeline::expose() {
  if (!is_exposed()) {
    std::unique_lock lock(mutex_, std::defer_lock);
    if (!is_in_native_command(*this))
      lock.lock();
    batcher_.stop_holding();
    stream_->expose();
    exposed_.store(true, std::memory_order_relaxed);
  }
  return native();
}

void timeline::conceal() {
  if (is_exposed()) {
    const std::scoped_lock lock(mutex_);
    batcher_.resume_holding();
    exposed_.store(false, std::memory_order_relaxed);
  }
}

} // namespace falx::runtime
