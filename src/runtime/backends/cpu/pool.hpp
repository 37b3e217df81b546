// The threads that run CPU work.
//
// There are as many seats as cores to use, and only a thread in a seat runs chunks. Seats 1 and up have
// permanent workers. Seat 0 is for a thread that waits for the work, so that N cores run N busy threads and
// not N + 1. When work is pending and nobody waits for it, a stand-in takes that seat.
#pragma once

#include "backends/cpu_common/event_count.hpp"

#include <mutex>

namespace falx::runtime::cpu {

class task_queue;

class pool {
public:
  static constexpr unsigned no_seat = ~0U;

  explicit pool(unsigned seats);

  unsigned seats() const noexcept { return seats_; }
  std::uint64_t spin_ticks() const noexcept { return spin_ticks_; }

  /// The task queue is served from now on, and must never be destroyed.
  void add(task_queue &tasks) noexcept;
  /// Starts the threads unless they run already.
  void start();
  /// Says that a task queue has this many chunks to run.
  void announce(unsigned chunks) noexcept;

  /// Marks the calling thread as waiting, for as long as it lives.
  class visit {
  public:
    explicit visit(pool &host) noexcept;
    visit(const visit &) = delete;
    visit &operator=(const visit &) = delete;
    ~visit();

    /// The seat that the thread has or can get now, or else `no_seat`.
    unsigned seat() noexcept;

  private:
    pool &host_;
    bool took_seat_ = false;
  };

private:
  void launch_thread();
  void work(unsigned seat) noexcept;
  void stand_in() noexcept;
  bool serve(unsigned seat) noexcept;
  bool pending() const noexcept;

  const unsigned seats_;
  const std::uint64_t spin_ticks_;
  std::atomic<task_queue *> task_queues_{nullptr};

  std::mutex start_mutex_;
  std::atomic<unsigned> launched_{0};
  std::atomic<unsigned> seated_{0};

  event_count announced_;
  event_count roused_; ///< As `announced_`, for the stand-in alone.
  alignas(64) std::atomic<bool> seat_zero_taken_{false};
  std::atomic<unsigned> visitors_{0};
};

} // namespace falx::runtime::cpu
