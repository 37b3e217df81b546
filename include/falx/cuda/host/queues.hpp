#pragma once

#include "status.hpp"

#include <functional>
#include <list>
#include <mutex>
#include <vector>

// Devices and streams. A stream is an in-order queue, and the null stream is the current device's own.

namespace falx::cu {

enum : unsigned { blocking = 0, non_blocking = 1 };

struct stream_state {
  sycl::queue queue;
  struct device_state *owner;
  unsigned flags;
};
using stream = stream_state *;

inline sycl::queue make_queue(const sycl::context &context, const sycl::device &device) {
  const auto rethrow = [](const sycl::exception_list &errors) {
    for (const std::exception_ptr &error : errors)
      std::rethrow_exception(error);
  };
  const sycl::property::queue::in_order in_order;
  if (device.has(sycl::aspect::ext_oneapi_queue_profiling_tag))
    return sycl::queue(context, device, rethrow, in_order);
  return sycl::queue(context, device, rethrow, {in_order, sycl::property::queue::enable_profiling()});
}

struct device_state {
  std::mutex mutex;
  std::list<stream_state> streams; ///< The first is the null stream.
  std::size_t initialised = 0;     ///< How many of the initialisers have run here.
  bool was_reset = false;
};

/// It is never destroyed, because static destructors may free memory.
struct runtime_state {
  std::vector<sycl::device> devices = sycl::device().get_platform().get_devices();
  sycl::context context{devices};
  std::vector<device_state> states = std::vector<device_state>(devices.size());
};

inline runtime_state &runtime() {
  static auto *const state = new runtime_state;
  return *state;
}

/// They give device variables their first values.
inline std::vector<std::function<void(sycl::queue &)>> &initialisers() {
  static std::vector<std::function<void(sycl::queue &)>> all;
  return all;
}

inline thread_local int current_device = 0;

inline sycl::device device() { return runtime().devices[current_device]; }
inline const sycl::context &context() { return runtime().context; }

inline void follow(sycl::queue &later, sycl::queue &earlier) {
#ifndef CU_NVIDIA_LIBRARIES // A queue does not count what a library puts on its stream.
  if (earlier.ext_oneapi_empty())
    return;
#endif
  later.ext_oneapi_submit_barrier({earlier.ext_oneapi_submit_barrier()});
}

/// The queue of a stream, ready for one more command. As in CUDA, the null stream and the blocking streams
/// wait for each other.
inline sycl::queue &queue(stream wanted = nullptr) {
  device_state &state = wanted ? *wanted->owner : runtime().states[current_device];
  const std::lock_guard lock(state.mutex);
  if (state.streams.empty())
    state.streams.push_back({make_queue(context(), device()), &state, non_blocking});
  sycl::queue &null_queue = state.streams.front().queue;
  while (state.initialised < initialisers().size())
    initialisers()[state.initialised++](null_queue);
  if (wanted) {
    if (wanted->flags == blocking)
      follow(wanted->queue, null_queue);
    return wanted->queue;
  }
  for (stream_state &other : state.streams)
    if (other.flags == blocking)
      follow(null_queue, other.queue);
  return null_queue;
}

inline void create_stream(stream *result, unsigned flags = blocking) {
  const sycl::device target = queue().get_device();
  device_state &state = runtime().states[current_device];
  const std::lock_guard lock(state.mutex);
  *result = &state.streams.emplace_back(stream_state{make_queue(context(), target), &state, flags});
}

/// SYCL 2020 has one priority, as CUDA does on some devices.
inline status get_priorities(int *least, int *greatest) {
  for (int *priority : {least, greatest})
    if (priority)
      *priority = 0;
  return success;
}

inline void destroy_stream(stream doomed) {
  if (!doomed)
    return;
  doomed->queue.wait_and_throw();
  const std::lock_guard lock(doomed->owner->mutex);
  doomed->owner->streams.remove_if([&](const stream_state &each) { return &each == doomed; });
}

inline status query_stream(stream asked) { return queue(asked).ext_oneapi_empty() ? success : not_ready; }

/// Waits for all streams of the current device.
inline void synchronize() {
  device_state &state = runtime().states[current_device];
  std::unique_lock lock(state.mutex);
  if (state.streams.size() == 1) {
    sycl::queue &only = state.streams.front().queue;
    lock.unlock();
    return only.wait_and_throw();
  }
  std::list<stream_state> streams = state.streams;
  lock.unlock();
  for (stream_state &each : streams)
    each.queue.wait_and_throw();
}

/// The device's variables get their first values again before its next command. Its memory stays allocated.
inline void reset_device() {
  synchronize();
  device_state &state = runtime().states[current_device];
  const std::lock_guard lock(state.mutex);
  state.initialised = 0;
  state.was_reset = true;
}

inline void enqueue_host_function(stream target, void (*function)(void *), void *data) {
  queue(target).submit([&](sycl::handler &cgh) { cgh.host_task([=] { function(data); }); });
}

} // namespace falx::cu
