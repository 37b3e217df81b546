#include "core/memory/segment.hpp"

#include "core/schedule/graph.hpp"
#include "core/schedule/observer.hpp"
#include "core/schedule/packing.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

/// Up to this many segments or users are simply gone through.
constexpr std::size_t few = 16;

bool is_of_host(const buffer_user &user) { return user.host_thread != std::thread::id{}; }
bool is_done(const buffer_user &user) { return user.event->known_done(); }

/// Whether waiting for `later` is also waiting for `earlier`.
bool supersedes(const event_state &later, const event_state &earlier) {
  if (!later.is_issued())
    return stands_for(later, earlier);
  return earlier.is_issued() && later.line && later.line == earlier.line &&
         later.sequence >= earlier.sequence;
}

/// Keeps only the last of those that are on one timeline, and if many are left, lets one event stand for
/// them.
void shorten(std::vector<buffer_user> &users) {
  std::erase_if(users, is_done);
  std::map<std::pair<const timeline *, place_id>, buffer_user> last_of;
  std::vector<buffer_user> kept;
  for (buffer_user &user : users)
    if (!user.event->is_issued() || !user.event->line)
      kept.push_back(std::move(user));
    else if (buffer_user &last = last_of[{user.event->line, user.place}];
             !last.event || supersedes(*user.event, *last.event))
      last = std::move(user);
  for (auto &[where, last] : last_of)
    kept.push_back(std::move(last));

  const auto common = std::ranges::partition(
      kept, [](const buffer_user &user) { return is_of_host(user) || user.place != every_place; });
  if (common.size() > few) {
    std::vector<event_ref> events;
    for (const buffer_user &user : common)
      events.push_back(user.event);
    kept.erase(common.begin(), common.end());
    kept.push_back({join(std::move(events))});
  }
  users = std::move(kept);
}

template <class Range> bool has_many(const Range &parts) {
  return std::ranges::next(parts.begin(), few, parts.end()) != parts.end();
}

} // namespace

void segment::collect_dependencies(const buffer_access &access, std::vector<event_ref> &after) const {
  const auto add = [&](const buffer_user &user) {
    const bool same_host_thread =
        user.host_thread != std::thread::id{} && user.host_thread == access.host_thread;
    if (!same_host_thread && (whole_graph_is_observed || !is_done(user)) &&
        (after.empty() || after.back() != user.event))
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

bool segment::is_issued() const noexcept {
  const auto issued = [](const buffer_user &user) { return user.event->is_issued(); };
  return std::ranges::all_of(producers_, issued) && std::ranges::all_of(readers_, issued);
}

void segment::absorb(segment &&next) {
  end = next.end;
  std::ranges::move(next.producers_, std::back_inserter(producers_));
  std::ranges::move(next.readers_, std::back_inserter(readers_));
}

void segment::condense() {
  for (std::vector<buffer_user> *users : {&producers_, &readers_})
    if (users->size() > few)
      shorten(*users);
}

void segment::take_producers(const segment &part, place_id place) {
  for (const buffer_user &producer : part.producers_)
    if (producer.place == every_place || producer.place == place)
      producers_.push_back({producer.event});
}

void segment::take_readers(const segment &whole) {
  for (const buffer_user &reader : whole.readers_)
    add_reader(reader);
}

segment_map::by_begin::iterator segment_map::split_at(std::size_t offset) {
  if (offset == bytes_)
    return segments_.end();
  const auto around = std::prev(segments_.upper_bound(offset));
  segment &front = around->second;
  if (front.begin == offset)
    return around;
  front.condense();
  const auto back = segments_.emplace_hint(std::next(around), offset, front);
  front.end = back->second.begin = offset;
  return back;
}

segment_map::stretch segment_map::split_for(std::size_t offset, std::size_t bytes) {
  if (bytes == bytes_) [[likely]]
    return {bytes == 0 ? segments_.end() : segments_.begin(), segments_.end()};
  if (bytes == 0)
    return {segments_.end(), segments_.end()};
  const auto first = split_at(offset);
  return {first, split_at(offset + bytes)};
}

void segment_map::join_issued(stretch parts) {
  for (auto front = parts.begin(); front != parts.end(); ++front) {
    segment &joined = front->second;
    if (!joined.is_issued())
      continue;
    for (auto next = std::next(front);
         next != parts.end() && next->second.valid == joined.valid && next->second.is_issued();
         next = segments_.erase(next))
      joined.absorb(std::move(next->second));
    joined.condense();
  }
}

void segment_map::open_wide_read(stretch parts, place_id place) {
  close_wide_read();
  segment whole(parts.front().first, std::prev(parts.end())->second.end);
  whole.valid = std::uint64_t{1} << place;
  for (const auto &[begin, part] : parts)
    whole.take_producers(part, place);
  whole.condense();
  wide_ = std::move(whole);
}

void segment_map::close_wide_read() {
  if (!wide_) [[likely]]
    return;
  wide_->condense();
  for (auto &[begin, part] : split_for(wide_->begin, wide_->end - wide_->begin))
    part.take_readers(*wide_);
  wide_.reset();
}

segment_map::range segment_map::all() {
  close_wide_read();
  return range(stretch(segments_));
}

segment_map::range segment_map::cover(std::size_t offset, std::size_t bytes, const buffer_access &access) {
  if (access.writes)
    close_wide_read();
  const stretch parts = split_for(offset, bytes);
  if (segments_.size() > few && !access.writes && has_many(parts))
    join_issued(parts);
  return range(parts);
}

void segment_map::note(std::size_t offset, std::size_t bytes, const buffer_access &access,
                       const event_ref &event) {
  if (segment *known = wide_read(offset, bytes, access))
    return known->note(access, event);
  if (access.writes)
    close_wide_read();
  const stretch parts = split_for(offset, bytes);
  const bool is_command = access.host_thread == std::thread::id{};
  if (segments_.size() > 1 && !parts.empty() && is_command) {
    if (access.writes) {
      segment &whole = parts.front().second;
      whole.end = offset + bytes;
      segments_.erase(std::next(parts.begin()), parts.end());
      return whole.note(access, event);
    }
    // The same command group may have written some of the bytes at another place.
    const auto is_readable = [&](const segment &part) {
      return part.valid == 0 || part.is_valid_at(access.place);
    };
    if (has_many(parts) && std::ranges::all_of(range(parts), is_readable)) {
      open_wide_read(parts, access.place);
      return wide_->note(access, event);
    }
  }
  for (auto &[begin, part] : parts)
    part.note(access, event);
}

} // namespace falx::runtime
