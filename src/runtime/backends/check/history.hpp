// The order that SYCL promises among commands, which is weaker than the order in which they happen to run.
//
// A command is pending until the host has seen that it, or one after it, is complete; from then on it
// precedes everything and is forgotten. Pending commands are strung on chains, each after the one before it,
// so what precedes a command is a vector clock: the latest predecessor on each chain. Two things keep
// those clocks short: a command extends any chain that it follows, and one that follows all others sets a
// floor below which later clocks need no entries.
#pragma once

#include <cstdint>
#include <deque>
#include <map>

namespace falx::runtime::check {

/// They rise in the order of submission. Zero is the runtime's own work, which is always in order.
using command_id = std::uint64_t;

class history {
public:
  /// Some commands: the latest of them on each chain, by the chain's first command.
  using frontier = std::map<command_id, command_id>;

  command_id add(const frontier &after);
  void include(frontier &commands, command_id one) const;
  void include(frontier &commands, const frontier &more) const;

  /// The host knows that the commands are complete.
  void retire(command_id one);
  void retire(const frontier &commands);
  void retire_predecessors(command_id one);

  bool is_pending(command_id one) const { return pending_.contains(one); }
  bool is_idle() const { return pending_.empty(); }
  bool precedes(command_id earlier, command_id later) const;
  bool follows_all(command_id one) const;

private:
  struct node {
    command_id chain;
    command_id floor; ///< All commands below this precede it.
    frontier before;  ///< The others that do, transitively.
  };

  bool follows_all(const node &one, command_id own) const;
  void retire_prefix(command_id chain, command_id last);

  command_id latest_ = 0;
  std::map<command_id, node> pending_;
  std::map<command_id, std::deque<command_id>> chains_;
  std::map<command_id, command_id> tails_; ///< From the last command of each chain to the chain.
};

history &commands();

} // namespace falx::runtime::check
