#include "backends/level_zero/driver/description.hpp"

#include <falx/abi/gpu.hpp>

#include <algorithm>

namespace falx::runtime::level_zero {
namespace {

constexpr std::uint32_t intel_id = 0x8086;

ze_api_version_t api_of(ze_driver_handle_t driver) {
  return create<ze_api_version_t>("answering a query", ze.DriverGetApiVersion, driver);
}

ze_device_compute_properties_t limits_of(ze_device_handle_t device) {
  return query(ze.DeviceGetComputeProperties, device, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
}

ze_device_module_properties_t compiler_of(ze_device_handle_t device) {
  return query(ze.DeviceGetModuleProperties, device, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
}

/// Allocations come from the first.
ze_device_memory_properties_t memory_of(ze_device_handle_t device) {
  const auto none = blank<ze_device_memory_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
  const std::vector all = query_all(none, ze.DeviceGetMemoryProperties, device);
  return all.empty() ? none : all.front();
}

abi::aspect_set aspects_of(ze_device_handle_t device) {
  using enum sycl::aspect;
  abi::aspect_set aspects =
      detail::universal_aspects |
      abi::aspect_set(gpu, online_compiler, online_linker, ext_intel_device_id, ext_intel_device_info_uuid);
  const auto set = [&](sycl::aspect aspect, bool has) {
    has ? aspects.insert(aspect) : aspects.erase(aspect);
  };
  const ze_device_module_flags_t types = compiler_of(device).flags;
  set(fp16, types & ZE_DEVICE_MODULE_FLAG_FP16);
  set(fp64, types & ZE_DEVICE_MODULE_FLAG_FP64);
  set(atomic64, types & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
  const auto access =
      query(ze.DeviceGetMemoryAccessProperties, device, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  set(usm_shared_allocations, access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW);
  set(usm_atomic_host_allocations,
      access.hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC);
  set(usm_atomic_shared_allocations,
      access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC);
  const ze_device_memory_properties_t memory = memory_of(device); // A GPU without its own may give zeros.
  set(ext_intel_memory_clock_rate, memory.maxClockRate != 0);
  set(ext_intel_memory_bus_width, memory.maxBusWidth != 0);
  return aspects;
}

} // namespace

ze_device_properties_t properties_of(ze_device_handle_t device) {
  return query(ze.DeviceGetProperties, device, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2);
}

std::optional<std::uint32_t> compute_group_of(ze_device_handle_t device) {
  const std::vector groups =
      query_all(blank<ze_command_queue_group_properties_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES),
                ze.DeviceGetCommandQueueGroupProperties, device);
  for (std::uint32_t ordinal = 0; ordinal < groups.size(); ++ordinal)
    if (groups[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
      return ordinal;
  return std::nullopt;
}

ze_device_p2p_property_flags_t reach_between(ze_device_handle_t device, ze_device_handle_t peer) {
  auto answer = blank<ze_device_p2p_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_P2P_PROPERTIES);
  return ze.DeviceGetP2PProperties(device, peer, &answer) == ZE_RESULT_SUCCESS ? answer.flags : 0;
}

std::string shortcoming_of(ze_driver_handle_t driver, ze_device_handle_t device) {
  if (api_of(driver) < ZE_API_VERSION_1_2)
    return "has a driver for Level Zero " + api_version_of(driver) + ", and Falx needs 1.2";
  if (properties_of(device).type != ZE_DEVICE_TYPE_GPU || !compute_group_of(device))
    return "is no GPU that runs kernels";
  if (compiler_of(device).spirvVersionSupported == 0)
    return "takes no SPIR-V";
  if (limits_of(device).maxTotalGroupSize < abi::range_block_size)
    return "has no work-groups of " + std::to_string(abi::range_block_size) + " items";
  return {};
}

std::string api_version_of(ze_driver_handle_t driver) {
  const ze_api_version_t version = api_of(driver);
  return std::to_string(ZE_MAJOR_VERSION(version)) + "." + std::to_string(ZE_MINOR_VERSION(version));
}

device_specs describe(ze_driver_handle_t driver, ze_device_handle_t device) {
  const ze_device_properties_t basics = properties_of(device);
  device_specs specs;
  specs.name = basics.name;
  specs.vendor = basics.vendorId == intel_id ? "Intel(R) Corporation" : "unknown";
  specs.vendor_id = basics.vendorId;
  specs.version = api_version_of(driver);
  specs.driver_version = std::to_string(
      query(ze.DriverGetProperties, driver, ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES).driverVersion);
  specs.aspects = aspects_of(device);

  specs.compute_units =
      std::max(basics.numSlices * basics.numSubslicesPerSlice * basics.numEUsPerSubslice, 1U);
  specs.clock_mhz = basics.coreClockRate;
  specs.timer_resolution_ns =
      std::max<std::uint64_t>(std::nano::den / std::max<std::uint64_t>(basics.timerResolution, 1), 1);
  specs.rounds_division_correctly = compiler_of(device).fp32flags & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;

  const ze_device_compute_properties_t limits = limits_of(device);
  const auto bounded = [](std::uint32_t count) { return std::min<std::uint64_t>(count, INT32_MAX); };
  specs.max_group_size = limits.maxTotalGroupSize;
  specs.max_local = {limits.maxGroupSizeX, limits.maxGroupSizeY, limits.maxGroupSizeZ};
  specs.max_groups = {bounded(limits.maxGroupCountX), bounded(limits.maxGroupCountY),
                      bounded(limits.maxGroupCountZ)};
  // Intel's driver has the compiler of its OpenCL driver, and so the collectives, whether it lists them or
  // not.
  if (basics.vendorId == intel_id ||
      std::ranges::any_of(
          query_all(ze_driver_extension_properties_t{}, ze.DriverGetExtensionProperties, driver),
          [](const auto &each) { return std::string_view(each.name) == ZE_SUBGROUPS_EXT_NAME; }))
    specs.sub_group_sizes.assign(limits.subGroupSizes, limits.subGroupSizes + limits.numSubGroupSizes);

  specs.memory_bytes = memory_of(device).totalSize;
  specs.largest_allocation = basics.maxMemAllocSize;
  for (const ze_device_cache_properties_t &cache :
       query_all(blank<ze_device_cache_properties_t>(ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES),
                 ze.DeviceGetCacheProperties, device))
    specs.cache_bytes = std::max<std::uint64_t>(specs.cache_bytes, cache.cacheSize);
  specs.local_memory_bytes = limits.maxSharedLocalMemory;
  specs.dedicated_local_memory = true;
  specs.error_correction = basics.flags & ZE_DEVICE_PROPERTY_FLAG_ECC;
  return specs;
}

hardware_facts hardware_of(ze_device_handle_t device) {
  const ze_device_properties_t basics = properties_of(device);
  const ze_device_memory_properties_t memory = memory_of(device);
  return {.uuid = std::to_array(basics.uuid.id),
          .pci_address = {},
          .device_id = basics.deviceId,
          .memory_clock_khz = memory.maxClockRate * 1000,
          .memory_bus_bits = memory.maxBusWidth};
}

} // namespace falx::runtime::level_zero
