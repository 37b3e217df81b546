#include "run/block.hpp"

#include "read/tokens.hpp"

#include <algorithm>

namespace ptx {
namespace {

using enum thread::status;

extent position_in(const extent &size, std::uint32_t index) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

std::string text_of(const extent &position) {
  return "(" + std::to_string(position[0]) + ", " + std::to_string(position[1]) + ", " +
         std::to_string(position[2]) + ")";
}

/// Lanes may meet at different places in the code, but only in the same operation with the same mask.
bool meets(const thread &first, const thread &second) {
  if (second.state != first.state)
    return false;
  if (first.state == at_convergence)
    return first.next == second.next;
  return first.awaited == second.awaited && first.current().finish == second.current().finish &&
         first.current().mode == second.current().mode;
}

/// Completes the collective that `first` waits at, if every lane that it names has arrived or exited.
bool complete(std::span<thread> warp, const thread &first) {
  meeting met;
  for (unsigned lane = 0; lane < warp.size(); ++lane) {
    if (warp[lane].state == exited || (first.awaited >> lane & 1) == 0)
      continue;
    if (meets(first, warp[lane])) {
      met.lanes |= 1U << lane;
      met.offers[lane] = warp[lane].offer;
    } else if (first.state == at_warp) {
      return false;
    }
  }
  for (unsigned lane = 0; lane < warp.size(); ++lane)
    if (thread &each = warp[lane]; (met.lanes >> lane & 1) != 0) {
      each.current().finish(each, each.current(), met);
      each.state = running;
    }
  return true;
}

bool complete_any(std::span<thread> warp, thread::status waiting) {
  return std::ranges::any_of(
      warp, [&](const thread &each) { return each.state == waiting && complete(warp, each); });
}

} // namespace

void thread::enter(const function &callee) {
  const bool is_call = inside != nullptr;
  const std::size_t old_first = is_call ? registers - storage.registers.data() : 0;
  const std::size_t first = is_call ? old_first + inside->registers : 0;
  const std::size_t frame = is_call ? align_up(frame_end(), 64) : 0;
  if (storage.registers.size() < first + callee.registers)
    storage.registers.resize(first + callee.registers, poison_word);
  if (storage.stack.size() < frame + callee.frame_bytes + slack)
    storage.stack.resize(frame + callee.frame_bytes + slack);
  std::fill_n(&storage.stack[frame], callee.frame_bytes, std::byte{poison_byte});
  registers = &storage.registers[first];
  if (is_call) {
    storage.frames.push_back({inside, &current(), old_first, stack_bytes() + callee.stack_bytes, allocated});
    std::copy_n(&storage.registers[old_first], fixed_registers, registers);
  }
  registers[always_zero] = 0;
  registers[frame_address] = first_address + frame;
  inside = &callee;
  allocated = 0;
  next = callee.code.data();
}

block::block(grid_state &grid)
    : grid_(grid), threads_(grid.request.block[0] * grid.request.block[1] * grid.request.block[2]) {
  for (std::size_t first = 0; first < threads_.size(); first += warp_size)
    warps_.emplace_back(&threads_[first], std::min<std::size_t>(warp_size, threads_.size() - first));
}

void block::start(const extent &id) {
  id_ = id;
  alive_ = threads_.size();
  interrupts_ = grid_.random() % 2 == 0;
  const std::vector<region> &variables = grid_.request.code.home->shared_variables;
  shared_.resize(variables.size());
  shared_[0].assign(grid_.request.dynamic_shared_bytes + slack, std::byte{poison_byte});
  for (const std::size_t index : grid_.entry.shared_variables)
    shared_[index].assign(variables[index].bytes + slack, std::byte{poison_byte});
  for (thread &each : threads_)
    each.state = unborn;
}

void block::start_thread(thread &self) {
  if (!grid_.spare_storage.empty()) {
    self.storage = std::move(grid_.spare_storage.back());
    grid_.spare_storage.pop_back();
  }
  self.storage.frames.clear();
  self.grid = &grid_;
  self.shared = &shared_;
  self.inside = nullptr;
  self.precedes_previous_kernel = grid_.request.starts_early;
  self.enter(grid_.entry);

  const std::uint32_t index = &self - threads_.data(), lane = index % warp_size;
  std::ranges::copy(position_in(grid_.request.block, index), self.registers + thread_id);
  std::ranges::copy(grid_.request.block, self.registers + block_size);
  std::ranges::copy(id_, self.registers + block_id);
  std::ranges::copy(grid_.request.grid, self.registers + grid_size);
  self.registers[lane_id] = lane;
  self.registers[warp_id] = index / warp_size;
  self.registers[this_lane] = 1U << lane;
  self.registers[lower_lanes] = (1U << lane) - 1;
  self.registers[higher_lanes] = ~1U << lane;
}

void block::run_thread(thread &self) {
  if (self.state == unborn)
    start_thread(self);
  self.state = running;
  self.patience = 1 + grid_.random() % 16;
  self.lease = interrupts_ ? 1 + grid_.random() % 16 : 0;
  std::uint64_t executed = 0;
  try {
    for (; self.state == running; ++executed)
      if (const instruction &step = *self.next++; self.holds(step.guard))
        step.run(self, step);
  } catch (const fault &problem) {
    fail(self, problem.cause, problem.what());
  }
  grid_.done.instructions += executed;
  if (self.state == exited) {
    --alive_;
    grid_.spare_storage.push_back(std::move(self.storage));
  }
}

void block::run_warp(std::span<thread> warp) {
  bool resumed = true;
  while (resumed) {
    const unsigned scramble = grid_.random() % warp_size;
    bool has_paused = false;
    for (unsigned turn = 0; turn < warp_size; ++turn)
      if (const unsigned lane = turn ^ scramble; lane < warp.size() && warp[lane].state <= gave_way) {
        run_thread(warp[lane]);
        has_paused |= warp[lane].state <= gave_way;
        polled_ |= warp[lane].state == gave_way;
      }
    resumed = complete_any(warp, at_warp) || complete_any(warp, at_convergence);
    // The other warps get their turn before a lane that has paused goes on.
    paused_ |= has_paused;
    resumed &= !has_paused;
  }
}

bool block::pass_barrier() {
  meeting met;
  const thread *first = nullptr;
  for (const std::span<thread> warp : warps_) {
    const thread *first_of_warp = nullptr;
    for (const thread &each : warp) {
      if (each.state == exited)
        continue;
      first = first ? first : &each;
      first_of_warp = first_of_warp ? first_of_warp : &each;
      if (each.state != at_barrier || each.awaited != first->awaited)
        return false;
      if (const bool is_aligned = each.current().mode != 0; is_aligned && each.next != first_of_warp->next)
        fail(each, fault::kind::undefined,
             "its warp is split between this barrier and the one at line " +
                 std::to_string(first_of_warp->current().line));
      ++met.arrivals;
      met.votes += each.offer;
    }
  }
  for (thread &each : threads_)
    if (each.state == at_barrier) {
      each.current().finish(each, each.current(), met);
      each.state = running;
    }
  return true;
}

bool block::run() {
  constexpr int turns = 8;
  for (int polls = 0; alive_ != 0 && polls < turns; polls += polled_ ? 1 : 0) {
    paused_ = polled_ = false;
    std::ranges::shuffle(warps_, grid_.random);
    for (const std::span<thread> warp : warps_)
      run_warp(warp);
    if (!paused_ && alive_ != 0 && !pass_barrier())
      fail_to_meet();
  }
  return alive_ == 0;
}

void block::fail(const thread &culprit, fault::kind cause, const std::string &problem) const {
  const launch &request = grid_.request;
  throw fault(cause, request.code.name + ", block " + text_of(id_) + ", thread " +
                         text_of(position_in(request.block, &culprit - threads_.data())) + ", " +
                         quote_line(request.code.home->text, culprit.current().line) + ": " + problem);
}

void block::fail_to_meet() const {
  std::map<std::uint32_t, int> waiting;
  const thread *culprit = nullptr;
  for (const thread &each : threads_)
    if (each.state != exited) {
      ++waiting[each.current().line];
      culprit = culprit && culprit->state == at_warp ? culprit : &each;
    }
  std::string problem = "the block would hang";
  for (const auto &[line, count] : waiting)
    problem += "; " + std::to_string(count) + " threads wait at line " + std::to_string(line);
  fail(*culprit, fault::kind::undefined, problem);
}

} // namespace ptx
