// The driver, its one device, and contexts.
#include "objects.hpp"

#include <chrono>
#include <cstdio>
#include <cstring>

namespace mock_ze {

void require(bool holds, const char *broken_rule) {
  if (holds)
    return;
  std::fprintf(stderr, "mock Level Zero: %s\n", broken_rule);
  std::abort();
}

std::uint64_t ticks() {
  static const auto start = std::chrono::steady_clock::now();
  const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - start;
  return (static_cast<std::uint64_t>(passed.count() * ticks_per_second) - ticks_per_second / 1000) %
         (1ULL << tick_bits);
}

const opencl_device &engine() {
  static const opencl_device found = [] {
    opencl_device first;
    cl_platform_id platform = nullptr;
    if (clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS &&
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first.id, nullptr) == CL_SUCCESS)
      first.context = clCreateContext(nullptr, 1, &first.id, nullptr, nullptr, nullptr);
    return first;
  }();
  return found;
}

template <class Handle> ze_result_t give_only(std::uint32_t *count, Handle *handles) {
  static char only;
  return give_list(count, handles, 1,
                   [](Handle &each, std::uint32_t) { each = reinterpret_cast<Handle>(&only); });
}

} // namespace mock_ze

using mock_ze::give, mock_ze::give_list;

MOCK_ZE_TABLE(Global, global) {
  table.pfnInit = [](ze_init_flags_t) {
    return mock_ze::engine().id ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
  };
}

MOCK_ZE_TABLE(Driver, driver) {
  table.pfnGet = mock_ze::give_only;
  table.pfnGetApiVersion = [](auto, auto *version) { return give(version, ZE_API_VERSION_1_3); };
  table.pfnGetProperties = [](auto, auto *facts) { return give(&facts->driverVersion, 1); };
  table.pfnGetExtensionProperties = [](auto, auto *count, auto *all) {
    return give_list(count, all, 1, [](auto &each, auto) { each = {ZE_SUBGROUPS_EXT_NAME, 1}; });
  };
}

MOCK_ZE_TABLE(Device, device) {
  table.pfnGet = [](auto, auto *count, auto *all) { return mock_ze::give_only(count, all); };
  table.pfnGetProperties = [](auto, auto *facts) {
    facts->type = ZE_DEVICE_TYPE_GPU;
    facts->maxMemAllocSize = mock_ze::largest_allocation;
    facts->numSlices = facts->numSubslicesPerSlice = facts->numEUsPerSubslice = 2;
    facts->coreClockRate = 1000;
    facts->uuid.id[0] = 1;
    facts->timerResolution = facts->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                 ? mock_ze::ticks_per_second
                                 : std::nano::den / mock_ze::ticks_per_second;
    facts->timestampValidBits = mock_ze::tick_bits;
    std::strcpy(facts->name, "Mock Level Zero GPU");
    return ZE_RESULT_SUCCESS;
  };
  table.pfnGetComputeProperties = [](auto, auto *facts) {
    constexpr std::uint32_t items = mock_ze::most_group_items, groups = UINT32_MAX;
    return give(facts, {facts->stype,
                        nullptr,
                        items,
                        items,
                        items,
                        items,
                        groups,
                        groups,
                        groups,
                        mock_ze::local_bytes,
                        3,
                        {8, 16, 32}});
  };
  table.pfnGetModuleProperties = [](auto, auto *facts) {
    facts->spirvVersionSupported = ZE_MAKE_VERSION(1, 3);
    return give(&facts->flags, ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_FP64 |
                                   ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS);
  };
  table.pfnGetCommandQueueGroupProperties = [](auto, auto *count, auto *all) {
    return give_list(count, all, 2, [](auto &group, std::uint32_t index) {
      group.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
                    (index == mock_ze::compute_group ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0);
      group.maxMemoryFillPatternSize = 4;
      group.numQueues = 1;
    });
  };
  table.pfnGetMemoryProperties = [](auto, auto *count, auto *all) {
    return give_list(count, all, 1,
                     [](auto &memory, auto) { memory.totalSize = 2 * mock_ze::largest_allocation; });
  };
  table.pfnGetMemoryAccessProperties = [](auto, auto *facts) {
    constexpr std::uint32_t all = 2 * ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC - 1;
    return give(facts, {facts->stype, nullptr, all, all, all, 0, 0});
  };
  table.pfnGetCacheProperties = [](auto, auto *count, auto *all) {
    return give_list(count, all, 1, [](auto &cache, auto) { cache.cacheSize = 1 << 20; });
  };
  table.pfnGetGlobalTimestamps = [](auto, auto *host, auto *device) {
    *host = 0;
    return give(device, mock_ze::ticks());
  };
}

MOCK_ZE_TABLE(Context, context) {
  table.pfnCreate = [](auto, auto, auto *made) { return give(made, new _ze_context_handle_t); };
  table.pfnDestroy = [](auto *context) { return delete context, ZE_RESULT_SUCCESS; };
}
