// Fills a command group. Whatever can be refused is refused here, before anything is started.
#include "core/command_group.hpp"

#include "backends/check/hooks.hpp"
#include "core/allocations.hpp"
#include "core/graph.hpp"
#include "core/kernel.hpp"
#include "core/memory_object.hpp"
#include "core/platform.hpp"
#include "core/trace.hpp"

#include <falx/api/memory/local_accessor.hpp>

#include <algorithm>
#include <cstring>

namespace falx::runtime {
namespace {

struct binding_state {
  command_group *group;
  binding what;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local binding_state now_binding{};

template <class Action> void set_action(command_group &group, Action what) {
  group.work.what.emplace<Action>(std::move(what));
  group.has_action = true;
}

void check_first_action(const command_group &group) {
  if (group.has_action)
    fail(sycl::errc::invalid,
         "a command group has at most one action; submit the second in a group of its own");
}

void check_binding(command_group &group) {
  if (std::exchange(group.has_stray_accessor, false))
    fail(sycl::errc::kernel_argument, "the command uses an accessor that is not of its command group; pass a "
                                      "placeholder to handler::require "
                                      "before the action");
}

/// Returns the USM allocation that the region lies in, if any.
allocation check_region(const region &area, const char *role) {
  if (!area.start)
    fail(sycl::errc::invalid, "the %s of %zu bytes is a null pointer", role, area.bytes());
  const allocation found = find_allocation(area.start);
  if (!found.context)
    return {};
  const auto offset = static_cast<std::size_t>(static_cast<std::byte *>(area.start) - found.start);
  if (area.bytes() > found.bytes - offset)
    fail(sycl::errc::invalid, "the %s of %zu bytes, at offset %zu, overruns its USM allocation of %zu bytes",
         role, area.bytes(), offset, found.bytes);
  return found;
}

void set_function(command_group &group, std::unique_ptr<host_function> function, bool enqueues) {
  check_first_action(group);
  check_binding(group);
  set_action(group, function_action{std::move(function), enqueues});
}

/// Zeroes the counter of a new block.
void clear_counter(command_group &group, std::byte *counter, bool host_can_write) {
  if (host_can_write) {
    std::memset(counter, 0, block_pool::alignment);
    return;
  }
  command clear;
  clear.what = fill_action{{counter, block_pool::alignment}};
  clear.payload.resize(sizeof(std::uint32_t));
  clear.line = &group.queue->line;
  clear.event = make_event(&group.queue->device, group.queue->id);
  schedule(clear);
  group.work.wait_for(clear.event);
}

} // namespace

device_state &device_of(const command_group &group) noexcept { return group.queue->device; }
context_state &context_of(const command_group &group) noexcept { return *group.queue->context; }
std::unique_ptr<group_attachment> &attachment(command_group &group) noexcept { return group.attached; }

void depend_on(command_group &group, event_state &event) {
  if (tracing || check::active || !event.known_done() || !event.failed_queues.empty())
    group.named.emplace_back(event);
}

std::byte *require(command_group &group, const requirement &need, side where) {
  memory_object &memory = *need.memory;
  queue_state &queue = *group.queue;
  // Contexts of one device share its memory, and programs rely on mixing them.
  if (memory.bound_context && !memory.bound_context->contains(queue.device))
    fail(sycl::errc::invalid, "the buffer has the property context_bound, and that context lacks the device");

  std::unique_lock lock(memory.mutex);
  const place_id place = memory.place_on(where == side::host ? nullptr : &queue.device, queue.as_taker());
  std::byte *address = memory.address(place);
  lock.unlock();

  const auto later = std::ranges::find_if(group.uses, [&](const command_group::buffer_use &use) {
    return std::less{}(&memory, use.need.memory);
  });
  group.uses.insert(later, {handle<memory_object>::share(&memory), need, where, place, address});
  return address;
}

binding current_binding() noexcept { return now_binding.what; }
void begin_binding(command_group &group, binding what) noexcept { now_binding = {&group, what}; }
void end_binding() noexcept { now_binding = {}; }

std::byte *bound_address(const memory_object *memory, side where) noexcept {
  for (const command_group::buffer_use &use : now_binding.group->uses)
    if (use.need.memory == memory && use.where == where)
      return use.address;
  now_binding.group->has_stray_accessor = true;
  return nullptr;
}

void launch(command_group &group, abi::kernel_descriptor &kernel, const void *closure,
            const abi::geometry &shape) {
  check_first_action(group);
  check_binding(group);
  if (shape.local_bytes != 0 && !has_work_groups(kernel))
    reject_local_accessors(closure, kernel.closure_size);
  if (group.attached)
    group.attached->check(kernel);
  device_state &device = group.queue->device;
  loaded_kernel &loaded = load_kernel(device, kernel);
  if (!check_shape(device, kernel, loaded.limits, shape))
    return set_action(group, no_action{});
  const void *stored = group.work.store_payload(closure, kernel.closure_size, kernel.closure_alignment);
  set_action(group, launch_action{&kernel, &loaded, stored, shape});
}

void copy(command_group &group, const region &to, const region &from) {
  check_first_action(group);
  if (from.bytes() == 0)
    return set_action(group, no_action{});
  const allocation destination = check_region({to.start, from.bytes()}, "destination");
  const allocation source = check_region(from, "source");
  // Pageable memory is left in order with the kernels: the driver would stage it on this thread anyway.
  if (destination && source && (destination.kind == memory_kind::host) != (source.kind == memory_kind::host))
    group.pinned_copy = source.kind == memory_kind::host ? direction::in : direction::out;
  set_action(group, copy_action{to, from});
}

void fill(command_group &group, const region &to, const void *pattern, std::size_t pattern_bytes) {
  check_first_action(group);
  if (to.bytes() == 0)
    return set_action(group, no_action{});
  check_region(to, "destination");
  const auto *bytes = static_cast<const std::byte *>(pattern);
  group.work.payload.assign(bytes, bytes + pattern_bytes);
  set_action(group, fill_action{to});
}

void prefetch(command_group &group, const void *start, std::size_t bytes) {
  check_first_action(group);
  // A hint is never an error, so it is cut to fit.
  const allocation found = find_allocation(start);
  if (found.context && found.kind == memory_kind::shared)
    bytes = std::min(
        bytes, static_cast<std::size_t>(found.start + found.bytes - static_cast<const std::byte *>(start)));
  else
    bytes = 0;
  if (bytes == 0)
    return set_action(group, no_action{});
  set_action(group, prefetch_action{start, bytes});
}

void do_nothing(command_group &group) {
  check_first_action(group);
  for (const command_group::buffer_use &use : group.uses)
    if (use.where == side::host) {
      const std::scoped_lock lock(use.owner->mutex);
      if (std::function<void()> update = use.owner->host_data_updater(use.need))
        group.hooks.push_back(std::move(update));
    }
  set_action(group, no_action{});
}

void barrier(command_group &group, bool after_all) {
  check_first_action(group);
  group.rule = after_all ? ordering::between : ordering::before_later;
  set_action(group, no_action{});
}

void profiling_tag(command_group &group) {
  barrier(group, true);
  group.is_timed = true;
}

void host_task(command_group &group, std::unique_ptr<host_function> task) {
  set_function(group, std::move(task), false);
}

void native_command(command_group &group, std::unique_ptr<host_function> enqueue) {
  set_function(group, std::move(enqueue), true);
}

scratch_memory scratch(command_group &group, std::size_t bytes, side where) {
  constexpr std::size_t counter_bytes = block_pool::alignment;
  device_state &device = group.queue->device;
  block_pool &pool = where == side::host ? device.host_scratch : device.device_scratch;
  const block memory = pool.take(std::min(bytes, SIZE_MAX - counter_bytes) + counter_bytes, counter_bytes,
                                 group.queue->as_taker(), group.work.after);
  if (memory.fresh)
    clear_counter(group, memory.start, where == side::host || device.facts.uses_host_memory);
  group.leases.push_back({&pool, memory});
  return {memory.start + counter_bytes, reinterpret_cast<std::uint32_t *>(memory.start)};
}

void on_completion(command_group &group, std::function<void()> hook) {
  group.hooks.push_back(std::move(hook));
}

} // namespace falx::runtime
