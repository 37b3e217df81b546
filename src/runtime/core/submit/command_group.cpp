// Fills a command group. Whatever can be refused is refused here, before anything is started.
#include "core/submit/command_group.hpp"

#include "core/devices/platform.hpp"
#include "core/kernels/kernel.hpp"
#include "core/memory/allocations.hpp"
#include "core/memory/memory_object.hpp"
#include "core/schedule/graph.hpp"
#include "core/schedule/observer.hpp"
#include "core/schedule/stops.hpp"

#include <algorithm>
#include <cstring>

namespace falx::runtime {
namespace {

struct binding_state {
  command_group *cg;
  binding what;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local binding_state now_binding{};

/// In place: a copy would read, in wide loads, what has just been stored in narrow ones, and stall.
template <class Action, class... Fields> void set_action(command_group &cg, Fields &&...fields) {
  cg.work.what.emplace<Action>(std::forward<Fields>(fields)...);
  cg.has_action = true;
}

void check_first_action(const command_group &cg) {
  if (cg.has_action)
    fail(sycl::errc::invalid,
         "a command group has at most one action; submit the second in a group of its own");
}

void check_binding(command_group &cg) {
  if (std::exchange(cg.has_stray_accessor, false))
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

void set_function(command_group &cg, std::unique_ptr<host_function> function, bool enqueues) {
  check_first_action(cg);
  check_binding(cg);
  set_action<function_action>(cg, std::move(function), enqueues);
}

} // namespace

void clear_counter(command_group &cg, std::byte *counter, bool host_can_write) {
  if (host_can_write) {
    std::memset(counter, 0, block_pool::alignment);
    return;
  }
  command clear;
  clear.what = fill_action{{counter, block_pool::alignment}};
  clear.payload.resize(sizeof(std::uint32_t));
  clear.after = cg.work.after;
  clear.line = &cg.queue->line;
  clear.event = make_event(&cg.queue->device, cg.queue->id);
  schedule(clear);
  cg.work.wait_for(clear.event);
}

device_state &device_of(const command_group &cg) noexcept { return cg.queue->device; }

void depend_on(command_group &cg, event_state &event) {
  cg.names_a_node |= static_cast<bool>(event.node);
  if (whole_graph_is_observed || !event.known_done() || !event.failed_queues.empty() || may_be_recorded(cg))
    cg.named.emplace_back(&event);
}

std::byte *require(command_group &cg, const requirement &need, side where) {
  memory_object &memory = *need.memory;
  queue_state &queue = *cg.queue;
  // Contexts of one device share its memory, and programs rely on mixing them.
  if (memory.bound_context && !memory.bound_context->contains(queue.device))
    fail(sycl::errc::invalid, "the buffer has the property context_bound, and that context lacks the device");

  std::unique_lock lock(memory.mutex);
  const place_id place = memory.place_on(where == side::host ? nullptr : &queue.device, taker(queue));
  std::byte *address = memory.address(place);
  lock.unlock();

  const auto later = std::ranges::find_if(
      cg.uses, [&](const command_group::buffer_use &use) { return std::less{}(&memory, use.need.memory); });
  cg.uses.insert(later, {handle<memory_object>::share(&memory), need, where, place, address});
  return address;
}

binding current_binding() noexcept { return now_binding.what; }
void begin_binding(command_group &cg, binding what) noexcept { now_binding = {&cg, what}; }
void end_binding() noexcept { now_binding = {}; }

std::byte *bound_address(const memory_object *memory, std::uint64_t identity, side where) noexcept {
  for (const command_group::buffer_use &use : now_binding.cg->uses)
    if (use.need.memory == memory && memory->birth < identity && use.where == where)
      return use.address;
  now_binding.cg->has_stray_accessor = true;
  return nullptr;
}

void launch(command_group &cg, abi::kernel_descriptor &kernel, const void *closure,
            const abi::geometry &shape) {
  check_first_action(cg);
  check_binding(cg);
  if (shape.local_bytes != 0 && !has_work_groups(kernel))
    reject_local_accessors(closure, kernel.closure_size);
  if (cg.attached)
    cg.attached->check(kernel);
  device_state &device = cg.queue->device;
  loaded_kernel &loaded = load_kernel(device, kernel);
  // A node keeps a launch of no items, since its range may be updated.
  if (!check_shape(device, kernel, loaded.limits, shape) && !may_be_recorded(cg))
    return set_action<no_action>(cg);
  for (command_group::lease &lease : cg.leases)
    lease.memory.is_spoilt = may_stop(kernel);
  const void *stored = cg.work.store_payload(closure, kernel.closure_size, kernel.closure_alignment);
  set_action<launch_action>(cg, &kernel, &loaded, stored, shape, cg.queue->id);
}

void copy(command_group &cg, const region &to, const region &from) {
  check_first_action(cg);
  if (from.bytes() == 0)
    return set_action<no_action>(cg);
  const allocation destination = check_region({to.start, from.bytes()}, "destination");
  const allocation source = check_region(from, "source");
  // Pageable memory is left in order with the kernels: the driver would stage it on this thread anyway.
  if (destination && source && (destination.kind == memory_kind::host) != (source.kind == memory_kind::host))
    cg.pinned_copy = source.kind == memory_kind::host ? direction::in : direction::out;
  set_action<copy_action>(cg, to, from);
}

void fill(command_group &cg, const region &to, const void *pattern, std::size_t pattern_bytes) {
  check_first_action(cg);
  if (to.bytes() == 0)
    return set_action<no_action>(cg);
  check_region(to, "destination");
  const auto *bytes = static_cast<const std::byte *>(pattern);
  cg.work.payload.assign(bytes, bytes + pattern_bytes);
  set_action<fill_action>(cg, to);
}

void prefetch(command_group &cg, const void *start, std::size_t bytes) {
  check_first_action(cg);
  // A hint is never an error, so it is cut to fit.
  const allocation found = find_allocation(start);
  if (found.context && found.kind == memory_kind::shared)
    bytes = std::min(
        bytes, static_cast<std::size_t>(found.start + found.bytes - static_cast<const std::byte *>(start)));
  else
    bytes = 0;
  if (bytes == 0)
    return set_action<no_action>(cg);
  set_action<prefetch_action>(cg, start, bytes);
}

void do_nothing(command_group &cg) {
  check_first_action(cg);
  for (const command_group::buffer_use &use : cg.uses)
    if (use.where == side::host) {
      const std::scoped_lock lock(use.owner->mutex);
      if (std::function<void()> update = use.owner->host_data_updater(use.need))
        cg.hooks.push_back(std::move(update));
    }
  set_action<no_action>(cg);
}

void barrier(command_group &cg, bool after_all) {
  check_first_action(cg);
  cg.rule = after_all ? ordering::between : ordering::before_later;
  set_action<no_action>(cg);
}

void profiling_tag(command_group &cg) {
  barrier(cg, true);
  cg.is_timed = true;
}

void host_task(command_group &cg, host_function *task) {
  set_function(cg, std::unique_ptr<host_function>(task), false);
}

void native_command(command_group &cg, host_function *enqueue) {
  set_function(cg, std::unique_ptr<host_function>(enqueue), true);
}

scratch_memory scratch(command_group &cg, std::size_t bytes, side where) {
  constexpr std::size_t counter_bytes = block_pool::alignment;
  device_state &device = cg.queue->device;
  block_pool &pool = where == side::host ? pools_of(device).host_scratch : pools_of(device).device_scratch;
  block memory = pool.take(std::min(bytes, SIZE_MAX - counter_bytes) + counter_bytes, counter_bytes,
                           taker(*cg.queue), cg.work.after);
  if (memory.fresh)
    clear_counter(cg, memory.start, where == side::host || device.specs.uses_host_memory);
  else if (std::exchange(memory.is_spoilt, false))
    clear_counter(cg, memory.start, /*host_can_write=*/false);
  cg.leases.push_back({&pool, memory});
  return {memory.start + counter_bytes, reinterpret_cast<std::uint32_t *>(memory.start)};
}

void add_hook(command_group &cg, handle<callback<>> hook) {
  cg.hooks.emplace_back([kept = std::move(hook)] { (*kept)(); });
}

} // namespace falx::runtime
