// Lets threads wait for "something changed" with no lock, and costs the notifier no system call while they
// spin.
#pragma once

#include "backends/cpu_common/task.hpp"

#include <atomic>
#include <climits>
#include <cstdint>

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace falx::runtime::cpu {

/// A waiter reads `generation`, checks its condition, and waits for that generation to pass.
class alignas(64) event_count {
public:
  std::uint32_t generation() const noexcept { return generation_.load(); }

  void notify(int sleepers = INT_MAX) noexcept {
    generation_.fetch_add(1);
    if (asleep_.load() != 0)
      syscall(SYS_futex, &generation_, FUTEX_WAKE_PRIVATE, sleepers, nullptr, nullptr, 0);
  }

  /// May return early.
  void wait(std::uint32_t seen, std::uint64_t spin_ticks) noexcept {
    for (const std::uint64_t start = ticks(); ticks() - start < spin_ticks; __builtin_ia32_pause())
      if (generation() != seen)
        return;
    asleep_.fetch_add(1);
    syscall(SYS_futex, &generation_, FUTEX_WAIT_PRIVATE, seen, nullptr, nullptr, 0);
    asleep_.fetch_sub(1);
  }

private:
  std::atomic<std::uint32_t> generation_{0};
  std::atomic<std::uint32_t> asleep_{0};
};

} // namespace falx::runtime::cpu
