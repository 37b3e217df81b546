// Events. The user's are not put on a stream, where one that is never completed would block all that follows.
#include "backends/opencl/device/stream.hpp"
#include "backends/opencl/interop/devices.hpp"
#include "backends/spirv_common/imported.hpp"
#include "core/schedule/device_timelines.hpp"
#include "core/schedule/graph.hpp"

#include <algorithm>

namespace falx::runtime {
namespace opencl {
namespace {

/// Each of the user's events has a share, and the last to go ends the hold.
struct pending_import {
  ~pending_import() { end_hold(*hold); }
  event_ref hold = begin_hold();
};

void on_completion(cl_event /*event*/, cl_int /*status*/, void *share) {
  delete static_cast<std::shared_ptr<pending_import> *>(share);
}

} // namespace
} // namespace opencl

list<cl_event> opencl_object(event_state &event) {
  std::vector<cl_event> events;
  if (event.device && event.device->platform.kind == sycl::backend::opencl && event.queue == 0 &&
      event.native_marker)
    for (const auto &users : static_cast<opencl::opencl_marker &>(*event.native_marker->point).imported)
      events.push_back(users.get());
  if (events.empty())
    events.push_back(static_cast<cl_event>(native_of(sycl::backend::opencl, event)));
  std::ranges::for_each(events, opencl::retained<_cl_event>);
  return spirv::as_list(std::move(events));
}

event_state *over_opencl(view<cl_event> events, context_state &context) {
  opencl::backend_of(context);
  const auto pending = std::make_shared<opencl::pending_import>();
  event_state &made = *pending->hold;
  made.holder = {}; // Any thread may wait for it, this one included.
  made.device = &context.worker_for(*context.devices.front());
  made.native_marker = timelines_of(*made.device).markers.take();
  auto &point = static_cast<opencl::opencl_marker &>(*made.native_marker->point);
  point.stand_for(nullptr);
  point.imported.assign(events.begin(), events.end());
  for (cl_event users : events) {
    auto share = std::make_unique<std::shared_ptr<opencl::pending_import>>(pending);
    opencl::check(opencl::cl.SetEventCallback(users, CL_COMPLETE, opencl::on_completion, share.get()),
                  "watching an event");
    std::ignore = share.release();
    if (auto *queue = opencl::query<cl_command_queue>(opencl::cl.GetEventInfo, users, CL_EVENT_COMMAND_QUEUE))
      opencl::check(opencl::cl.Flush(queue), "watching an event");
  }
  return to_handle(pending->hold);
}

} // namespace falx::runtime
