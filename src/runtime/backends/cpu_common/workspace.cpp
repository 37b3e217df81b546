// Also defines the services of abi/runtime/cpu_thread.hpp, which all go through the thread's workspace.
#include "backends/cpu_common/workspace.hpp"

#include "backends/cpu_common/cooperation.hpp"
#include "core/schedule/stops.hpp"

#include <utility>

#include <pthread.h>

namespace falx::runtime {
namespace cpu {

workspace &workspace::create() noexcept {
  static const pthread_key_t owner = [] {
    pthread_key_t key;
    pthread_key_create(&key, [](void * /*value*/) { delete std::exchange(current, nullptr); });
    return key;
  }();
  current = new (std::nothrow) workspace;
  if (!current)
    out_of_memory("a thread's state", sizeof(workspace));
  pthread_setspecific(owner, current);
  return *current;
}

void workspace::run_errand(std::size_t stack_bytes) noexcept {
  if (!large_stack_ || large_stack_->bytes() < stack_bytes) {
    runner_.reset();
    const auto serve = [] {
      for (workspace &self = get();; self.runner_->switch_to(self.thread_))
        self.errand_.call(self.errand_.body, *self.runner_);
    };
    runner_.emplace(large_stack_.emplace(stack_bytes), serve, 0);
  }
  thread_.switch_to(*runner_);
}

void *workspace::local_static(std::size_t size, std::size_t alignment, std::uint64_t key) noexcept {
  for (auto block = statics_.rbegin(); block != statics_.rend(); ++block)
    if (block->key == key && block->bytes.size() == size && block->alignment == alignment)
      return block->bytes.data();
  return statics_.emplace_back(static_block{alignment, key, {}}).bytes.reserve(size, alignment);
}

abi::address_space workspace::space_of(const void *pointer) const noexcept {
  const std::uintptr_t offset =
      reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(closure.data());
  const bool callers = scheduler.on_running_stack(kernel_frame) && pointer >= kernel_frame;
  if (offset < closure.size() || (scheduler.on_running_stack(pointer) && !callers))
    return abi::address_space::private_;
  const auto holds = [&](const static_block &block) { return block.bytes.contains(pointer); };
  return local_memory.contains(pointer) || std::ranges::any_of(statics_, holds) ? abi::address_space::local
                                                                                : abi::address_space::global;
}

} // namespace cpu

using cpu::workspace;
using meeting = cpu::group_scheduler::meeting;

__thread cpu_thread this_thread = {
    {}, {1, 1, 1}, {1, 1, 1}, {}, group_mode::loop, abi::default_sub_group_size, 0, nullptr, false};

void run_groups(const void *closure, const abi::geometry *shape, std::uint64_t first, std::uint64_t last,
                row_entry row) {
  workspace::get().scheduler.run_groups(closure, *shape, first, last, row);
  // What the primitives say in kernels that have no work-groups.
  std::ranges::fill(this_thread.local_size, 1);
  std::ranges::fill(this_thread.local_id, item_cursor{0});
}

void barrier() noexcept { workspace::get().scheduler.barrier(); }
void keep_step(std::uint32_t place) noexcept {
  workspace::get().scheduler.keep_step(__builtin_frame_address(0), place);
}
std::uint32_t present_lanes() noexcept { return workspace::get().scheduler.gather(); }

void yield_item() noexcept {
  workspace &space = workspace::get();
  space.scheduler.yield();
  if (this_thread.runs_kernel && waits_in_vain(space.queue, space.waiting_since))
    space.scheduler.abandon();
}

void stop_kernel(const char *message) noexcept {
  if (!this_thread.runs_kernel)
    return;
  record_stop(workspace::get().queue, message);
  cpu::stop_other_groups();
  workspace::get().scheduler.abandon();
}

void sub_group_barrier() noexcept {
  workspace::get().scheduler.meet([](meeting &, std::uint32_t, bool) {});
}

std::uint64_t read_lane(std::uint64_t value, std::uint32_t lane) noexcept {
  const auto contribute = [&](meeting &place, std::uint32_t own, bool) { place.values[own] = value; };
  return workspace::get().scheduler.meet(contribute).values[lane % abi::default_sub_group_size];
}

std::uint32_t ballot(bool vote) noexcept {
  return sub_group_reduce(abi::operation::bit_or, std::uint32_t{vote} << primitive::lane());
}

std::uint32_t sub_group_reduce(abi::operation op, std::uint32_t value) noexcept {
  const auto contribute = [&](meeting &place, std::uint32_t, bool first) {
    place.combined = first ? value : portable::updated(op, place.combined, value);
  };
  return workspace::get().scheduler.meet(contribute).combined;
}

lane_exchange exchange_among(std::uint32_t lanes, std::uint64_t value, std::uint32_t source) noexcept {
  return workspace::get().scheduler.meet_among(lanes, value, source);
}

void *local_static(std::size_t size, std::size_t alignment, std::uint64_t key) noexcept {
  return workspace::get().local_static(size, alignment, key);
}

abi::address_space space_of(const void *pointer) noexcept { return workspace::get().space_of(pointer); }

} // namespace falx::runtime
