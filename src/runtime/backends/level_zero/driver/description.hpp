// What a driver says of itself and of a device.
#pragma once

#include "backends/level_zero/driver/driver.hpp"
#include "core/devices/backend.hpp"

namespace falx::runtime::level_zero {

/// Its `timerResolution` is in ticks a second.
ze_device_properties_t properties_of(ze_device_handle_t device);
/// The group of the device's engines that runs kernels.
std::optional<std::uint32_t> compute_group_of(ze_device_handle_t device);
ze_device_p2p_property_flags_t reach_between(ze_device_handle_t device, ze_device_handle_t peer);

/// What the device lacks that Falx needs, as a phrase that follows its name, or "".
std::string shortcoming_of(ze_driver_handle_t driver, ze_device_handle_t device);

std::string api_version_of(ze_driver_handle_t driver);
/// As `spirv::device` takes them.
device_specs describe(ze_driver_handle_t driver, ze_device_handle_t device);
hardware_facts hardware_of(ze_device_handle_t device);

} // namespace falx::runtime::level_zero
