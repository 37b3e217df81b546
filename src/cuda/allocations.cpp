#include "program.hpp"
#include "streams.hpp"

#include <falx/cuda/api/devices.hpp>
#include <falx/cuda/host/memory.hpp>

#include <map>

using namespace falx::cu;

namespace {

struct live_memory {
  std::mutex mutex;
  struct allocation {
    int device;
    std::size_t bytes;
  };

  std::map<void *, allocation> by_start;
};

cudaError_t allocate_as(sycl::usm::alloc kind, void **result, std::size_t bytes) {
  return api_call([&] {
    require(result);
    allocate(result, bytes, kind);
    auto &live = lasting<live_memory>();
    const std::scoped_lock lock(live.mutex);
    live.by_start[*result] = {current_device, bytes};
  });
}

void forget(void *pointer) {
  auto &live = lasting<live_memory>();
  const std::scoped_lock lock(live.mutex);
  require(live.by_start.erase(pointer) != 0);
}

} // namespace

void falx::cu::free_allocations() {
  auto &live = lasting<live_memory>();
  const std::scoped_lock lock(live.mutex);
  for (auto each = live.by_start.begin(); each != live.by_start.end();)
    if (each->second.device == current_device) {
      sycl::free(each->first, context());
      each = live.by_start.erase(each);
    } else {
      ++each;
    }
}

std::pair<char *, std::size_t> falx::cu::allocation_around(const void *pointer) {
  auto &live = lasting<live_memory>();
  const std::scoped_lock lock(live.mutex);
  auto found = live.by_start.upper_bound(const_cast<void *>(pointer));
  require(found-- != live.by_start.begin());
  char *start = static_cast<char *>(found->first);
  require(pointer <= start + found->second.bytes);
  return {start, found->second.bytes};
}

inline namespace falx_cuda {

cudaError_t cudaMalloc(void **result, std::size_t bytes) {
  return allocate_as(sycl::usm::alloc::device, result, bytes);
}

cudaError_t cudaMallocHost(void **result, std::size_t bytes, unsigned /*flags*/) {
  return allocate_as(sycl::usm::alloc::host, result, bytes);
}

cudaError_t cudaHostAlloc(void **result, std::size_t bytes, unsigned flags) {
  return cudaMallocHost(result, bytes, flags);
}

cudaError_t cudaMallocManaged(void **result, std::size_t bytes, unsigned /*flags*/) {
  return allocate_as(sycl::usm::alloc::shared, result, bytes);
}

cudaError_t cudaMallocPitch(void **result, std::size_t *pitch, std::size_t width, std::size_t rows) {
  *pitch = pitch_for(width);
  return cudaMalloc(result, *pitch * rows);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *result, cudaExtent extent) {
  *result = {nullptr, 0, extent.width, extent.height};
  return cudaMallocPitch(&result->ptr, &result->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t cudaMallocAsync(void **result, std::size_t bytes, cudaStream_t stream) {
  return api_call([&] {
    queue_of(stream);
    require_success(cudaMalloc(result, bytes));
  });
}

cudaError_t cudaFree(void *pointer) {
  return api_call([&] {
    if (!pointer)
      return void(queue()); // Programs start the runtime in this way.
    forget(pointer);
    await(synchronize);
    sycl::free(pointer, context());
  });
}

cudaError_t cudaFreeHost(void *pointer) { return cudaFree(pointer); }

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  return api_call([&] {
    queue_of(stream);
    require_success(cudaFree(pointer));
  });
}

cudaError_t cudaHostGetDevicePointer(void **result, void *host, unsigned /*flags*/) {
  return api_call([&] {
    require(kind_of(host) != sycl::usm::alloc::unknown || device().has(sycl::aspect::usm_system_allocations),
            cudaErrorNotSupported);
    *result = host;
  });
}

// Falx stages copies of ordinary memory by itself. Only kernels would need more, and those cannot have it.
cudaError_t cudaHostRegister(void * /*start*/, std::size_t /*bytes*/, unsigned flags) {
  return api_call([&] {
    require(!(flags & cudaHostRegisterMapped) || device().has(sycl::aspect::usm_system_allocations),
            cudaErrorNotSupported);
  });
}

cudaError_t cudaHostUnregister(void * /*start*/) { return cudaDeviceSynchronize(); }

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  return api_call([&] {
    using sycl::usm::alloc;
    const alloc kind = kind_of(pointer);
    void *address = const_cast<void *>(pointer);
    *attributes = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, address};
    if (kind == alloc::unknown)
      return;
    const std::vector<sycl::device> &all = runtime().devices;
    *attributes = {
        kind == alloc::host     ? cudaMemoryTypeHost
        : kind == alloc::shared ? cudaMemoryTypeManaged
                                : cudaMemoryTypeDevice,
        int(std::find(all.begin(), all.end(), sycl::get_pointer_device(pointer, context())) - all.begin()),
        address, kind == alloc::device ? nullptr : address};
  });
}

} // namespace falx_cuda
