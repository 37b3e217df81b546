#include "backends/level_zero/device/stream.hpp"

#include "backends/level_zero/device/module.hpp"

namespace falx::runtime::level_zero {
namespace {

constexpr std::uint64_t forever = UINT64_MAX;

bool is_signalled(ze_event_handle_t event, std::uint64_t timeout_ns) {
  const ze_result_t result = ze.EventHostSynchronize(event, timeout_ns);
  if (result != ZE_RESULT_NOT_READY)
    check(result, "running a command");
  return result == ZE_RESULT_SUCCESS;
}

/// A command queue takes only finished lists, so each command gets one of its own.
class list_for_queue {
public:
  list_for_queue(level_zero_device &device, ze_command_queue_handle_t queue)
      : home_(*device.home), queue_(queue) {
    constexpr std::string_view doing = "making a list for a command queue";
    const ze_command_list_desc_t list{ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, nullptr, device.compute_group, 0};
    const auto fence = blank<ze_fence_desc_t>(ZE_STRUCTURE_TYPE_FENCE_DESC);
    list_ =
        own(create<ze_command_list_handle_t>(doing, ze.CommandListCreate, home_.handle(), device.id, &list),
            home_, ze.CommandListDestroy);
    fence_ = own(create<ze_fence_handle_t>(doing, ze.FenceCreate, queue, &fence), home_, ze.FenceDestroy);
  }
  list_for_queue(const list_for_queue &) = delete;
  list_for_queue &operator=(const list_for_queue &) = delete;

  /// The device still reads a list for a moment after its last event.
  ~list_for_queue() {
    if (has_started_ && home_.may_release())
      ze.FenceHostSynchronize(fence_.get(), forever);
  }

  ze_command_list_handle_t handle() const { return list_.get(); }

  void start() {
    ze_command_list_handle_t only = handle();
    check(ze.CommandListClose(only), "closing a command list");
    check(ze.CommandQueueExecuteCommandLists(queue_, 1, &only, fence_.get()), "starting a command list");
    has_started_ = true;
  }

private:
  context &home_;
  const ze_command_queue_handle_t queue_;
  std::shared_ptr<_ze_command_list_handle_t> list_;
  std::shared_ptr<_ze_fence_handle_t> fence_;
  bool has_started_ = false;
};

} // namespace

template <class Fill> ze_result_t level_zero_stream::submit(Fill fill) {
  constexpr std::size_t usual_backlog = 32;
  if (pending_.size() >= usual_backlog)
    retire_finished();
  pending_command next{device_.home->take_event(), pending_.empty() ? nullptr : pending_.back().done, {}};
  const auto own_list = handles_.list ? nullptr : std::make_shared<list_for_queue>(device_, handles_.queue);
  if (const ze_result_t result = fill(own_list ? own_list->handle() : handles_.list, next);
      result != ZE_RESULT_SUCCESS)
    return result;
  if (own_list) {
    own_list->start();
    next.kept.push_back(own_list);
  }
  pending_.push_back(std::move(next));
  return ZE_RESULT_SUCCESS;
}

template <class Append> ze_result_t level_zero_stream::enqueue(Append append) {
  const bool is_exposed = is_exposed_;
  if (is_exposed)
    enqueue_barrier();
  std::unique_lock lock(mutex_);
  const ze_result_t result = submit([&](ze_command_list_handle_t list, const pending_command &next) {
    return append(list, next.done->handle, next.after ? 1 : 0, next.after ? &next.after->handle : nullptr);
  });
  lock.unlock();
  if (is_exposed)
    enqueue_barrier();
  return result;
}

shared_event level_zero_stream::enqueue_barrier() {
  const std::scoped_lock lock(mutex_);
  check(submit([](ze_command_list_handle_t list, const pending_command &next) {
          return ze.CommandListAppendBarrier(list, next.done->handle, 0, nullptr);
        }),
        "enqueueing a barrier");
  return pending_.back().done;
}

shared_event level_zero_stream::last() {
  const std::scoped_lock lock(mutex_);
  return pending_.empty() ? nullptr : pending_.back().done;
}

/// Each event is asked in turn, since Intel's driver prints a kernel's output when its own event is waited
/// for.
void level_zero_stream::retire_finished() {
  while (!pending_.empty() && is_signalled(pending_.front().done->handle, 0))
    pending_.pop_front();
}

bool level_zero_stream::await(const shared_event &event, std::uint64_t timeout_ns) {
  if (event && !is_signalled(event->handle, timeout_ns))
    return false;
  device_.stops.collect();
  const std::scoped_lock lock(mutex_);
  retire_finished();
  return true;
}

void level_zero_stream::keep(std::shared_ptr<void> what) {
  const std::scoped_lock lock(mutex_);
  if (!pending_.empty())
    pending_.back().kept.push_back(std::move(what));
}

ze_result_t level_zero_stream::launch_prepared(ze_kernel_handle_t kernel, const ze_group_count_t &groups) {
  return enqueue([&](ze_command_list_handle_t list, auto... events) {
    return ze.CommandListAppendLaunchKernel(list, kernel, &groups, events...);
  });
}

void level_zero_stream::enqueue_kernel(const spirv::packed_launch &launch) {
  ze_kernel_handle_t kernel = static_cast<level_zero_function &>(launch.call.entry).kernel.handle.get();
  const auto step = [&](ze_result_t result) {
    if (result != ZE_RESULT_SUCCESS)
      fail_while("launching the kernel " + display_name(launch.call.kernel), result);
  };
  const std::span first =
      launch.staged ? std::as_bytes(std::span<const void *const>(&launch.staged, 1)) : launch.parameter;
  step(ze.KernelSetArgumentValue(kernel, 0, first.size(), first.data()));
  step(ze.KernelSetArgumentValue(kernel, 1, launch.local_bytes, nullptr));
  step(ze.KernelSetGroupSize(kernel, launch.block[0], launch.block[1], launch.block[2]));
  step(launch_prepared(kernel, {launch.call.blocks[0], launch.call.blocks[1], launch.call.blocks[2]}));
}

void level_zero_stream::copy_by_driver(void *to, const void *from, std::size_t bytes) {
  if (to != from)
    check(enqueue([&](ze_command_list_handle_t list, auto... events) {
            return ze.CommandListAppendMemoryCopy(list, to, from, bytes, events...);
          }),
          "copying memory");
}

void level_zero_stream::copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                                  std::size_t row_bytes, std::size_t rows) {
  if (std::max({to_pitch, from_pitch, row_bytes}) > UINT32_MAX / rows)
    return copy_row_by_row(to, to_pitch, from, from_pitch, row_bytes, rows);
  const ze_copy_region_t box{0, 0, 0, static_cast<std::uint32_t>(row_bytes), static_cast<std::uint32_t>(rows),
                             1};
  check(enqueue([&](ze_command_list_handle_t list, auto... events) {
          return ze.CommandListAppendMemoryCopyRegion(list, to, &box, to_pitch, to_pitch * rows, from, &box,
                                                      from_pitch, from_pitch * rows, events...);
        }),
        "copying memory");
}

void level_zero_stream::fill_units(void *to, std::uint32_t value, std::size_t unit, std::size_t count) {
  check(enqueue([&](ze_command_list_handle_t list, auto... events) {
          return ze.CommandListAppendMemoryFill(list, to, &value, unit, unit * count, events...);
        }),
        "filling memory");
}

void level_zero_stream::prefetch(const void *start, std::size_t bytes) {
  // A prefetch has no events of its own, and it is only a hint.
  check(enqueue([&](ze_command_list_handle_t list, auto... events) {
          ze.CommandListAppendMemoryPrefetch(list, start, bytes);
          return ze.CommandListAppendBarrier(list, events...);
        }),
        "prefetching memory");
}

void level_zero_stream::record_by_driver(marker &point) {
  auto &own = static_cast<level_zero_marker &>(point);
  own.source_ = this;
  own.event_ = is_exposed_ ? enqueue_barrier() : last();
  if (!own.is_timed_)
    return;
  own.reading_ = device_.clock.recent_reading();
  const std::scoped_lock lock(mutex_);
  check(submit([](ze_command_list_handle_t list, const pending_command &next) {
          return ze.CommandListAppendWriteGlobalTimestamp(list, next.done->ticks, next.done->handle,
                                                          next.after ? 1 : 0,
                                                          next.after ? &next.after->handle : nullptr);
        }),
        "noting the time");
  own.event_ = pending_.back().done;
}

void level_zero_stream::wait_for(marker &point) {
  if (const shared_event &event = static_cast<level_zero_marker &>(point).event_) {
    wait_for_native(event->handle);
    keep(std::make_shared<shared_event>(event));
  }
}

void level_zero_stream::wait_for_native(void *point) {
  check(enqueue([&](ze_command_list_handle_t list, ze_event_handle_t done, std::uint32_t count,
                    const ze_event_handle_t *previous) {
          ze_event_handle_t both[] = {static_cast<ze_event_handle_t>(point), previous ? *previous : nullptr};
          return ze.CommandListAppendBarrier(list, done, count + 1, both);
        }),
        "ordering two queues");
}

void level_zero_stream::expose() {
  if (!is_exposed_.exchange(true))
    enqueue_barrier();
}

bool level_zero_stream::idle() {
  if (!is_exposed_)
    return await(last(), 0);
  return await(last(), probe_patience_ns) && await(enqueue_barrier(), probe_patience_ns);
}

void level_zero_stream::synchronize() { await(is_exposed_ ? enqueue_barrier() : last(), forever); }

void level_zero_marker::wait() {
  if (source_)
    source_->await(event_, forever);
}

void *level_zero_marker::native() {
  if (!event_ && !signalled_) {
    signalled_ = device_.home->take_event();
    check(ze.EventHostSignal(signalled_->handle), "signalling an event");
  }
  return (event_ ? event_ : signalled_)->handle;
}

} // namespace falx::runtime::level_zero
