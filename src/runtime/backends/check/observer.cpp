// What the checker learns from core that no backend is told: the order that the user asked for, and each
// wait.
#include "core/schedule/observer.hpp"
#include "backends/check/backend.hpp"
#include "backends/check/execution.hpp"
#include "backends/check/monitor.hpp"
#include "core/submit/command_group.hpp"
#include "core/support/immortal.hpp"

#include <unordered_map>

namespace falx::runtime::check {
namespace {

using frontier = history::frontier;

struct queue_order {
  frontier all;
  frontier gate; ///< What every later command follows.
};

/// Sub-buffers count as their whole buffer, which can only hide a missing dependency.
struct buffer_order {
  frontier writers;
  frontier users;
};

struct orders {
  std::unordered_map<queue_id, queue_order> queues;
  std::unordered_map<const memory_object *, buffer_order> buffers;
};

thread_local submission starting_now;

submission submission_of(const event_state &event) {
  return {event.observer_tag >> line_id_bits,
          static_cast<line_id>(event.observer_tag % (1U << line_id_bits))};
}

struct order_observer final : observer {
  void submitting(const command_group &cg) override;
  void starting(const command &work) override;
  void seen_complete(const event_state &event) override;
  void seen_idle(queue_id queue) override;
  void host_accessed(const memory_object &memory, bool writes) override;
  void usm_allocated(const void *start, std::size_t bytes) override;
};

void order_observer::submitting(const command_group &cg) {
  const std::scoped_lock lock(checker_mutex());
  history &known = commands();
  auto &all = immortal<orders>();
  queue_order &queue = all.queues[cg.queue->id];

  frontier after = cg.rule == ordering::between ? queue.all : queue.gate;
  for (const event_ref &named : cg.named)
    known.include(after, submission_of(*named).command);
  for (const command_group::buffer_use &use : cg.uses) {
    const buffer_order &buffer = all.buffers[use.need.memory];
    known.include(after, use.access().writes ? buffer.users : buffer.writers);
  }
  const command_id added = known.add(after);
  cg.work.event->observer_tag = added << line_id_bits | calling_line();

  // Whatever the new command follows need no longer be listed beside it.
  const auto replace = [&](frontier &list) {
    list.clear();
    known.include(list, added);
  };
  if (cg.rule == ordering::between)
    queue.all.clear();
  known.include(queue.all, added);
  if (cg.queue->in_order || cg.rule != ordering::free)
    replace(queue.gate);
  for (const command_group::buffer_use &use : cg.uses) {
    buffer_order &buffer = all.buffers[use.need.memory];
    known.include(buffer.users, added);
    if (use.access().writes) {
      replace(buffer.writers);
      replace(buffer.users);
    }
  }
}

void order_observer::starting(const command &work) {
  starting_now = submission_of(*work.event);
  if (work.runs_on_host()) {
    const std::scoped_lock lock(checker_mutex());
    commands().retire_predecessors(starting_now.command);
  }
}

void order_observer::seen_complete(const event_state &event) {
  const std::scoped_lock lock(checker_mutex());
  commands().retire(submission_of(event).command);
}

void order_observer::seen_idle(queue_id queue) {
  const std::scoped_lock lock(checker_mutex());
  if (const auto idle = immortal<orders>().queues.extract(queue))
    commands().retire(idle.mapped().all);
}

void order_observer::host_accessed(const memory_object &memory, bool writes) {
  const std::scoped_lock lock(checker_mutex());
  auto &buffers = immortal<orders>().buffers;
  if (const auto found = buffers.find(&memory); found != buffers.end()) {
    commands().retire(writes ? found->second.users : found->second.writers);
    if (writes)
      buffers.erase(found);
  }
}

void order_observer::usm_allocated(const void *start, std::size_t bytes) {
  const std::scoped_lock lock(checker_mutex());
  if (heap_block *block = block_near(start)) {
    block->is_usm = true;
    block->bytes = bytes;
  }
}

} // namespace

submission next_submission() { return starting_now; }

} // namespace falx::runtime::check

using namespace falx::runtime;

void falx_check_enable() noexcept {
  if (!std::exchange(check::active, true))
    add_observer(immortal<check::order_observer>(), observer::needs_whole_graph);
}

void falx_check_host_access(const void *address, std::uint64_t bytes, std::uint32_t flags,
                            falx::abi::check_site *site) noexcept {
  const std::scoped_lock lock(check::checker_mutex());
  if (!check::runs_unchecked_kernel)
    check::check_host({const_cast<void *>(address), bytes, flags, check::line_of(*site)});
}
