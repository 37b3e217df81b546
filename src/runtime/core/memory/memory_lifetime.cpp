// The making and dropping of memory objects, and the host's access to them.
#include "core/memory/memory_object.hpp"
#include "core/schedule/async_errors.hpp"
#include "core/schedule/graph.hpp"
#include "core/schedule/observer.hpp"
#include "core/support/immortal.hpp"
#include "core/support/process_stage.hpp"

#include <unordered_set>

namespace falx::runtime {
namespace {

/// Its mutex comes before that of any memory object.
struct live_memory {
  std::mutex mutex;
  std::unordered_set<memory_object *> objects;
};

constinit std::atomic<std::uint64_t> placeholder_clock{std::uint64_t{1} << 55};

void destroy(memory_object *memory) noexcept {
  {
    auto &live = immortal<live_memory>();
    const std::scoped_lock lock(live.mutex);
    live.objects.erase(memory);
  }
  memory->finish();
  notify(&observer::host_accessed, *memory, true);
  delete memory;
}

} // namespace

handle<memory_object> make_memory(memory_options options) {
  handle<memory_object> memory(new memory_object(std::move(options)));
  auto &live = immortal<live_memory>();
  const std::scoped_lock lock(live.mutex);
  live.objects.insert(memory.get());
  return memory;
}

std::uint64_t present_time() noexcept { return placeholder_clock.load(std::memory_order_relaxed); }
std::uint64_t tick() noexcept { return placeholder_clock.fetch_add(1, std::memory_order_relaxed) + 1; }

handle<memory_object> find_memory(memory_object *address, std::uint64_t time) {
  auto &live = immortal<live_memory>();
  const std::scoped_lock lock(live.mutex);
  if (!live.objects.contains(address) || address->birth >= time)
    return {};
  // An object without owners is about to be destroyed.
  for (std::uint32_t owners = address->owners.load(); owners != 0;)
    if (address->owners.compare_exchange_weak(owners, owners + 1))
      return handle(address);
  return {};
}

void retain(memory_object *memory) noexcept { memory->owners.fetch_add(1, std::memory_order_relaxed); }

void release(memory_object *memory) noexcept {
  if (memory->owners.fetch_sub(1, std::memory_order_acq_rel) == 1 &&
      !postpone_past_host_task([memory] { destroy(memory); }))
    destroy(memory);
}

void set_final_data(memory_object &memory, std::function<void(const void *)> write) {
  std::optional replaced(std::move(write)); // Destroyed after the lock is released.
  const std::scoped_lock lock(memory.mutex);
  memory.final_data.swap(replaced);
}

void set_write_back(memory_object &memory, bool enabled) {
  const std::scoped_lock lock(memory.mutex);
  memory.write_back = enabled;
}

void rescue_buffers() noexcept {
  std::vector<event_ref> copies;
  {
    auto &live = immortal<live_memory>();
    const std::scoped_lock lock(live.mutex);
    for (memory_object *memory : live.objects) {
      const std::scoped_lock memory_lock(memory->mutex);
      ignoring_errors([&] { memory->rescue(copies); });
    }
  }
  for (const event_ref &copy : copies)
    ignoring_errors([&] { copy->wait(); });
}

host_access::host_access(const requirement &need) : memory_(handle<memory_object>::share(need.memory)) {
  refuse_if_orphaned();
  const buffer_access access{host_place, need.kind != access_kind::read, std::this_thread::get_id()};
  std::vector<event_ref> after;
  event_ref hold = begin_hold();
  try {
    {
      const std::scoped_lock lock(memory_->mutex);
      base_ = memory_->address(memory_->place_on(nullptr, {}));
      memory_->prepare(need, access, nullptr, after);
      memory_->note(need, access, hold);
    }
    for (const event_ref &earlier : after)
      earlier->wait();
  } catch (...) {
    end_hold(*hold);
    throw;
  }
  hold_ = hold.detach();
  notify(&observer::host_accessed, *memory_, access.writes);
}

host_access::~host_access() { end_hold(*event_ref(hold_, false)); }

} // namespace falx::runtime
