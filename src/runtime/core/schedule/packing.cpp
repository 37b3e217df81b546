#include "core/schedule/packing.hpp"

#include "core/schedule/async_errors.hpp"
#include "core/schedule/graph_state.hpp"
#include "core/schedule/observer.hpp"
#include "core/support/settings.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

/// The program may still hold the events of the last few commands, and through those their wait lists.
constexpr int packing_distance = 4;

/// A longer list of dependencies is not searched, or asking about each of its events would cost its square.
constexpr std::size_t longest_searched = 64;

bool is_packing() {
  return immortal<graph>().is_held_up() && optimisations().packing && !whole_graph_is_observed;
}

/// Needs the graph's mutex. A command of the same queue and timeline for which this one waits, if that waits
/// too.
command *waiting_before(const command &work) {
  for (const event_ref &earlier : work.after)
    if (earlier->waiting_command && earlier->queue == work.event->queue &&
        earlier->waiting_command->line == work.line)
      return earlier->waiting_command;
  return nullptr;
}

/// Needs the graph's mutex. Whether nothing but `second` can ask about `first`, and `second` waits for no
/// more than they do together.
bool can_merge(const command &first, const command &second) {
  const auto is_covered = [&](const event_ref &earlier) {
    return earlier == first.event || std::ranges::count(first.after, earlier) != 0 ||
           (earlier->known_done() && earlier->failed_queues.empty());
  };
  return packed_commands::can_hold(first) && packed_commands::can_hold(second) && !second.before &&
         first.after.size() <= longest_searched &&
         std::cmp_equal(first.event->counts.load(), 1 + std::ranges::count(second.after, first.event)) &&
         std::ranges::all_of(second.after, is_covered);
}

/// Needs the graph's mutex. `first` keeps its place in the graph, and takes on the action and the event of
/// `second`.
void merge(graph &all, command &first, std::unique_ptr<command> second) {
  if (!first.before)
    first.before = std::make_unique<packed_commands>();
  first.before->push(first);
  for (const event_ref &earlier : second->after)
    if (std::vector<command *> &waiting = earlier->dependents; !earlier->is_issued())
      waiting.erase(std::find(waiting.rbegin(), waiting.rend(), second.get()).base() - 1);
  first.event->waiting_command = nullptr;
  all.remove(*second);
  release_error_list(second->event->queue);
  first.code = second->code;
  first.what = std::move(second->what);
  first.payload = std::move(second->payload);
  first.event = std::move(second->event);
  first.event->waiting_command = &first;
}

} // namespace

bool stands_for(const event_state &later, const event_state &earlier) {
  // Asking takes the graph's mutex, which only packing repays.
  if (!is_packing() || later.is_issued() || earlier.is_issued())
    return false;
  const std::scoped_lock lock(immortal<graph>().mutex);
  return later.waiting_command && later.waiting_command->after.size() <= longest_searched &&
         std::ranges::count(later.waiting_command->after, &earlier, &event_ref::get) != 0;
}

void chain_maker::link(command &work, const event_ref &last) {
  const std::vector<event_ref> earlier = std::exchange(held_by_, {});
  const auto is_issued = [](const event_ref &event) { return event->is_issued(); };
  if (!is_packing() || work.runs_on_host() || std::ranges::all_of(work.after, is_issued))
    return;
  held_by_ = work.after;
  if (std::exchange(last_held_, work.event.get()) == last.get() && earlier == held_by_)
    work.wait_for(last);
}

void pack_before(const event_state &latest) {
  if (!is_packing())
    return;
  auto &all = immortal<graph>();
  const std::scoped_lock lock(all.mutex);
  command *first = latest.waiting_command, *second = nullptr;
  for (int step = 0; first && step < packing_distance; ++step)
    second = std::exchange(first, waiting_before(*first));
  if (first && can_merge(*first, *second))
    merge(all, *first, std::unique_ptr<command>(second));
}

void issue_packed(const command &work, void (*on_failure)(event_state &event)) {
  if (!work.before)
    return;
  command each;
  each.line = work.line;
  each.after = work.after;
  work.before->unpack(each, [&] {
    try {
      each.event = make_event(work.event->device, work.event->queue);
      each.line->issue(each);
    } catch (...) {
      on_failure(*work.event);
    }
  });
}

} // namespace falx::runtime
