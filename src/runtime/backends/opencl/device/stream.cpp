#include "backends/opencl/device/stream.hpp"

#include "backends/opencl/device/module.hpp"

#include <thread>

namespace falx::runtime::opencl {
namespace {

cl_int status_of(cl_event event) {
  return event ? query<cl_int>(cl.GetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) : CL_COMPLETE;
}

bool is_complete(opencl_device &device, cl_event event) {
  const cl_int status = status_of(event);
  check(std::min(status, CL_SUCCESS), "running a command");
  device.stops.collect();
  return status == CL_COMPLETE;
}

void await_event(opencl_device &device, cl_event event) {
  if (event)
    check(cl.WaitForEvents(1, &event), "running a command");
  device.stops.collect();
}

} // namespace

void opencl_marker::stand_for(owned<cl_event> point, std::uint64_t earliest) {
  event_ = std::move(point);
  imported.clear();
  earliest_ = earliest;
  latest_ = is_timed ? now_ns() : 0;
  time_ = 0;
}

bool opencl_marker::reached() { return is_complete(device_, event_.get()); }

void opencl_marker::wait() { await_event(device_, event_.get()); }

std::uint64_t opencl_marker::time_ns() {
  const auto ticks = [&](cl_profiling_info what) {
    return query<cl_ulong>(cl.GetEventProfilingInfo, event_.get(), what);
  };
  if (time_ == 0) {
    const cl_ulong end = ticks(CL_PROFILING_COMMAND_END); // A queue of the user's may keep no times.
    time_ =
        end == 0 ? latest_ : device_.host_time(end, ticks(CL_PROFILING_COMMAND_QUEUED), earliest_, latest_);
  }
  return time_;
}

void *opencl_marker::native() {
  if (!event_) {
    event_ = create("creating an event", cl.CreateUserEvent, device_.home->handle());
    check(cl.SetUserEventStatus(event_.get(), CL_COMPLETE), "creating an event");
  }
  return event_.get();
}

opencl_stream::opencl_stream(opencl_device &device, owned<cl_command_queue> queue)
    : stream(device), device_(device), queue_(std::move(queue)),
      is_out_of_order_(query<cl_bitfield>(cl.GetCommandQueueInfo, queue_.get(), CL_QUEUE_PROPERTIES) &
                       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {}

template <class Call> owned<cl_event> opencl_stream::enqueue(std::string_view doing, Call call) {
  if (is_out_of_order_)
    check(cl.EnqueueBarrierWithWaitList(queue_.get(), 0, nullptr, nullptr), doing);
  cl_event made = nullptr;
  check(call(&made), doing);
  owned<cl_event> event(made, /*add_ref=*/false);
  check(cl.Flush(queue_.get()), doing);
  const std::scoped_lock lock(mutex_);
  return last_ = std::move(event);
}

owned<cl_event> opencl_stream::enqueue_marker() {
  cl_event made = nullptr;
  check(cl.EnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &made), "recording an event");
  owned<cl_event> event(made, /*add_ref=*/false);
  check(cl.Flush(queue_.get()), "recording an event");
  return event;
}

owned<cl_event> opencl_stream::last() {
  const std::scoped_lock lock(mutex_);
  return last_;
}

void opencl_stream::keep(std::shared_ptr<void> what) {
  drop_finished();
  const std::scoped_lock lock(mutex_);
  kept_.emplace_back(last_, std::move(what));
}

void opencl_stream::drop_finished() {
  const std::scoped_lock lock(mutex_);
  while (!kept_.empty() && status_of(kept_.front().first.get()) <= CL_COMPLETE)
    kept_.pop_front();
}

void opencl_stream::enqueue_kernel(const spirv::packed_launch &launch) {
  auto &function = static_cast<opencl_function &>(launch.call.entry);
  std::size_t block[abi::axes], items[abi::axes];
  for (int axis = 0; axis < abi::axes; ++axis) {
    block[axis] = launch.block[axis];
    items[axis] = launch.call.blocks[axis] * block[axis];
  }
  cl_kernel kernel = function.handle.get();
  device_.home->open_memory_to(kernel, function.memory_epoch);
  enqueue("launching a kernel", [&](cl_event *done) {
    cl_int result = launch.staged
                        ? device_.home->pass_pointer(kernel, 0, launch.staged)
                        : cl.SetKernelArg(kernel, 0, launch.parameter.size(), launch.parameter.data());
    if (result == CL_SUCCESS)
      result = cl.SetKernelArg(kernel, 1, launch.local_bytes, nullptr);
    if (result == CL_SUCCESS)
      result =
          cl.EnqueueNDRangeKernel(queue_.get(), kernel, abi::axes, nullptr, items, block, 0, nullptr, done);
    if (result != CL_SUCCESS)
      fail_while("launching the kernel " + display_name(launch.call.kernel), result);
    return result;
  });
}

void opencl_stream::copy_by_driver(void *to, const void *from, std::size_t bytes) {
  if (to != from)
    enqueue("copying memory",
            [&](cl_event *done) { return device_.home->copy(queue_.get(), to, from, bytes, done); });
}

void opencl_stream::fill_units(void *to, std::uint32_t value, std::size_t unit, std::size_t count) {
  enqueue("filling memory", [&](cl_event *done) {
    return device_.home->fill(queue_.get(), to, &value, unit, unit * count, done);
  });
}

void opencl_stream::record_by_driver(marker &point) {
  auto &own = static_cast<opencl_marker &>(point);
  if (!own.is_timed && !is_exposed_)
    return own.stand_for(last());
  const std::uint64_t earliest = now_ns();
  own.stand_for(enqueue_marker(), earliest);
}

void opencl_stream::wait_for(marker &point) {
  if (cl_event event = static_cast<opencl_marker &>(point).recorded())
    enqueue("ordering two queues",
            [&](cl_event *done) { return cl.EnqueueBarrierWithWaitList(queue_.get(), 1, &event, done); });
}

bool opencl_stream::idle() {
  if (!is_complete(device_, last().get()))
    return false;
  if (!is_exposed_)
    return true;
  const owned<cl_event> probe = enqueue_marker();
  for (const std::uint64_t start = now_ns(); !is_complete(device_, probe.get()); std::this_thread::yield())
    if (now_ns() - start > probe_patience_ns)
      return false;
  return true;
}

void opencl_stream::synchronize() {
  // `clFinish` would also wait for what other threads enqueue meanwhile.
  const owned<cl_event> end = is_exposed_ ? enqueue_marker() : last();
  await_event(device_, end.get());
  drop_finished();
}

} // namespace falx::runtime::opencl
