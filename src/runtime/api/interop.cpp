// The native objects behind a command.
#include "core/command.hpp"
#include "core/platform.hpp"

#include <falx/api/interop_handle.hpp>

namespace falx::runtime {
namespace {

device_state &checked(device_state &device, sycl::backend wanted) {
  if (device.platform.kind != wanted)
    fail(sycl::errc::backend_mismatch, "'%s' has no native handles of %s: its backend is %s",
         device.facts.name.c_str(), name_of(wanted), name_of(device.platform.kind));
  return device;
}

} // namespace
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
