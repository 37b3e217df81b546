// Platforms, contexts, queues, events and buffers.
#include "backends/level_zero/interop/objects.hpp"

#include "backends/level_zero/device/stream.hpp"
#include "backends/spirv_common/stand_ins.hpp"
#include "core/memory/allocations.hpp"
#include "core/memory/memory_object.hpp"
#include "core/schedule/device_timelines.hpp"
#include "core/schedule/queue.hpp"
#include "core/support/immortal.hpp"

#include <algorithm>

namespace falx::runtime {
namespace level_zero {
namespace {

using users_event = std::shared_ptr<_ze_event_handle_t>;

/// The stand-ins of the user's contexts. One that the user keeps is forgotten with the last `sycl::context`
/// over it, since another may then come to have its address.
class users_contexts {
public:
  void lend_stand_ins(context_state &borrower, ze_context_handle_t users, bool is_transferred) {
    const std::scoped_lock lock(mutex_);
    auto found = known_.find(users);
    if (found == known_.end())
      found = known_.emplace(users, entry{make_stand_ins(users, borrower.devices)}).first;
    entry &known = found->second;
    for (device_state *device : borrower.devices) {
      const auto stand_in = std::ranges::find(known.stand_ins, device, &device_state::original);
      if (stand_in == known.stand_ins.end())
        fail(sycl::errc::invalid,
             "'%s' was not among the devices when this Level Zero context was first imported",
             device->specs.name.c_str());
      borrower.stand_ins.push_back(*stand_in);
    }
    ++known.borrowers;
    if (!is_transferred)
      call_at_end_of(borrower, [](void *ended) { immortal<users_contexts>().take_back(ended); }, users);
  }

private:
  struct entry {
    std::vector<device_state *> stand_ins;
    unsigned borrowers = 0;
  };

  static std::vector<device_state *> make_stand_ins(ze_context_handle_t users,
                                                    std::span<device_state *const> devices) {
    std::vector<ze_device_handle_t> ids(devices.size());
    std::ranges::transform(devices, ids.begin(), [](device_state *device) { return backend_of(*device).id; });
    const auto shared = std::make_shared<context>(backend_of(*devices.front()).home->driver, ids, users);
    return spirv::make_stand_ins(devices, [&](device_state &device) {
      return std::make_unique<level_zero_device>(shared, backend_of(device).id);
    });
  }

  void take_back(void *users) {
    std::unique_lock lock(mutex_);
    const auto found = known_.find(static_cast<ze_context_handle_t>(users));
    if (--found->second.borrowers != 0)
      return;
    const std::vector<device_state *> stand_ins = known_.extract(found).mapped().stand_ins;
    lock.unlock();
    drain_timelines(&stand_ins.front()->platform);
    std::ranges::for_each(stand_ins, trim_pools);
    backend_of(*stand_ins.front()).home->abandon();
  }

  std::mutex mutex_;
  std::map<ze_context_handle_t, entry> known_;
};

void refuse_null(const void *native, const char *what) {
  if (!native)
    fail(sycl::errc::invalid, "the Level Zero %s is null", what);
}

} // namespace
} // namespace level_zero

using level_zero::this_backend, level_zero::ze;

ze_driver_handle_t level_zero_object(platform_state &platform) {
  return level_zero::backend_of(*platform.devices.front()).home->driver;
}

ze_event_handle_t level_zero_object(event_state &event) {
  return event.imported ? static_cast<kept<level_zero::users_event> &>(*event.imported).value.get()
                        : static_cast<ze_event_handle_t>(native_of(this_backend, event));
}

platform_state &over_level_zero(ze_driver_handle_t driver) {
  for (platform_state *each : spirv::platforms_of(this_backend))
    if (level_zero_object(*each) == driver)
      return *each;
  fail(sycl::errc::invalid, "the program sees no device of the Level Zero driver %p; falx-info says why",
       static_cast<void *>(driver));
}

handle<context_state> over_level_zero(ze_context_handle_t native, view<device_state *> devices,
                                      bool is_transferred, handle<error_handler> on_error) {
  level_zero::refuse_null(native, "context");
  handle<context_state> made = make_context({devices.begin(), devices.end()}, std::move(on_error), {});
  if (!level_zero::home_of(*made).is(native))
    immortal<level_zero::users_contexts>().lend_stand_ins(*made, native, is_transferred);
  return made;
}

handle<queue_state> over_level_zero(const level_zero_queue &native, device_state &device, bool is_transferred,
                                    const property_set &properties, context_state &context,
                                    handle<error_handler> on_error) {
  level_zero::refuse_null(native.list ? static_cast<void *>(native.list) : native.queue, "queue or list");
  if (!context.contains(device))
    fail(sycl::errc::invalid, "the queue's context does not contain its device, '%s'",
         device.specs.name.c_str());
  device_state &worker = context.worker_for(device);
  level_zero::level_zero_device &backend = level_zero::backend_of(worker);
  const bool is_ours = backend.has_made(native.list); // The user has it from `get_native`.
  timeline &line =
      timelines_of(worker).over(std::make_unique<level_zero::level_zero_stream>(backend, native));
  handle made(new queue_state(handle<context_state>::share(&context), worker, on_error,
                              detail::access::make<sycl::property_list>(properties), &line));
  if (is_transferred && !is_ours)
    made->imported = native.list ? keep(level_zero::own(native.list, *backend.home, ze.CommandListDestroy))
                                 : keep(level_zero::own(native.queue, *backend.home, ze.CommandQueueDestroy));
  return made;
}

event_state *over_level_zero(ze_event_handle_t native, bool is_transferred, context_state &context) {
  level_zero::refuse_null(native, "event");
  level_zero::context &home = level_zero::home_of(context);
  const level_zero::users_event users =
      level_zero::own(native, home, is_transferred && !home.has_made(native) ? ze.EventDestroy : nullptr);
  event_state *made = event_over(this_backend, native, context);
  static_cast<level_zero::level_zero_stream &>(made->line->backend()).keep(users);
  made->imported = keep(users);
  return made;
}

handle<storage> over_level_zero(void *memory, bool is_transferred, std::size_t element_bytes,
                                context_state &context, event_state &available) {
  level_zero::context &home = level_zero::home_of(context);
  if (is_transferred && find_allocation(memory))
    fail(sycl::errc::invalid, "%p is SYCL's own memory, so make_buffer needs ownership::keep", memory);
  handle<storage> made = storage_over(this_backend, memory, element_bytes, context, available);
  // The buffer's last copies are made in the context.
  made->memory->imported = keep(std::shared_ptr<void>(
      memory, [&home, is_transferred, alive = handle<context_state>::share(&context)](void *start) {
        if (is_transferred)
          home.free(start);
      }));
  return made;
}

} // namespace falx::runtime
