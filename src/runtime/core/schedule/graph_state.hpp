// The deferred commands and their workers. Only graph.cpp and packing.cpp see this.
#pragma once

#include "core/schedule/command.hpp"
#include "core/support/immortal.hpp"

#include <boost/intrusive/list.hpp>

#include <condition_variable>
#include <deque>

namespace falx::runtime {

struct graph {
  static constexpr std::size_t usual_backlog_limit = 16384;

  graph();

  /// Whether the submitter has been let past the usual limit, because nothing moved.
  bool is_held_up() const noexcept {
    return backlog_limit.load(std::memory_order_relaxed) != usual_backlog_limit;
  }

  /// Needs the mutex.
  void remove(command &node) {
    commands.erase(commands.iterator_to(node));
    --backlog;
  }

  std::mutex mutex;
  std::condition_variable changed; ///< An event was issued, or a worker ran out of work.
  std::condition_variable has_work;
  std::condition_variable has_room;

  /// Owns them. Each comes after all that it waits for.
  boost::intrusive::list<
      command, boost::intrusive::member_hook<command, decltype(command::in_graph), &command::in_graph>>
      commands;
  std::deque<command *> ready;
  unsigned workers = 0;
  unsigned idle_workers = 0; ///< With those that are starting.

  std::atomic<std::uint64_t> finished{0};
  std::atomic<std::size_t> backlog{0}; ///< The number of commands, for those who do not hold the mutex.
  std::atomic<std::size_t> backlog_limit{usual_backlog_limit};
};

} // namespace falx::runtime
