#include "core/schedule/async_errors.hpp"

#include "core/support/immortal.hpp"

#include <cstdio>
#include <unordered_map>

namespace falx::runtime {
namespace {

struct error_list {
  std::shared_ptr<sycl::async_handler> handler; ///< Shared, so that it runs and dies without the lock.
  sycl::exception_list errors;
};

struct error_lists {
  std::mutex mutex;
  std::unordered_map<queue_id, error_list> of;
  queue_id last_queue = 0;
  std::atomic<std::size_t> waiting{0};
};

void print(const char *kind, const std::exception_ptr &error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception &known) {
    std::fprintf(stderr, "falx: %s: %s\n", kind, known.what());
  } catch (...) {
    std::fprintf(stderr, "falx: %s: an exception that is not a std::exception\n", kind);
  }
}

bool store(queue_id queue, const std::exception_ptr &error, bool needs_handler) {
  auto &lists = immortal<error_lists>();
  const std::scoped_lock lock(lists.mutex);
  const auto found = lists.of.find(queue);
  if (found == lists.of.end() || (needs_handler && !found->second.handler))
    return false;
  detail::access::state(found->second.errors).push_back(error);
  ++lists.waiting;
  return true;
}

void deliver(const error_list &list) {
  if (list.errors.size() == 0)
    return;
  immortal<error_lists>().waiting -= list.errors.size();
  if (list.handler)
    return (*list.handler)(list.errors);
  for (const std::exception_ptr &error : list.errors)
    print("asynchronous error, and no handler for it", error);
  std::terminate();
}

} // namespace

queue_id open_error_list(sycl::async_handler handler) {
  error_list list;
  if (handler)
    list.handler = std::make_shared<sycl::async_handler>(std::move(handler));
  auto &lists = immortal<error_lists>();
  const std::scoped_lock lock(lists.mutex);
  lists.of.emplace(++lists.last_queue, std::move(list));
  return lists.last_queue;
}

void close_error_list(queue_id queue) {
  auto &lists = immortal<error_lists>();
  std::unique_lock lock(lists.mutex);
  const auto closed = lists.of.extract(queue);
  lock.unlock();
  try {
    deliver(closed.mapped());
  } catch (...) { // Handlers often rethrow, and this is a destructor.
    print("asynchronous error, found when its queue was destroyed", std::current_exception());
  }
}

void report_async(queue_id queue, std::exception_ptr error) noexcept {
  if (!store(queue, error, false))
    print("asynchronous error after its queue was destroyed", error);
}

void report_loss(queue_id queue, const sycl::exception &error) noexcept {
  const std::exception_ptr stored = std::make_exception_ptr(error);
  if (!store(queue, stored, true))
    print("error", stored);
}

void deliver_errors(queue_id queue) {
  auto &lists = immortal<error_lists>();
  if (lists.waiting.load(std::memory_order_acquire) == 0)
    return;
  error_list taken;
  {
    const std::scoped_lock lock(lists.mutex);
    if (const auto found = lists.of.find(queue); found != lists.of.end())
      taken = {found->second.handler, std::exchange(found->second.errors, {})};
  }
  deliver(taken);
}

} // namespace falx::runtime
