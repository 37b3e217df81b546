// The state of a stretch of a buffer: where it is valid, and which commands a new access must follow.
//
// The state runs ahead of execution. It describes the moment when all that has been submitted is done.
#pragma once

#include "core/schedule/event.hpp"

#include <cstdint>
#include <span>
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
class segment_map {
public:
  explicit segment_map(std::size_t bytes) : segments_{segment(0, bytes)} {}

  std::span<segment> all() noexcept { return segments_; }
  /// Splits segments so that some cover exactly these bytes.
  std::span<segment> cover(std::size_t offset, std::size_t bytes);
  /// Joins neighbours whose state is the same.
  void merge(std::span<segment> alike);

private:
  std::size_t split_at(std::size_t offset);

  std::vector<segment> segments_;
};

} // namespace falx::runtime
