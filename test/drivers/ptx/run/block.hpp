// Schedules the threads of one block, and completes their collectives.
//
// A thread runs alone until it waits, and a warp until all of its lanes wait for the block. So a missing
// barrier gives a wrong value every time, where a GPU would seldom show it. In half of the blocks,
// threads are also interrupted between accesses to shared memory, which shows two that use the same place.
#pragma once

#include "run/thread.hpp"

#include <span>

namespace ptx {

class block {
public:
  explicit block(grid_state &grid);

  void start(const extent &id);
  /// Returns whether all threads have exited. If not, some are polling, perhaps for another block's store.
  bool run();

private:
  void start_thread(thread &self);
  void run_thread(thread &self);
  void run_warp(std::span<thread> warp);
  bool pass_barrier();
  [[noreturn]] void fail(const thread &culprit, fault::kind cause, const std::string &problem) const;
  [[noreturn]] void fail_to_meet() const;

  grid_state &grid_;
  extent id_{};
  std::vector<thread> threads_;
  std::vector<std::span<thread>> warps_;
  std::vector<std::vector<std::byte>> shared_;
  std::size_t alive_ = 0;
  bool interrupts_ = false;
  bool paused_ = false; ///< In this turn, some thread stopped that can go on by itself.
  bool polled_ = false;
};

} // namespace ptx
