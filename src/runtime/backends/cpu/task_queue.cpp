#include "backends/cpu/task_queue.hpp"

#include "core/support/settings.hpp"

#include <cstring>
#include <utility>

namespace falx::runtime::cpu {
namespace {

/// Returns the ticks taken.
std::uint64_t run_and_note(const task &work, std::uint64_t last) {
  const std::uint64_t start = ticks();
  work.run(work.first, last);
  const std::uint64_t elapsed = ticks() - start;
  if (work.cost)
    work.cost->note(elapsed, last - work.first);
  return elapsed;
}

} // namespace

task_queue::task_queue(pool &threads)
    : pool_(threads), runs_tiny_tasks_(enabled("tiny")), dealer_(threads.seats()) {}

void task_queue::submit(task &work) {
  const std::uint64_t position = submitted_.load(std::memory_order_relaxed);
  work.tiny &= runs_tiny_tasks_;
  if (position - finished_.load() == capacity)
    wait(position - capacity / 2);
  if (work.tiny && !work.may_be_long && reached(position) && run_now(work))
    return;
  pool_.start();
  append(work);
  submitted_.store(position + 1);
  if (!driven_.exchange(true)) {
    pool_.enter(*this);
    drive(0);
  } else if (!work.tiny) {
    hasten();
  }
}

void task_queue::append(const task &work) {
  if (end() - finished_.load() + 1 >= nodes_.size()) {
    node &added = nodes_.emplace_back();
    added.next = std::exchange(last_->next, &added);
  }
  last_ = last_->next;
  last_->work = work;
  if (work.data_bytes == 0)
    return;
  std::size_t room = work.data_bytes + work.data_alignment;
  void *place = last_->data.reserve(room);
  last_->work.data =
      std::memcpy(std::align(work.data_alignment, work.data_bytes, place, room), work.data, work.data_bytes);
}

void task_queue::hasten() noexcept {
  if (unattended_.load())
    pool_.announce(1);
}

bool task_queue::resume_in_child() noexcept {
  driven_ = false;
  return reached(end());
}

/// A kernel that was tiny so far may not be with today's arguments, so a sample goes first. If that is slow,
/// `work` becomes the rest and the result is false.
bool task_queue::run_now(task &work) noexcept {
  const bool is_divisible = work.last - work.first > work.grain;
  if (!is_divisible && !work.may_be_long) { // Reading the clock would take longer than the task.
    work.run(work.first, work.last);
    return true;
  }
  if (work.cost && is_divisible) {
    const std::uint64_t sample = work.first + (work.grains() + 7) / 8 * work.grain;
    const bool slow = run_and_note(work, sample) > tiny_ticks;
    work.first = sample;
    if (slow)
      return work.tiny = false;
  }
  run_and_note(work, work.last);
  return true;
}

/// Takes the duty to drive the queue, if it lies unattended before `limit`.
bool task_queue::attend(std::uint64_t limit) noexcept {
  if (!unattended_.load() || reached(limit) || !unattended_.exchange(false))
    return false;
  drive(limit);
  return true;
}

/// Gives up the duty and the place in the pool. Returns false if it has had to take them up again.
bool task_queue::retire() noexcept {
  pool_.leave(*this, driven_);
  // A submitter that came just before has left its task to us.
  if (reached(end()) || driven_.exchange(true))
    return true;
  pool_.enter(*this);
  return false;
}

/// The caller has the duty, and is willing to be held up by the tasks before `limit`.
void task_queue::drive(std::uint64_t limit) noexcept {
  for (bool has_had_turn = limit != 0;; has_had_turn = true) {
    if ((reached(end()) || (has_had_turn && pool_.is_crowded())) && retire())
      return;
    const std::uint64_t position = finished_.load();
    if (position == end())
      continue;
    task &next = front();
    if (next.tiny && next.may_be_long && position >= limit) {
      unattended_.store(true);
      position + 1 == end() ? pool_.mention() : pool_.announce(1);
      return changed_.notify();
    }
    if (next.tiny && run_now(next)) {
      finish_front();
      continue;
    }
    pool_.announce(dealer_.offer(next));
    return changed_.notify();
  }
}

void task_queue::finish_front() noexcept {
  done_ = done_->next;
  finished_.fetch_add(1);
  changed_.notify();
}

bool task_queue::run_chunks(unsigned seat, std::uint64_t limit) noexcept {
  const dealer::tagged offer = dealer_.current_offer();
  if (offer == 0)
    return attend(limit);
  if (reached(limit)) // Asked after the offer was read, so that is of no later task.
    return false;
  const dealer::outcome result = dealer_.work_on(offer, seat);
  if (result == dealer::outcome::finished_task) {
    finish_front();
    drive(limit);
  }
  return result != dealer::outcome::found_nothing;
}

void task_queue::wait(std::uint64_t position) noexcept {
  if (reached(position))
    return;
  pool::visit visit(pool_);
  for (;;) {
    const std::uint32_t seen = changed_.generation();
    if (reached(position))
      return;
    if (attend(position))
      continue;
    const unsigned seat = visit.seat();
    if (seat == pool::no_seat)
      changed_.wait(seen, 0);
    else if (!run_chunks(seat, position))
      changed_.wait(seen, pool_.spin_ticks());
  }
}

} // namespace falx::runtime::cpu
