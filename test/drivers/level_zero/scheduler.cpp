// Events, fences and queues, and the order in which commands run.
#include "objects.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace mock_ze {
namespace {

ze_result_t await(const bool &is_signalled, std::uint64_t timeout_ns) {
  std::unique_lock lock(commands().mutex);
  const std::chrono::nanoseconds patience(std::min<std::uint64_t>(timeout_ns, INT64_MAX / 2));
  return is_signalled || (timeout_ns != 0 &&
                          commands().progress.wait_for(lock, patience, [&] { return is_signalled; }))
             ? ZE_RESULT_SUCCESS
             : ZE_RESULT_NOT_READY;
}

void require_unused(ze_event_handle_t event) {
  require(event->signallers == 0 && event->waiters == 0,
          "an event is reset or destroyed while a command uses it");
}

} // namespace

scheduler &commands() {
  static auto *const only = new scheduler;
  return *only;
}

line::line(ze_context_handle_t owner)
    : context(owner),
      queue_(clCreateCommandQueueWithProperties(engine().context, engine().id, nullptr, nullptr)) {}

line::~line() {
  const std::scoped_lock lock(commands().mutex);
  require(!is_running_, "a list or a queue is destroyed before its commands are done");
  clReleaseCommandQueue(queue_);
}

void line::start(command next) {
  for (ze_event_handle_t event : next.waits) {
    require(event->pool->context == context, "a command waits for an event of another context");
    ++event->waiters;
  }
  if (next.signal)
    require(!next.signal->is_signalled && next.signal->signallers++ == 0,
            "an event is used again without a reset");
  if (next.kernel)
    ++next.kernel->launches;
  waiting_.push_back(std::move(next));
  if (!std::exchange(is_running_, true))
    std::thread([this] { run(); }).detach();
  commands().progress.notify_all();
}

/// The latest of the first few, so that a missing dependency shows.
std::list<command>::iterator line::find_ready() {
  constexpr int window = 16;
  auto ready = waiting_.end(), each = waiting_.begin();
  for (int seen = 0; each != waiting_.end() && seen < window; ++each, ++seen) {
    if (std::ranges::all_of(each->waits, &_ze_event_handle_t::is_signalled) &&
        (!each->follows_all || seen == 0))
      ready = each;
    if (!each->action)
      break;
  }
  return ready;
}

void line::run() {
  std::unique_lock lock(commands().mutex);
  while (!waiting_.empty()) {
    auto next = waiting_.end();
    commands().progress.wait(lock, [&] { return (next = find_ready()) != waiting_.end(); });
    if (next->action) {
      lock.unlock();
      std::exchange(next->action, [](cl_command_queue) {})(queue_);
      lock.lock();
    }
    for (ze_event_handle_t event : next->waits)
      --event->waiters;
    if (next->signal)
      *next->signal = {next->signal->pool, true, 0, next->signal->waiters};
    if (next->fence)
      next->fence->is_signalled = true;
    if (next->kernel)
      --next->kernel->launches;
    waiting_.erase(next);
    commands().progress.notify_all();
  }
  is_running_ = false;
}

ze_result_t append(ze_command_list_handle_t list, command next) {
  require(!list->is_closed, "a command is appended to a closed list");
  const std::scoped_lock lock(commands().mutex);
  list->immediate ? list->immediate->start(std::move(next)) : list->recorded.push_back(std::move(next));
  return ZE_RESULT_SUCCESS;
}

} // namespace mock_ze

MOCK_ZE_TABLE(EventPool, event_pool) {
  using namespace mock_ze;
  table.pfnCreate = [](auto context, auto *wanted, auto, auto, auto *made) {
    require(wanted->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE, "the host cannot see the events of a pool");
    return give(made, new _ze_event_pool_handle_t{context, wanted->count});
  };
  table.pfnDestroy = [](auto *pool) {
    require(pool->events == 0, "a pool is destroyed before its events");
    return delete pool, ZE_RESULT_SUCCESS;
  };
}

MOCK_ZE_TABLE(Event, event) {
  using namespace mock_ze;
  table.pfnCreate = [](auto *pool, auto *wanted, auto *made) {
    require(wanted->index < pool->room, "an event lies beyond its pool");
    ++pool->events;
    return give(made, new _ze_event_handle_t{pool});
  };
  table.pfnDestroy = [](auto *event) {
    const std::scoped_lock lock(commands().mutex);
    require_unused(event);
    --event->pool->events;
    return delete event, ZE_RESULT_SUCCESS;
  };
  table.pfnHostSignal = [](auto *event) {
    const std::scoped_lock lock(commands().mutex);
    commands().progress.notify_all();
    return give(&event->is_signalled, true);
  };
  table.pfnHostReset = [](auto *event) {
    const std::scoped_lock lock(commands().mutex);
    require_unused(event);
    return give(&event->is_signalled, false);
  };
  table.pfnHostSynchronize = [](auto *event, auto timeout_ns) {
    return await(event->is_signalled, timeout_ns);
  };
  table.pfnQueryStatus = [](auto *event) { return await(event->is_signalled, 0); };
}

MOCK_ZE_TABLE(Fence, fence) {
  using namespace mock_ze;
  table.pfnCreate = [](auto, auto, auto *made) { return give(made, new _ze_fence_handle_t); };
  table.pfnDestroy = [](auto *fence) { return delete fence, ZE_RESULT_SUCCESS; };
  table.pfnHostSynchronize = [](auto *fence, auto timeout_ns) {
    return await(fence->is_signalled, timeout_ns);
  };
}

MOCK_ZE_TABLE(CommandQueue, command_queue) {
  using namespace mock_ze;
  table.pfnCreate = [](auto context, auto, auto, auto *made) {
    return give(made, new _ze_command_queue_handle_t{line(context)});
  };
  table.pfnDestroy = [](auto *queue) { return delete queue, ZE_RESULT_SUCCESS; };
  table.pfnExecuteCommandLists = [](auto *queue, auto count, auto *lists, auto fence) {
    const std::scoped_lock lock(commands().mutex);
    for (ze_command_list_handle_t list : std::vector(lists, lists + count)) {
      require(list->is_closed && !list->immediate, "a list is executed that is open or immediate");
      for (const command &each : list->recorded)
        queue->line.start(each);
    }
    if (fence)
      queue->line.start({[](cl_command_queue) {}, nullptr, {}, true, fence});
    return ZE_RESULT_SUCCESS;
  };
}
