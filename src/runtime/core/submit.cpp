// Turns a command group into commands. In the steady state this allocates nothing, and the one call to the
// backend is the action's own.
#include "backends/check/hooks.hpp"
#include "core/command_group.hpp"
#include "core/exit.hpp"
#include "core/graph.hpp"
#include "core/memory_object.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

/// A command group function may itself submit, so a thread can have several open.
using spare_groups = spares<command_group, 8>;

/// Holds each memory object of the group once, however many requirements name it.
class memory_locks {
public:
  explicit memory_locks(const command_group &group) : group_(group) { for_each(&std::mutex::lock); }
  memory_locks(const memory_locks &) = delete;
  memory_locks &operator=(const memory_locks &) = delete;
  ~memory_locks() { for_each(&std::mutex::unlock); }

private:
  void for_each(void (std::mutex::*change)()) const {
    const memory_object *previous = nullptr;
    for (const command_group::buffer_use &use : group_.uses)
      if (std::exchange(previous, use.need.memory) != use.need.memory)
        (use.need.memory->mutex.*change)();
  }

  const command_group &group_;
};

class hook_runner final : public host_function {
public:
  explicit hook_runner(std::vector<std::function<void()>> hooks) : hooks_(std::move(hooks)) {}

  void run(const sycl::interop_handle & /*interop*/) override {
    for (const std::function<void()> &hook : hooks_)
      hook();
  }

private:
  std::vector<std::function<void()>> hooks_;
};

event_ref make_event_for(const command_group &group) {
  const queue_state &queue = *group.queue;
  event_ref event = make_event(&queue.device, queue.id);
  if (queue.profiling || group.is_timed) {
    event->times.wanted = event->times.reported = true;
    event->times.submitted = now_ns();
  }
  return event;
}

/// Schedules a host command after the action, and returns its event, which stands for both.
event_ref schedule_hooks(command_group &group, const event_ref &action_event) {
  command hooks;
  hooks.what = function_action{std::make_unique<hook_runner>(std::move(group.hooks))};
  hooks.after.push_back(action_event);
  hooks.line = &group.queue->line;
  hooks.event = make_event_for(group);
  hooks.event->check_tag = action_event->check_tag;
  if (hooks.event->times.wanted) {
    hooks.event->times.submitted = action_event->times.submitted;
    hooks.event->times.action = action_event;
  }
  schedule(hooks);
  return std::move(hooks.event);
}

/// Needs the locks of the queue and the memory objects.
event_ref start(command_group &group) {
  queue_state &queue = *group.queue;
  command &work = group.work;
  work.line = group.pinned_copy ? &queue.timeline_for_copy(*group.pinned_copy,
                                                           std::get<copy_action>(work.what).from.bytes())
                                : &queue.line;
  work.event = make_event_for(group);
  if (check::active)
    check::note_submission(group);
  if (auto *function = std::get_if<function_action>(&work.what))
    for (const command_group::buffer_use &use : group.uses)
      if (use.where == side::device)
        function->memories.push_back({use.need.memory, use.address});

  for (const event_ref &earlier : group.named)
    work.wait_for(earlier);
  queue.order(work, group.rule);
  for (const command_group::buffer_use &use : group.uses)
    use.owner->prepare(use.need, use.access(), &queue, work.after);
  queue.chain(work);

  schedule(work);
  event_ref event = std::move(work.event);
  if (!group.hooks.empty())
    event = schedule_hooks(group, event);

  for (const command_group::buffer_use &use : group.uses)
    use.owner->note(use.need, use.access(), event);
  queue.note(event, group.rule);
  return event;
}

void return_scratch(command_group &group, std::span<const event_ref> users) {
  for (const command_group::lease &lease : group.leases)
    lease.pool->give(lease.memory, users);
  group.leases.clear();
}

} // namespace

command_group *open_group(queue_state &queue) {
  command_group *group = spare_groups::take();
  group->queue = &queue;
  return group;
}

event_state *submit(command_group *opened) {
  const std::unique_ptr<command_group, decltype(&abandon)> group(opened, abandon);
  throttle();
  event_ref event;
  {
    const std::scoped_lock queue_lock(group->queue->mutex);
    const memory_locks buffer_locks(*group);
    event = start(*group);
  }
  return_scratch(*group, {&event, 1});
  if (!event->is_issued())
    pack_before(*event);

  // No one can ask for the list before there is a handle. That of an in-order queue may be empty.
  if (!group->named.empty() && !group->queue->in_order && !event->known_done()) {
    event->wait_list.swap(group->named);
    event->has_wait_list.store(true, std::memory_order_relaxed);
  }
  if (exiting.load(std::memory_order_relaxed) && event->is_issued())
    event->wait();
  return to_handle(std::move(event));
}

void abandon(command_group *group) noexcept {
  return_scratch(*group, group->work.after);
  group->work.after.clear();
  group->work.event = {};
  group->work.what.emplace<no_action>();
  group->named.clear();
  group->hooks.clear();
  group->attached.reset();
  group->uses.clear();
  group->has_action = group->is_timed = group->has_stray_accessor = false;
  group->rule = ordering::free;
  group->pinned_copy.reset();
  spare_groups::give(group);
}

} // namespace falx::runtime
