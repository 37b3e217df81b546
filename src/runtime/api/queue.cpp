// Queues and events.
#include "core/schedule/queue.hpp"

#include "core/devices/platform.hpp"
#include "core/kernels/kernel.hpp"
#include "core/schedule/async_errors.hpp"
#include "core/schedule/graph.hpp"
#include "core/schedule/observer.hpp"

#include <falx/api/queue.hpp>

using falx::detail::state_of;
using falx::runtime::event_state;
using falx::runtime::observer;
using falx::runtime::stage;
using maker = falx::detail::access;

namespace sycl {
namespace {

const event_state &profiled(const event &of) {
  const event_state &state = state_of(of);
  if (!state.times.reported)
    falx::runtime::fail(errc::invalid,
                        "the event has no times: its queue lacks property::queue::enable_profiling");
  return state;
}

falx::runtime::interval run_time_of(const event &of) {
  const event_state &state = profiled(of);
  of.wait();
  return falx::runtime::run_time(state.times.action ? *state.times.action : state);
}

} // namespace

queue::queue(const property_list &properties) : queue(device(), properties) {}
queue::queue(const async_handler &on_error, const property_list &properties)
    : queue(device(), on_error, properties) {}
queue::queue(const device &dev, const property_list &properties) : queue(dev, async_handler(), properties) {}
queue::queue(const device &dev, const async_handler &on_error, const property_list &properties)
    : queue(dev.get_platform().khr_get_default_context(), dev, on_error, properties) {}
queue::queue(const context &ctx, const device &dev, const property_list &properties)
    : queue(ctx, dev, async_handler(), properties) {}
queue::queue(const context &ctx, const device &dev, const async_handler &on_error,
             const property_list &properties)
    : state_(new falx::runtime::queue_state(maker::state(ctx), state_of(dev), on_error, properties)) {
  falx::runtime::preload_kernels(state_->device);
}

backend queue::get_backend() const noexcept { return state_->device.platform.kind; }
context queue::get_context() const { return maker::make<context>(state_->context); }
device queue::get_device() const { return maker::make<device>(&state_->device); }
const property_list &queue::properties() const noexcept { return state_->properties; }

void queue::wait() const {
  state_->wait();
  notify(&observer::seen_idle, state_->id);
}
void queue::throw_asynchronous() const { falx::runtime::deliver_errors(state_->id); }
bool queue::khr_empty() const {
  const bool empty = state_->is_empty();
  if (empty)
    notify(&observer::seen_idle, state_->id);
  return empty;
}

void queue::wait_and_throw() const {
  wait();
  throw_asynchronous();
}

#define FALX_EXPAND(...) __VA_ARGS__
#define FALX_SHORTCUT(name, parameters, ...)                                                                 \
  event queue::name parameters {                                                                             \
    return submit([&](handler &cgh) { cgh.name(__VA_ARGS__); });                                             \
  }                                                                                                          \
  event queue::name(FALX_EXPAND parameters, const event &after) {                                            \
    return submit([&](handler &cgh) { cgh.depends_on(after), cgh.name(__VA_ARGS__); });                      \
  }                                                                                                          \
  event queue::name(FALX_EXPAND parameters, const events &after) {                                           \
    return submit([&](handler &cgh) { cgh.depends_on(after), cgh.name(__VA_ARGS__); });                      \
  }

FALX_SHORTCUT(memcpy, (void *dest, const void *src, std::size_t num_bytes), dest, src, num_bytes)
FALX_SHORTCUT(memset, (void *ptr, int value, std::size_t num_bytes), ptr, value, num_bytes)
FALX_SHORTCUT(prefetch, (const void *ptr, std::size_t num_bytes), ptr, num_bytes)
FALX_SHORTCUT(mem_advise, (const void *ptr, std::size_t num_bytes, int advice), ptr, num_bytes, advice)

event queue::ext_oneapi_submit_barrier() {
  return submit([](handler &cgh) { cgh.ext_oneapi_barrier(); });
}

event queue::ext_oneapi_submit_barrier(const events &wait_list) {
  return submit([&](handler &cgh) { cgh.ext_oneapi_barrier(wait_list); });
}

event::event() : state_(falx::runtime::to_handle(falx::runtime::make_event(nullptr, 0))) {
  state_->progress.store(stage::complete, std::memory_order_relaxed);
}

backend event::get_backend() const noexcept {
  return state_->device ? state_->device->platform.kind : device().get_backend();
}

std::vector<event> event::get_wait_list() {
  std::vector<event> list;
  for (falx::runtime::event_ref &earlier : falx::runtime::wait_list_of(*state_))
    list.push_back(event(falx::runtime::to_handle(std::move(earlier))));
  return list;
}

void event::wait() const {
  state_->wait();
  notify(&observer::seen_complete, *state_);
}

void event::wait(const std::vector<event> &event_list) {
  // The latest first: its wait usually covers the others.
  for (auto one = event_list.rbegin(); one != event_list.rend(); ++one)
    one->wait();
}

void event::wait_and_throw() const {
  wait();
  for (const falx::runtime::queue_id queue : state_->failed_queues)
    falx::runtime::deliver_errors(queue);
  falx::runtime::deliver_errors(state_->queue);
}

void event::wait_and_throw(const std::vector<event> &event_list) {
  for (const event &one : event_list)
    one.wait_and_throw();
}

info::event_command_status info::event::command_execution_status::query(const sycl::event &event) {
  const event_state &state = state_of(event);
  if (state.progress.load(std::memory_order_acquire) == stage::deferred)
    return event_command_status::submitted;
  if (!state.poll())
    return event_command_status::running;
  notify(&observer::seen_complete, state);
  return event_command_status::complete;
}

std::uint64_t info::event_profiling::command_submit::query(const sycl::event &event) {
  return profiled(event).times.submitted;
}
std::uint64_t info::event_profiling::command_start::query(const sycl::event &event) {
  return run_time_of(event).start;
}
std::uint64_t info::event_profiling::command_end::query(const sycl::event &event) {
  return run_time_of(event).end;
}

} // namespace sycl
