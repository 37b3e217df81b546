// All memory is the host's own, which a driver of OpenCL for CPUs can use.
#include "objects.hpp"

#include <cstring>

namespace mock_ze {
namespace {

struct allocation {
  ze_context_handle_t context;
  ze_memory_type_t type;
  ze_device_handle_t device;
  std::byte *start;
  std::size_t bytes;
};

struct heap {
  std::mutex mutex;
  std::map<const void *, allocation, std::greater<>> live;
};

heap &allocations() {
  static auto *const only = new heap;
  return *only;
}

ze_result_t allocate(allocation wanted, std::size_t alignment, void **start) {
  if (wanted.bytes == 0 || wanted.bytes > largest_allocation)
    return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  if (posix_memalign(start, std::max<std::size_t>(alignment, 64), wanted.bytes) != 0)
    return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  wanted.start =
      static_cast<std::byte *>(std::memset(*start, 0xa5, std::min<std::size_t>(wanted.bytes, 1 << 20)));
  const std::scoped_lock lock(allocations().mutex);
  allocations().live.emplace(*start, wanted);
  return ZE_RESULT_SUCCESS;
}

/// Its type is unknown if there is none.
allocation around(const void *address) {
  const std::scoped_lock lock(allocations().mutex);
  const auto found = allocations().live.lower_bound(address);
  return found != allocations().live.end() && address < found->second.start + found->second.bytes
             ? found->second
             : allocation{};
}

} // namespace

void check_range(ze_context_handle_t context, const void *start, std::size_t bytes) {
  const allocation found = around(start);
  require(!found.start || found.context == context, "a command uses memory of another context");
  require(!found.start || static_cast<const std::byte *>(start) + bytes <= found.start + found.bytes,
          "a command overruns an allocation");
}

} // namespace mock_ze

MOCK_ZE_TABLE(Mem, mem) {
  using namespace mock_ze;
  table.pfnAllocHost = [](auto context, auto, auto bytes, auto alignment, auto start) {
    return allocate({context, ZE_MEMORY_TYPE_HOST, nullptr, nullptr, bytes}, alignment, start);
  };
  table.pfnAllocDevice = [](auto context, auto, auto bytes, auto alignment, auto device, auto start) {
    return allocate({context, ZE_MEMORY_TYPE_DEVICE, device, nullptr, bytes}, alignment, start);
  };
  table.pfnAllocShared = [](auto context, auto, auto, auto bytes, auto alignment, auto device, auto start) {
    return allocate({context, ZE_MEMORY_TYPE_SHARED, device, nullptr, bytes}, alignment, start);
  };
  table.pfnFree = [](auto context, void *start) {
    const allocation found = around(start);
    require(found.start == start && found.context == context,
            "what is freed is no allocation of the context");
    const std::scoped_lock lock(allocations().mutex);
    allocations().live.erase(start);
    return std::free(start), ZE_RESULT_SUCCESS;
  };
  table.pfnGetAllocProperties = [](auto context, auto address, auto *facts, auto *device) {
    const allocation found = around(address);
    if (device)
      *device = found.device;
    return give(&facts->type, found.context == context ? found.type : ZE_MEMORY_TYPE_UNKNOWN);
  };
  table.pfnGetAddressRange = [](auto, auto address, auto *start, auto *bytes) {
    const allocation found = around(address);
    *start = found.start;
    return give(bytes, found.bytes);
  };
}
