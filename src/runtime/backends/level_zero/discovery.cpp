// Finds the drivers and their GPUs.
#include "backends/level_zero/backend.hpp"
#include "backends/level_zero/device/device.hpp"
#include "backends/level_zero/driver/description.hpp"
#include "core/support/threads.hpp"

#include <algorithm>

namespace falx::runtime::level_zero {
namespace {

using device_list = std::vector<ze_device_handle_t>;

/// Core copies straight between the devices of a platform, so those must reach each other's memory.
std::vector<device_list> group_peers(const device_list &devices) {
  std::vector<device_list> groups;
  for (ze_device_handle_t device : devices) {
    const auto is_peer = [&](ze_device_handle_t other) {
      return (reach_between(device, other) & reach_between(other, device) &
              ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS) != 0;
    };
    // Joining only the last keeps the devices in the driver's order.
    if (groups.empty() || !std::ranges::all_of(groups.back(), is_peer))
      groups.emplace_back();
    groups.back().push_back(device);
  }
  return groups;
}

void add_platforms(discovery &found, ze_driver_handle_t driver) {
  device_list devices = query_all(ze_device_handle_t{}, ze.DeviceGet, driver);
  std::erase_if(devices, [&](ze_device_handle_t device) {
    const std::string lack = shortcoming_of(driver, device);
    if (!lack.empty())
      found.why_none +=
          (found.why_none.empty() ? "" : ", and ") + std::string(properties_of(device).name) + " " + lack;
    return !lack.empty();
  });
  for (const device_list &peers : group_peers(devices)) {
    found_platform &next = found.platforms.emplace_back("Level-Zero", api_version_of(driver));
    const auto shared = std::make_shared<context>(driver, peers);
    for (ze_device_handle_t device : peers)
      next.devices.push_back(std::make_unique<level_zero_device>(shared, device));
    next.vendor = next.devices.front()->specs.vendor;
  }
}

} // namespace

discovery discover() {
  const signals_blocked for_new_threads;
  if (std::string problem = load_driver(); !problem.empty())
    return {{}, std::move(problem)};
  discovery found;
  for (ze_driver_handle_t driver : query_all(ze_driver_handle_t{}, ze.DriverGet))
    add_platforms(found, driver);
  if (found.why_none.empty())
    found.why_none = "no Level Zero driver finds a GPU";
  return found;
}

} // namespace falx::runtime::level_zero
