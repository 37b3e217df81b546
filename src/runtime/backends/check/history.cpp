#include "backends/check/history.hpp"

#include "core/support/immortal.hpp"

#include <algorithm>

namespace falx::runtime::check {

history &commands() { return immortal<history>(); }

command_id history::add(const frontier &after) {
  node added{++latest_, {}};
  for (const auto &[chain, direct] : after) {
    const auto earlier = pending_.find(direct);
    if (earlier == pending_.end())
      continue;
    include(added.before, direct);
    include(added.before, earlier->second.before);
    if (chains_[chain].back() == direct)
      added.chain = chain;
  }
  chains_[added.chain].push_back(latest_);
  pending_.emplace(latest_, std::move(added));
  return latest_;
}

void history::include(frontier &commands, command_id one) const {
  if (const auto found = pending_.find(one); found != pending_.end()) {
    command_id &latest = commands[found->second.chain];
    latest = std::max(latest, one);
  }
  // A frontier that lives long would otherwise keep an entry for each chain that there ever was.
  while (!commands.empty() && !is_pending(commands.begin()->second))
    commands.erase(commands.begin());
}

void history::include(frontier &commands, const frontier &more) const {
  for (const auto &[chain, one] : more)
    include(commands, one);
}

void history::retire(command_id one) {
  if (const auto found = pending_.find(one); found != pending_.end()) {
    const command_id chain = found->second.chain;
    retire_predecessors(one);
    retire_prefix(chain, one);
  }
}

void history::retire(const frontier &commands) {
  for (const auto &[chain, one] : commands)
    retire(one);
}

void history::retire_predecessors(command_id one) {
  if (const auto found = pending_.find(one); found != pending_.end())
    for (const auto &[chain, last] : found->second.before)
      retire_prefix(chain, last);
}

void history::retire_prefix(command_id chain, command_id last) {
  const auto found = chains_.find(chain);
  if (found == chains_.end())
    return;
  std::deque<command_id> &members = found->second;
  for (; !members.empty() && members.front() <= last; members.pop_front())
    pending_.erase(members.front());
  if (members.empty())
    chains_.erase(found);
}

bool history::precedes(command_id earlier, command_id later) const {
  const auto first = pending_.find(earlier), second = pending_.find(later);
  if (first == pending_.end() || second == pending_.end() || earlier == later)
    return true;
  const auto latest = second->second.before.find(first->second.chain);
  return latest != second->second.before.end() && latest->second >= earlier;
}

bool history::follows_all(command_id one) const {
  return std::ranges::all_of(chains_, [&](const auto &chain) { return precedes(chain.second.back(), one); });
}

} // namespace falx::runtime::check
