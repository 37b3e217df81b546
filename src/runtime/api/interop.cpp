// Native objects: those behind SYCL's, and SYCL's over the user's.
#include "core/kernels/globals.hpp"
#include "core/memory/allocations.hpp"
#include "core/memory/memory_object.hpp"
#include "core/process/machine.hpp"
#include "core/schedule/device_timelines.hpp"
#include "core/schedule/graph.hpp"
#include "core/schedule/queue.hpp"
#include "core/support/immortal.hpp"

#include <falx/api/interop.hpp>

namespace falx::runtime {
namespace {

using detail::state_of;

device_state &checked(device_state &device, sycl::backend wanted) {
  if (device.platform.kind != wanted)
    fail(sycl::errc::backend_mismatch, "'%s' has no native handles of %s: its backend is %s",
         device.specs.name.c_str(), name_of(wanted), name_of(device.platform.kind));
  return device;
}

const std::vector<device_state *> &devices_of(sycl::backend kind) {
  for (const platform_state *platform : this_machine().platforms)
    if (platform->kind == kind)
      return platform->devices;
  fail(sycl::errc::backend_mismatch, "the program sees no device of %s", name_of(kind));
}

const std::vector<device_state *> &devices_of(sycl::backend kind, const sycl::context &context) {
  checked(*state_of(context).devices.front(), kind);
  return state_of(context).devices;
}

class native_wait final : public host_function {
public:
  native_wait(timeline &line, void *native) : line_(line), native_(native) {}
  void run(const sycl::interop_handle & /*interop*/) override { line_.backend().wait_for_native(native_); }

private:
  timeline &line_;
  void *native_;
};

struct native_markers {
  std::mutex mutex;
};

} // namespace

void *native_of(sycl::backend wanted, const sycl::device &device) {
  return checked(state_of(device), wanted).backend->native();
}

void *native_of(sycl::backend wanted, const sycl::context &context) {
  return devices_of(wanted, context).front()->backend->native_context();
}

void *native_of(sycl::backend wanted, const sycl::queue &queue) {
  checked(state_of(queue).device, wanted);
  return state_of(queue).line.expose();
}

void *native_of(sycl::backend wanted, const sycl::event &event) {
  event_state &state = state_of(event);
  device_state &device = state.device ? checked(*state.device, wanted) : *devices_of(wanted).front();
  if (!state.is_issued())
    await_issue(state);

  const std::scoped_lock lock(immortal<native_markers>().mutex);
  if (!state.native_marker) {
    // A marker that has recorded nothing new counts as reached.
    timeline *line = state.pending_on();
    state.native_marker = line ? line->mark_for(state.sequence).marker : timelines_of(device).markers.take();
  }
  return state.native_marker->point->native();
}

sycl::device device_over(sycl::backend kind, void *native) {
  for (device_state *device : devices_of(kind))
    if (device->backend->native() == native)
      return detail::access::make<sycl::device>(device);
  fail(sycl::errc::invalid, "native device %zu is none of the %zu that the program sees",
       reinterpret_cast<std::size_t>(native), devices_of(kind).size());
}

sycl::context context_over(sycl::backend kind, void *native, const sycl::async_handler &on_error) {
  for (device_state *device : devices_of(kind))
    if (device->backend->owns_context(native))
      return detail::access::make<sycl::context>(make_context({device}, on_error, {}));
  fail(sycl::errc::invalid, "native context %p is not the primary context of a device that the program sees",
       native);
}

sycl::queue queue_over(sycl::backend kind, void *native, const sycl::context &context,
                       const sycl::async_handler &on_error) {
  for (device_state *device : devices_of(kind, context))
    if (std::unique_ptr<stream> adopted = device->backend->adopt_stream(native))
      return detail::access::make<sycl::queue>(handle(new queue_state(
          detail::access::state(context), *device, on_error, {sycl::property::queue::in_order()},
          &timelines_of(*device).over(std::move(adopted)))));
  fail(sycl::errc::invalid, "native stream %p belongs to no device of the context", native);
}

sycl::event event_over(sycl::backend kind, void *native, const sycl::context &context) {
  device_state &device = *devices_of(kind, context).front();
  const auto give_back = [&](timeline *used) { timelines_of(device).give_back(*used); };
  const std::unique_ptr<timeline, decltype(give_back)> line(&timelines_of(device).take(), give_back);
  command wait;
  wait.what = function_action{std::make_unique<native_wait>(*line, native), true};
  wait.line = line.get();
  wait.event = make_event(&device, 0);
  schedule(wait);
  return detail::access::make<sycl::event>(to_handle(std::move(wait.event)));
}

std::shared_ptr<storage> storage_over(sycl::backend kind, void *native, std::size_t element_bytes,
                                      const sycl::context &context, const sycl::event &available) {
  for (device_state *device : devices_of(kind, context)) {
    const allocation ours = find_allocation(native);
    const std::size_t room =
        ours.device == device
            ? static_cast<std::size_t>(ours.start + ours.bytes - static_cast<std::byte *>(native))
            : device->backend->native_bytes(native);
    if (room == 0)
      continue;
    std::shared_ptr<storage> bytes = make_storage(room - room % element_bytes, 1, {}, {});
    const std::scoped_lock lock(bytes->memory->mutex);
    bytes->memory->adopt(*device, native, event_ref(&state_of(available)));
    return bytes;
  }
  fail(sycl::errc::invalid, "native memory %p belongs to no device of the context", native);
}

std::byte *global_address(command_group &group, const void *object, std::size_t object_bytes,
                          std::size_t offset, std::size_t bytes) {
  if (bytes > object_bytes || offset > object_bytes - bytes)
    fail(sycl::errc::invalid, "%zu bytes at offset %zu overrun a device_global of %zu bytes", bytes, offset,
         object_bytes);
  void *start = address_of_global(device_of(group), object, object_bytes);
  return static_cast<std::byte *>(start) + offset;
}

} // namespace falx::runtime

namespace sycl {

using falx::runtime::checked;
using falx::runtime::function_action;

backend interop_handle::get_backend() const noexcept { return state_->line->owner().platform.kind; }

void *interop_handle::native_memory(backend wanted, const falx::runtime::requirement &need) const {
  checked(state_->line->owner(), wanted);
  for (const function_action::native_memory &known : std::get<function_action>(state_->what).memories)
    if (known.memory == need.memory)
      return known.address + need.offset;
  falx::runtime::fail(errc::invalid, "get_native_mem was given an accessor that is not of its command group");
}

void *interop_handle::native_queue(backend wanted) const {
  checked(state_->line->owner(), wanted);
  std::get<function_action>(state_->what).used_stream = true;
  return state_->line->native();
}

void *interop_handle::native_device(backend wanted) const {
  return checked(state_->line->owner(), wanted).backend->native();
}

void *interop_handle::native_context(backend wanted) const {
  return checked(state_->line->owner(), wanted).backend->native_context();
}

} // namespace sycl
