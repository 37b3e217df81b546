#include "core/memory/segment.hpp"

#include "core/process/trace.hpp"
#include "core/schedule/graph.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

bool is_done(const buffer_user &user) { return user.event->known_done(); }

/// Whether waiting for `later` is also waiting for `earlier`.
bool supersedes(const event_state &later, const event_state &earlier) {
  if (!later.is_issued()) // Asking takes the graph's mutex, which only packing repays.
    return is_packing() && waits_directly(later, earlier);
  return earlier.is_issued() && later.line && later.line == earlier.line &&
         later.sequence >= earlier.sequence;
}

} // namespace

void segment::collect_dependencies(const buffer_access &access, std::vector<event_ref> &after) const {
  const auto add = [&](const buffer_user &user) {
    const bool same_host_thread =
        user.host_thread != std::thread::id{} && user.host_thread == access.host_thread;
    if (!same_host_thread && (tracing || !is_done(user)) && (after.empty() || after.back() != user.event))
      after.push_back(user.event);
  };
  for (const buffer_user &producer : producers_)
    if (access.writes || producer.place == every_place || producer.place == access.place)
      add(producer);
  if (access.writes)
    std::ranges::for_each(readers_, add);
}

void segment::note(const buffer_access &access, const event_ref &event) {
  buffer_user user{event, every_place, access.host_thread};
  if (!access.writes)
    return add_reader(std::move(user));

  // A command stands for all that it follows. A host access may have skipped some, or be given up early.
  if (access.host_thread == std::thread::id{}) {
    producers_.clear();
    readers_.clear();
    prune_at_ = 0;
  } else {
    std::erase_if(producers_, is_done);
  }
  producers_.push_back(std::move(user));
  valid = std::uint64_t{1} << access.place;
}

void segment::note_arrival(place_id place, const event_ref &event) {
  std::erase_if(producers_, is_done);
  producers_.push_back({event, place});
}

void segment::add_reader(buffer_user reader) {
  const auto superseded = [&](const buffer_user &old) {
    return is_done(old) || supersedes(*reader.event, *old.event);
  };
  if (!readers_.empty() && superseded(readers_.back()))
    readers_.pop_back();
  if (readers_.size() >= prune_at_) {
    std::erase_if(readers_, superseded);
    prune_at_ = 2 * readers_.size() + 4;
  }
  readers_.push_back(std::move(reader));
}

std::size_t segment_map::split_at(std::size_t offset) {
  const auto around = std::ranges::upper_bound(segments_, offset, {}, &segment::end);
  const auto index = static_cast<std::size_t>(around - segments_.begin());
  if (around == segments_.end() || around->begin == offset)
    return index;
  segment front = *around;
  front.end = around->begin = offset;
  segments_.insert(around, std::move(front));
  return index + 1;
}

std::span<segment> segment_map::cover(std::size_t offset, std::size_t bytes) {
  if (bytes == 0)
    return {};
  if (bytes == segments_.back().end)
    return segments_;
  const std::size_t first = split_at(offset);
  const std::size_t last = split_at(offset + bytes);
  return all().subspan(first, last - first);
}

void segment_map::merge(std::span<segment> alike) {
  if (alike.size() < 2)
    return;
  alike.front().end = alike.back().end;
  const auto first = segments_.begin() + (alike.data() - segments_.data());
  segments_.erase(first + 1, first + static_cast<std::ptrdiff_t>(alike.size()));
}

} // namespace falx::runtime
