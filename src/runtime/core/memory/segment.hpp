// The state of a stretch of a buffer: where it is valid, and which commands a new access must follow.
//
// The state runs ahead of execution. It describes the moment when all that has been submitted is done.
#pragma once

#include "core/schedule/event.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <thread>
#include <vector>

namespace falx::runtime {

/// Numbers the copies of one buffer.
using place_id = unsigned;
inline constexpr place_id host_place = 0;
inline constexpr place_id every_place = ~0U;

struct buffer_user {
  event_ref event;
  /// A copy, or an earlier use of pooled memory, concerns readers at one place only.
  place_id place = every_place;
  /// Set for a host access, which does not hold back others of the same thread.
  std::thread::id host_thread{};
};

struct buffer_access {
  place_id place;
  bool writes;
  std::thread::id host_thread{};
};

class segment {
public:
  segment(std::size_t first_byte, std::size_t end_byte) : begin(first_byte), end(end_byte) {}

  bool is_valid_at(place_id place) const noexcept { return (valid >> place & 1) != 0; }

  void collect_dependencies(const buffer_access &access, std::vector<event_ref> &after) const;
  void note(const buffer_access &access, const event_ref &event);
  /// `event` writes the memory at `place` without changing the buffer's contents.
  void note_arrival(place_id place, const event_ref &event);

  /// Whether all its users are on timelines, so that waiting for them needs nothing of the program.
  bool is_issued() const noexcept;
  /// Takes on the bytes and the users of the next segment.
  void absorb(segment &&next);
  /// Makes the lists of users short, before they are copied for many segments.
  void condense();
  /// For a segment that stands for others: the users that it has for them, and they for it.
  void take_producers(const segment &part, place_id place);
  void take_readers(const segment &whole);

  std::size_t begin;
  std::size_t end;
  std::uint64_t valid = 0; ///< A bit for each place; none while the contents are undefined.

private:
  void add_reader(buffer_user reader);

  std::vector<buffer_user> producers_;
  std::vector<buffer_user> readers_; ///< Since the last write.
  std::size_t prune_at_ = 0;
};

/// Segments that cover a buffer, in order. There is one, unless sub-buffers are in use.
///
/// A write joins the segments that it covers. A read cannot in general, since later commands on one part must
/// not wait for the writers of another. So that many reads of many segments do not cost their product, a read
/// that covers many joins those whose users are issued, and one further segment stands for the rest until the
/// next write.
class segment_map {
  using by_begin = std::map<std::size_t, segment>;

public:
  using range = std::ranges::elements_view<std::ranges::subrange<by_begin::iterator>, 1>;

  explicit segment_map(std::size_t bytes) : bytes_(bytes) { segments_.try_emplace(0, 0, bytes); }

  range all();
  /// The segment that stands for these bytes, if the access repeats the read that it was made for.
  segment *wide_read(std::size_t offset, std::size_t bytes, const buffer_access &access) {
    const bool repeats = wide_ && !access.writes && access.host_thread == std::thread::id{} &&
                         wide_->begin == offset && wide_->end == offset + bytes &&
                         wide_->is_valid_at(access.place);
    return repeats ? &*wide_ : nullptr;
  }
  /// Splits segments so that some cover exactly these bytes.
  range cover(std::size_t offset, std::size_t bytes, const buffer_access &access);
  void note(std::size_t offset, std::size_t bytes, const buffer_access &access, const event_ref &event);

private:
  using stretch = std::ranges::subrange<by_begin::iterator>;

  by_begin::iterator split_at(std::size_t offset);
  stretch split_for(std::size_t offset, std::size_t bytes);
  void join_issued(stretch parts);
  void open_wide_read(stretch parts, place_id place);
  void close_wide_read();

  const std::size_t bytes_;
  by_begin segments_;
  std::optional<segment> wide_; ///< It has the readers that the segments under it lack.
};

} // namespace falx::runtime
