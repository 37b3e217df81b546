#include "backends/cpu_common/group_scheduler.hpp"

#include "backends/cpu_common/workspace.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <unwind.h>

namespace falx::runtime::cpu {
namespace {

/// Enough that a kernel which merely reads atomically seldom pays for fibers.
constexpr std::uint32_t initial_patience = 1U << 14;
/// Once items have fibers, a switch costs about as much as this many reads.
constexpr std::uint32_t renewed_patience = 64;

/// A hash of the return addresses of the frames below `top`, or nothing if the program has no unwind tables.
std::optional<std::uint64_t> chain_of_calls(const std::byte *top) noexcept {
  struct walk {
    std::uintptr_t top;
    std::uint64_t hash;
    bool is_whole;
  } state = {reinterpret_cast<std::uintptr_t>(top), 0, false};
  const auto visit = [](_Unwind_Context *frame, void *erased) {
    walk &so_far = *static_cast<walk *>(erased);
    so_far.is_whole = _Unwind_GetCFA(frame) > so_far.top;
    if (so_far.is_whole)
      return _URC_END_OF_STACK;
    so_far.hash = std::rotl((so_far.hash ^ _Unwind_GetIP(frame)) * 0x9e3779b97f4a7c15, 29);
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(visit, &state);
  return state.is_whole ? std::optional(state.hash) : std::nullopt;
}

} // namespace

void group_scheduler::run_groups(const void *closure, const abi::geometry &shape, std::uint64_t first,
                                 std::uint64_t last, row_entry row) {
  cpu_thread &self = this_thread;
  closure_ = closure;
  row_ = row;
  std::copy_n(shape.count, abi::axes, self.group_count);
  std::copy_n(shape.local, abi::axes, self.local_size);
  self.group_id[0] = first % shape.count[0];
  self.group_id[1] = first / shape.count[0] % shape.count[1];
  self.group_id[2] = first / shape.count[0] / shape.count[1];
  for (; first < last; ++first) {
    run_group();
    for (int axis = 0; axis < abi::axes && ++self.group_id[axis] == shape.count[axis]; ++axis)
      self.group_id[axis] = 0;
  }
  row_ = nullptr;
  if (stacks_ && stacks_->is_borrowed())
    drop_fibers();
}

void group_scheduler::drop_fibers() noexcept {
  fibers_.clear();
  stacks_.reset();
}

void group_scheduler::provide_fibers(std::size_t count) noexcept {
  std::size_t bytes = item_stack_bytes_;
  if (stacks_) {
    const std::deque<stack> &present = stacks_->stacks();
    if (fibers_.size() >= count && present.front().bytes() >= bytes)
      return;
    // Kernels that take turns would otherwise replace each other's stacks for ever.
    count = std::max(count, present.size());
    bytes = std::max(bytes, present.front().bytes());
  }
  drop_fibers();
  items_.resize(std::max(items_.size(), count));
  stacks_.emplace(count, bytes);
  for (std::size_t index = 0; index < count; ++index)
    items_[index].stack = &fibers_.emplace_back(stacks_->stacks()[index], &fiber_body, index);
}

void group_scheduler::run_group() {
  cpu_thread &self = this_thread;
  self.patience = initial_patience;
  for (std::uint32_t z = 0; z < self.local_size[2]; ++z)
    for (std::uint32_t y = 0; y < self.local_size[1]; ++y) {
      self.local_id[1] = item_cursor{y};
      self.local_id[2] = item_cursor{z};
      run_row(0, self.local_size[0]);
      if (self.mode == group_mode::fibers) {
        pass_on();
        self.mode = group_mode::loop;
        return;
      }
    }
}

// The alignment gives every item the same depth of stack at the same place, whatever its frames align.
void group_scheduler::run_row(std::uint32_t first, std::uint32_t last) {
  alignas(128) const std::byte mark{};
  row_frame_ = &mark;
  row_(closure_, first, last);
  row_frame_ = nullptr;
}

void group_scheduler::start_fibers() noexcept {
  cpu_thread &self = this_thread;
  const std::uint32_t size = detail::work_group_size();
  self.mode = group_mode::fibers;
  width_ = self.sub_group_width;
  width_log2_ = std::countr_zero(width_);
  team_count_ = (size + width_ - 1) / width_;
  host_ = running_ = portable::local_linear_id();
  provide_fibers(size);
  teams_.resize(std::max<std::size_t>(teams_.size(), team_count_));

  // The masks are all empty after a work-group.
  std::uint32_t index = 0;
  for (std::uint32_t z = 0; z < self.local_size[2]; ++z)
    for (std::uint32_t y = 0; y < self.local_size[1]; ++y)
      for (std::uint32_t x = 0; x < self.local_size[0]; ++x, ++index) {
        item &member = items_[index];
        member.id[0] = item_cursor{x};
        member.id[1] = item_cursor{y};
        member.id[2] = item_cursor{z};
        if (index > host_)
          teams_[index >> width_log2_].ready_lanes |= 1U << (index & (width_ - 1));
      }
}

void group_scheduler::fiber_body() {
  group_scheduler &self = workspace::get().scheduler;
  for (;;) {
    const auto x = static_cast<std::uint32_t>(this_thread.local_id[0]);
    self.run_row(x, x + 1);
    self.pass_on();
  }
}

group_scheduler::sub_group &group_scheduler::enter() noexcept {
  if (this_thread.mode == group_mode::loop) [[unlikely]] {
    if (!row_) {
      std::fputs("falx: a group function was called outside an nd_range kernel\n", stderr);
      std::abort();
    }
    start_fibers();
  }
  return teams_[running_ >> width_log2_];
}

void group_scheduler::barrier() noexcept {
  if (!row_) // A hierarchical kernel, whose group is one item.
    return;
  sub_group &team = enter();
  team.barrier_lanes |= lane_bit();
  pass_on();
}

void group_scheduler::yield() noexcept {
  this_thread.patience = row_ ? renewed_patience : initial_patience;
  if (row_) {
    sub_group &team = enter();
    team.yielded_lanes |= lane_bit();
    pass_on();
  }
}

lane_exchange group_scheduler::meet_among(std::uint32_t lanes, std::uint64_t value,
                                          std::uint32_t source) noexcept {
  if (std::has_single_bit(lanes))
    return {value, value != 0 ? lanes : 0};
  sub_group &team = enter();
  const std::uint32_t own = running_, index = own >> width_log2_;
  items_[own].awaited = lanes;
  items_[own].source = source;
  items_[own].offer = value;
  team.parted_lanes |= lane_bit();
  // A member may still be in a meeting of fewer lanes.
  bool all_are_here = (team.parted_lanes & lanes) == lanes;
  for (std::uint32_t rest = lanes; all_are_here && rest != 0; rest &= rest - 1)
    all_are_here = items_[index << width_log2_ | std::countr_zero(rest)].awaited == lanes;
  if (all_are_here)
    conclude_among(index, lanes);
  pass_on();
  return items_[own].answer;
}

/// All get their answers now, since each may be at its next meeting before another runs again.
void group_scheduler::conclude_among(std::uint32_t team, std::uint32_t lanes) noexcept {
  item *const members = &items_[team << width_log2_];
  std::uint32_t nonzero = 0;
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1)
    nonzero |= members[std::countr_zero(rest)].offer != 0 ? rest & -rest : 0;
  for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
    item &member = members[std::countr_zero(rest)];
    const bool has_source = member.source < width_ && (lanes >> member.source & 1) != 0;
    member.answer = {has_source ? members[member.source].offer : member.offer, nonzero};
  }
  teams_[team].parted_lanes &= ~lanes;
  teams_[team].ready_lanes |= lanes;
}

// A lane in a call has yet to reach what follows that call, so the deeper one is behind.
void group_scheduler::keep_step(const void *frame, std::uint32_t place) noexcept {
  if (!row_)
    return;
  const auto depth = static_cast<std::uint64_t>(row_frame_ - static_cast<const std::byte *>(frame));
  pause(~depth << 32 | place);
}

// These lanes count as behind any in `keep_step`, whose highest bit is set.
std::uint32_t group_scheduler::gather() noexcept {
  const std::optional<std::uint64_t> chain = row_ ? chain_of_calls(row_frame_) : std::nullopt;
  return chain ? pause(*chain >> 1) : 1U << primitive::lane();
}

/// Returns the lanes that go on with the caller.
std::uint32_t group_scheduler::pause(std::uint64_t progress) noexcept {
  sub_group &team = enter();
  items_[running_].progress = progress;
  team.paused_lanes |= lane_bit();
  pass_on();
  return team.resumed_lanes;
}

void group_scheduler::resume_hindmost(std::uint32_t index) noexcept {
  sub_group &team = teams_[index];
  std::uint64_t least = UINT64_MAX;
  for (std::uint32_t rest = team.paused_lanes; rest != 0; rest &= rest - 1) {
    const std::uint64_t progress = items_[index << width_log2_ | std::countr_zero(rest)].progress;
    if (progress <= least)
      team.ready_lanes = (progress == least ? team.ready_lanes : 0) | (rest & -rest);
    least = std::min(least, progress);
  }
  team.resumed_lanes = team.ready_lanes;
  team.paused_lanes &= ~team.ready_lanes;
}

/// A lane of the sub-group that can run, if there is one.
std::uint32_t group_scheduler::take_from(std::uint32_t index) noexcept {
  sub_group &team = teams_[index];
  if (team.ready_lanes == 0 && team.paused_lanes != 0)
    resume_hindmost(index);
  if (team.ready_lanes == 0 && team.parted_lanes != 0 && team.yielded_lanes == 0) [[unlikely]]
    conclude_among(index, team.parted_lanes); // The lanes that they wait for will never come.
  if (team.ready_lanes == 0) {
    if (team.meeting_lanes == 0 || team.yielded_lanes != 0)
      return nobody;
    team.ready_lanes = std::exchange(team.meeting_lanes, 0);
    ++team.round;
  }
  const std::uint32_t lane = std::countr_zero(team.ready_lanes);
  team.ready_lanes &= team.ready_lanes - 1;
  return index << width_log2_ | lane;
}

bool group_scheduler::release(std::uint32_t sub_group::*waiting) noexcept {
  std::uint32_t any = 0;
  for (std::uint32_t index = 0; index < team_count_; ++index)
    any |= teams_[index].ready_lanes = std::exchange(teams_[index].*waiting, 0);
  return any != 0;
}

/// Sub-groups take turns in order, and each runs for as long as it can. So none before the running one is
/// ready.
std::uint32_t group_scheduler::choose_next() noexcept {
  for (std::uint32_t index = running_ >> width_log2_;; index = 0) {
    for (; index < team_count_; ++index)
      if (const std::uint32_t next = take_from(index); next != nobody)
        return next;
    if (!release(&sub_group::yielded_lanes) && !release(&sub_group::barrier_lanes))
      return nobody;
  }
}

/// The running item has been put in a mask, or has returned. When all have, the thread's own stack goes on.
void group_scheduler::pass_on() noexcept {
  const std::uint32_t next = choose_next();
  running_ = next == nobody ? host_ : next;
  const item &member = items_[running_];
  std::copy_n(member.id, abi::axes, this_thread.local_id);
  fiber &target = running_ == host_ ? *own_stack_ : *member.stack;
  if (&target == current_)
    return;
  this_thread.stack_floor = target.bottom() + stack_reserve_;
  const std::byte *const own_row_frame = row_frame_;
  std::exchange(current_, &target)->switch_to(target);
  row_frame_ = own_row_frame;
  if (is_abandoning_) [[unlikely]]
    abandon();
}

void group_scheduler::abandon() noexcept {
  is_abandoning_ = true;
  if (current_ != own_stack_) // It waits in `pass_on`, and comes here again.
    std::exchange(current_, own_stack_)->switch_to(*own_stack_);
  _longjmp(escape, 1);
}

void group_scheduler::recover() noexcept {
  is_abandoning_ = false;
  row_ = nullptr;
  teams_.clear();
  drop_fibers();
  this_thread.mode = group_mode::loop;
  std::ranges::fill(this_thread.local_size, 1);
  std::ranges::fill(this_thread.local_id, item_cursor{0});
}

} // namespace falx::runtime::cpu
