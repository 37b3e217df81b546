// Platforms, devices, contexts and selectors.
#include "core/process/machine.hpp"

#include <falx/api/context.hpp>
#include <falx/api/selectors.hpp>

#include <algorithm>

using falx::detail::state_of;
using falx::runtime::device_state;
using maker = falx::detail::access;

namespace falx::runtime {

device_state &select_device(int (*score)(const void *, const sycl::device &), const void *selector) {
  device_state *best = nullptr;
  int best_score = -1;
  for (const platform_state *platform : this_machine().platforms)
    for (device_state *device : platform->devices)
      if (const int points = score(selector, maker::make<sycl::device>(device)); points > best_score) {
        best = device;
        best_score = points;
      }
  if (best)
    return *best;

  std::string survey;
  for (const platform_state *platform : this_machine().platforms)
    for (const device_state *device : platform->devices)
      survey += std::string("\n  ") + name_of(platform->kind) + ": " + device->specs.name + " (refused)";
  for (const std::string &absence : this_machine().absences)
    survey += "\n  " + absence;
  fail(sycl::errc::runtime, "no device suits the selector:%s", survey.c_str());
}

} // namespace falx::runtime

namespace sycl {
namespace {

std::vector<device> wrapped(const std::vector<device_state *> &states) {
  std::vector<device> devices;
  devices.reserve(states.size());
  for (device_state *state : states)
    devices.push_back(maker::make<device>(state));
  return devices;
}

std::vector<device_state *> unwrapped(const std::vector<device> &devices) {
  std::vector<device_state *> states;
  states.reserve(devices.size());
  for (const device &dev : devices)
    states.push_back(&state_of(dev));
  return states;
}

} // namespace

int default_selector_v(const device &dev) { return dev.is_gpu() ? 3 : dev.is_cpu() ? 2 : 1; }

device::device() : device(default_selector_v) {}

backend device::get_backend() const noexcept { return state_->platform.kind; }
platform device::get_platform() const { return maker::make<platform>(&state_->platform); }
bool device::has(aspect asp) const { return state_->has(asp); }

bool device::has_extension(const std::string &extension) const {
  return std::ranges::count(get_info<info::device::extensions>(), extension) != 0;
}

void device::refuse_partition() const {
  falx::runtime::fail(errc::feature_not_supported, "'%s' cannot be divided into sub-devices",
                      state_->specs.name.c_str());
}

std::vector<device> device::get_devices(info::device_type type) {
  std::vector<device> devices;
  for (const platform &plt : platform::get_platforms())
    std::ranges::copy(plt.get_devices(type), std::back_inserter(devices));
  return devices;
}

platform::platform() : platform(default_selector_v) {}

backend platform::get_backend() const noexcept { return state_->kind; }

std::vector<device> platform::get_devices(info::device_type type) const {
  if (type == info::device_type::automatic)
    return wrapped({state_->devices.front()});
  std::vector<device> devices = wrapped(state_->devices);
  if (type != info::device_type::all)
    std::erase_if(devices,
                  [&](const device &dev) { return dev.get_info<info::device::device_type>() != type; });
  return devices;
}

bool platform::has(aspect asp) const {
  return std::ranges::all_of(state_->devices, [&](const device_state *dev) { return dev->has(asp); });
}

bool platform::has_extension(const std::string &extension) const {
  return std::ranges::all_of(get_devices(), [&](const device &dev) { return dev.has_extension(extension); });
}

std::vector<platform> platform::get_platforms() {
  std::vector<platform> platforms;
  for (falx::runtime::platform_state *state : falx::runtime::this_machine().platforms)
    platforms.push_back(maker::make<platform>(state));
  return platforms;
}

context platform::khr_get_default_context() const { return maker::make<context>(state_->default_context); }
context platform::ext_oneapi_get_default_context() const { return khr_get_default_context(); }

context::context(const property_list &properties) : context(device(), properties) {}
context::context(async_handler on_error, const property_list &properties)
    : context(device(), std::move(on_error), properties) {}
context::context(const device &dev, const property_list &properties)
    : context(dev, async_handler(), properties) {}
context::context(const device &dev, async_handler on_error, const property_list &properties)
    : context(std::vector{dev}, std::move(on_error), properties) {}
context::context(const platform &plt, const property_list &properties)
    : context(plt.get_devices(), properties) {}
context::context(const platform &plt, async_handler on_error, const property_list &properties)
    : context(plt.get_devices(), std::move(on_error), properties) {}
context::context(const std::vector<device> &devices, const property_list &properties)
    : context(devices, async_handler(), properties) {}
context::context(const std::vector<device> &devices, async_handler on_error, const property_list &properties)
    : state_(falx::runtime::make_context(unwrapped(devices), std::move(on_error), properties)) {}

backend context::get_backend() const noexcept { return state_->devices.front()->platform.kind; }
platform context::get_platform() const { return maker::make<platform>(&state_->devices.front()->platform); }
std::vector<device> context::get_devices() const { return wrapped(state_->devices); }
const property_list &context::properties() const noexcept { return state_->properties; }

} // namespace sycl

int falx::detail::aspect_scorer::operator()(const sycl::device &dev) const {
  bool fits = true;
  required.for_each([&](sycl::aspect aspect) { fits = fits && dev.has(aspect); });
  denied.for_each([&](sycl::aspect aspect) { fits = fits && !dev.has(aspect); });
  return fits ? sycl::default_selector_v(dev) : -1;
}
