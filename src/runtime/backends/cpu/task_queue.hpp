// A queue of tasks that run in order, each of them spread over the seats of the pool.
//
// The task at the front is cut into chunks, and each seat has a contiguous share of those: the same share in
// every launch of one size, so data stays in the cache and the memory node that touched it last. A seat that
// has finished its share takes from the others, so a thread that is late or descheduled holds up one chunk at
// most. Each share has its own cursor, and no word is touched by all threads for each chunk.
//
// There is no dispatcher: whoever finishes a task offers the next.
#pragma once

#include "backends/cpu/pool.hpp"
#include "backends/cpu_common/aligned_bytes.hpp"
#include "backends/cpu_common/task.hpp"

#include <vector>

namespace falx::runtime::cpu {

class task_queue {
public:
  explicit task_queue(pool &threads);

  /// One thread at a time. Runs a tiny task at once if nothing is before it, and waits if the queue is full.
  void submit(task &work);

  /// The position after the last task submitted.
  std::uint64_t end() const noexcept { return submitted_.load(); }
  bool reached(std::uint64_t position) const noexcept { return finished_.load() >= position; }
  /// Helps with the work if it can have a seat.
  void wait(std::uint64_t position) noexcept;

  /// Runs what it can of the task at the front, if that is before `limit`. Returns whether it ran anything.
  bool run_chunks(unsigned seat, std::uint64_t limit = UINT64_MAX) noexcept;

  task_queue *next = nullptr; ///< In the pool's list.

private:
  static constexpr std::uint64_t capacity = 1024;

  /// A task's position plus one above `count_bits`, and a number of its chunks below. The position makes a
  /// word left by another task recognisable, so nothing has to be reset between tasks.
  using tagged = std::uint64_t;
  static constexpr int count_bits = 16;
  static constexpr std::uint64_t count_mask = (1U << count_bits) - 1;

  struct alignas(64) share {
    std::atomic<tagged> taken{0};
  };

  bool run_now(task &work) noexcept;
  void keep_data(task &work) noexcept;
  void offer_next() noexcept;
  void finish_front() noexcept;
  bool run_share(tagged offer, unsigned owner) noexcept;
  task &at(std::uint64_t position) noexcept {
    return reinterpret_cast<task *>(ring_.data())[position % capacity];
  }

  pool &pool_;
  const bool runs_tiny_tasks_;
  aligned_bytes ring_;
  std::vector<share> shares_;

  // The submitter's.
  alignas(64) std::atomic<std::uint64_t> submitted_{0};
  aligned_bytes data_;
  std::size_t data_used_ = 0;

  alignas(64) std::atomic<std::uint64_t> finished_{0};
  std::atomic<bool> driven_{false}; ///< Some thread has the duty to offer the next task.
  std::atomic<tagged> offer_{0};    ///< The front task and all its chunks, or zero.

  /// Ticks spent on the front task above `count_bits`, and chunks finished below.
  alignas(64) std::atomic<std::uint64_t> progress_{0};
  event_count changed_;
};

} // namespace falx::runtime::cpu
