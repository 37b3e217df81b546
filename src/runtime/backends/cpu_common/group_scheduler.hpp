// Runs the items of one work-group on one thread, once they have to wait for each other.
//
// Items start as a plain loop on the thread's own stack. The first one that has to wait keeps that stack, and
// all later ones get fibers; the earlier ones have returned. An item runs until it waits or returns, and then
// switches straight to the next. A collective completes when no other item of its group can run, so items
// that have returned, or that never come, hold nothing up.
#pragma once

#include "backends/cpu_common/fiber.hpp"

#include <falx/device/basics/place.hpp>

#include <array>
#include <csetjmp>
#include <optional>
#include <vector>

namespace falx::runtime::cpu {

inline constexpr std::uint32_t least_sub_group_size = 4;

class group_scheduler {
public:
  /// What the lanes of a sub-group bring to a collective.
  struct meeting {
    std::uint64_t values[abi::default_sub_group_size];
    std::uint32_t combined;
  };

  /// Says which fiber the next kernel starts on, what stack each of its items needs, and how much of that one
  /// more call may take.
  void begin_kernel(fiber &own, std::size_t item_stack_bytes, std::size_t call_bytes) noexcept {
    own_stack_ = current_ = &own;
    item_stack_bytes_ = item_stack_bytes;
    stack_reserve_ = call_bytes + item_stack_bytes / 8;
    this_thread.stack_floor = own.bottom() + stack_reserve_;
  }

  /// Jumps to `escape`, on the fiber that the kernel started on. No frame of the kernel is unwound.
  [[noreturn]] void abandon() noexcept;
  /// After that jump: forgets the items that were waiting.
  void recover() noexcept;
  std::jmp_buf escape;

  void run_groups(const void *closure, const abi::geometry &shape, std::uint64_t first, std::uint64_t last,
                  row_entry row);

  void barrier() noexcept;
  void yield() noexcept;

  /// Calls `contribute(meeting, lane, is_first)` and waits for the other lanes. The result is valid until the
  /// caller waits again.
  template <class Contribute> const meeting &meet(const Contribute &contribute) noexcept {
    sub_group &team = enter();
    meeting &place = team.meetings[team.round % 2];
    contribute(place, running_ & (width_ - 1), team.meeting_lanes == 0);
    team.meeting_lanes |= lane_bit();
    pass_on();
    return place;
  }

  /// Waits only for `lanes`. The sub-group's own collectives wait until no such meeting is open.
  lane_exchange meet_among(std::uint32_t lanes, std::uint64_t value, std::uint32_t source) noexcept;

  /// Waits until no lane of the sub-group is behind the caller, which is at `place` in the function whose
  /// frame is `frame`. Lanes that wait for something else, or that spin, hold nobody up.
  void keep_step(const void *frame, std::uint32_t place) noexcept;
  /// The lanes that have come here by the same chain of calls, once no other lane can run.
  std::uint32_t gather() noexcept;

  bool on_running_stack(const void *pointer) const noexcept { return current_ && current_->holds(pointer); }

private:
  /// Each lane that has not returned and is not running is in one of the six masks.
  struct sub_group {
    std::uint32_t ready_lanes;
    std::uint32_t meeting_lanes;
    std::uint32_t parted_lanes;  ///< Those in `meet_among`.
    std::uint32_t paused_lanes;  ///< Those in `keep_step` or `gather`.
    std::uint32_t resumed_lanes; ///< No state, but the last lanes to have left a pause together.
    std::uint32_t barrier_lanes;
    std::uint32_t yielded_lanes;
    std::uint32_t round;
    meeting meetings[2]; ///< Lanes write the next while others have yet to read the last.
  };

  struct item {
    fiber *stack;
    item_cursor id[abi::axes];
    // What it has brought to `meet_among`, and what it takes away.
    std::uint32_t awaited, source;
    std::uint64_t offer;
    lane_exchange answer;
    std::uint64_t progress; ///< While it is paused. The lanes with the least go on first.
  };

  static constexpr std::uint32_t nobody = ~0U;

  void run_group();
  [[gnu::noinline]] void run_row(std::uint32_t first, std::uint32_t last);
  void start_fibers() noexcept;
  void provide_fibers(std::size_t count) noexcept;
  void drop_fibers() noexcept;
  static void fiber_body();
  sub_group &enter() noexcept;
  std::uint32_t lane_bit() const noexcept { return 1U << (running_ & (width_ - 1)); }
  void conclude_among(std::uint32_t team, std::uint32_t lanes) noexcept;
  std::uint32_t pause(std::uint64_t progress) noexcept;
  void resume_hindmost(std::uint32_t team) noexcept;
  std::uint32_t take_from(std::uint32_t team) noexcept;
  bool release(std::uint32_t sub_group::*waiting) noexcept;
  std::uint32_t choose_next() noexcept;
  void pass_on() noexcept;

  const void *closure_ = nullptr;
  row_entry row_ = nullptr;              ///< Null outside a work-group.
  const std::byte *row_frame_ = nullptr; ///< The running item's frames lie below this.

  std::uint32_t width_ = abi::default_sub_group_size;
  std::uint32_t width_log2_ = 0;
  std::uint32_t team_count_ = 0;
  std::uint32_t running_ = 0;
  std::uint32_t host_ = 0; ///< The item on the thread's own stack.
  fiber *own_stack_ = nullptr;
  fiber *current_ = nullptr;
  std::size_t item_stack_bytes_ = 0;
  std::size_t stack_reserve_ = 0;
  bool is_abandoning_ = false;
  std::optional<stack_set> stacks_;
  std::deque<fiber> fibers_; ///< One on each of the stacks, kept from one work-group to the next.
  std::vector<item> items_;
  std::vector<sub_group> teams_;
};

} // namespace falx::runtime::cpu
