#include "backends/check/history.hpp"

#include "core/support/immortal.hpp"

#include <algorithm>

namespace falx::runtime::check {

history &commands() { return immortal<history>(); }

command_id history::add(const frontier &after) {
  node added{++latest_, 0, {}};
  for (const auto &[chain, direct] : after)
    if (const auto earlier = pending_.find(direct); earlier != pending_.end()) {
      include(added.before, direct);
      include(added.before, earlier->second.before);
      added.floor = std::max(added.floor, earlier->second.floor);
    }
  std::erase_if(added.before, [&](const auto &entry) { return entry.second < added.floor; });
  if (const auto ends_chain = std::ranges::find_if(
          added.before, [&](const auto &entry) { return tails_.contains(entry.second); });
      ends_chain != added.before.end())
    added.chain = ends_chain->first;
  if (follows_all(added, latest_)) {
    added.floor = latest_;
    added.before.clear();
  }

  std::deque<command_id> &members = chains_[added.chain];
  if (!members.empty())
    tails_.erase(members.back());
  members.push_back(latest_);
  tails_.emplace(latest_, added.chain);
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
  const auto found = pending_.find(one);
  if (found == pending_.end())
    return;
  for (const auto &[chain, last] : found->second.before)
    retire_prefix(chain, last);
  while (pending_.begin()->first < found->second.floor)
    retire_prefix(pending_.begin()->second.chain, pending_.begin()->first);
}

void history::retire_prefix(command_id chain, command_id last) {
  const auto found = chains_.find(chain);
  if (found == chains_.end())
    return;
  std::deque<command_id> &members = found->second;
  for (; !members.empty() && members.front() <= last; members.pop_front()) {
    pending_.erase(members.front());
    tails_.erase(members.front());
  }
  if (members.empty())
    chains_.erase(found);
}

bool history::precedes(command_id earlier, command_id later) const {
  const auto first = pending_.find(earlier), second = pending_.find(later);
  if (first == pending_.end() || second == pending_.end() || earlier == later ||
      earlier < second->second.floor)
    return true;
  const auto latest = second->second.before.find(first->second.chain);
  return latest != second->second.before.end() && latest->second >= earlier;
}

bool history::follows_all(const node &one, command_id own) const {
  return std::all_of(tails_.lower_bound(one.floor), tails_.end(), [&](const auto &tail) {
    const auto latest = one.before.find(tail.second);
    return tail.first == own || (latest != one.before.end() && latest->second == tail.first);
  });
}

bool history::follows_all(command_id one) const {
  const auto found = pending_.find(one);
  return found == pending_.end() || follows_all(found->second, one);
}

} // namespace falx::runtime::check
