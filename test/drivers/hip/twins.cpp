// The mock's entry points for devices, memory, streams and events.
#include "mock_hip.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace falx::runtime::hip {
namespace {

thread_local int current_device = 0;
thread_local status last_error = status::success;

/// Calls CUDA's function of the same meaning, whose pointers, handles and numbers mean the same.
template <class... Parameters, class... Arguments>
status twin(cuda::status (*function)(Parameters...), Arguments... arguments) {
  enter_device();
  const status result = from_cuda(function((Parameters)arguments...));
  if (result != status::success && result != status::not_ready)
    last_error = result;
  return result;
}

CUctx_st *context_of(int device) {
  CUctx_st *context = nullptr;
  cuDevicePrimaryCtxRetain(&context, device);
  return context;
}

int value_of(device_attribute attribute) {
  using enum device_attribute;
  switch (attribute) {
  case ecc_enabled:
  case host_native_atomics:
    return 0;
  case concurrent_managed_access:
    return mock_cuda::setting("MOCK_CUDA_CONCURRENT_ACCESS", 1);
  case cooperative_launch:
    return 1;
  case clock_khz:
  case memory_clock_khz:
    return 1'500'000;
  case l2_cache_bytes:
    return 4 << 20;
  case memory_bus_bits:
    return 4096;
  case compute_units:
    return mock_cuda::multiprocessors;
  case max_shared_bytes:
    return mock_shared_bytes;
  default: // The limits of a block.
    return 1024;
  }
}

} // namespace

std::string mock_architecture() {
  const char *named = std::getenv("MOCK_HIP_ARCHITECTURE");
  return named ? named : "gfx942";
}

CUctx_st *enter_device() {
  cuInit(0);
  if (mock_cuda::state().shut_down) // ROCm does not refuse such a call: it uses objects that are gone.
    mock_cuda::add_to_log("violation a call after HIP's static destructors");
  return mock_cuda::current_context() = mock_cuda::state().started ? context_of(current_device) : nullptr;
}

status hipInit(unsigned flags) { return from_cuda(cuInit(flags)); }
status hipRuntimeGetVersion(int *version) { return *version = 70'000'000, status::success; }

status hipPeekAtLastError() { return last_error; }
status hipGetLastError() { return std::exchange(last_error, status::success); }

const char *hipGetErrorName(status failure) {
  const char *name = "hipErrorUnknown";
  return twin(cuGetErrorName, failure, &name), name;
}

const char *hipGetErrorString(status failure) {
  const char *text = "unknown error";
  return twin(cuGetErrorString, failure, &text), text;
}

status hipGetDeviceProperties(device_properties *properties, int device) {
  *properties = {};
  std::snprintf(properties->architecture, sizeof properties->architecture, "%s:xnack-",
                mock_architecture().c_str());
  twin(cuDeviceTotalMem_v2, &properties->memory_bytes, device);
  return twin(cuDeviceGetName, properties->name, sizeof properties->name, device);
}

status hipDeviceGetAttribute(int *value, device_attribute attribute, int /*device*/) {
  return on_device(__func__, [&] { *value = value_of(attribute); });
}

status hipGetDevice(int *device) { return *device = current_device, status::success; }
status hipSetDevice(int device) {
  if (!context_of(device))
    return status::invalid_device;
  return current_device = device, status::success;
}

status hipDeviceGetP2PAttribute(int *value, peer_attribute attribute, int from, int to) {
  return twin(cuDeviceGetP2PAttribute, value,
              attribute == peer_attribute::access ? cuda::peer_attribute::access
                                                  : cuda::peer_attribute::atomics,
              from, to);
}

status hipHostGetDevicePointer(void **address, void *start, unsigned /*flags*/) {
  return on_device(__func__, [&] {
    mock_cuda::require(mock_cuda::state().registered.contains(reinterpret_cast<std::uintptr_t>(start)),
                       "the memory must be registered");
    *address = start;
  });
}

status hipMemGetAddressRange(void **start, std::size_t *bytes, void *address) {
  twin(cuPointerGetAttribute, start, cuda::pointer_attribute::range_start, address);
  return twin(cuPointerGetAttribute, bytes, cuda::pointer_attribute::range_bytes, address);
}

status hipMemcpyAsync(void *to, const void *from, std::size_t bytes, copy_direction, ihipStream_t *stream) {
  return twin(cuMemcpyAsync, to, from, bytes, stream);
}

status hipMemcpy2DAsync(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                        std::size_t row_bytes, std::size_t rows, copy_direction, ihipStream_t *stream) {
  const cuda::copy_2d rectangle{
      {.address = from, .pitch = from_pitch}, {.address = to, .pitch = to_pitch}, row_bytes, rows};
  return twin(cuMemcpy2DAsync_v2, &rectangle, stream);
}

status hipStreamGetDevice(ihipStream_t *stream, int *device) {
  return on_device(__func__, [&] { *device = mock_cuda::stream_of(to_cuda(stream)).context->gpu; });
}

status hipGetDeviceCount(int *count) { return twin(cuDeviceGetCount, count); }
status hipDeviceGetUuid(device_uuid *uuid, int device) { return twin(cuDeviceGetUuid_v2, uuid, device); }
status hipDeviceGetPCIBusId(char *text, int room, int device) {
  return twin(cuDeviceGetPCIBusId, text, room, device);
}
status hipDeviceEnablePeerAccess(int peer, unsigned flags) {
  return twin(cuCtxEnablePeerAccess, context_of(peer), flags);
}
status hipDeviceDisablePeerAccess(int peer) { return twin(cuCtxDisablePeerAccess, context_of(peer)); }
status hipDevicePrimaryCtxRetain(ihipCtx_t **context, int device) {
  return twin(cuDevicePrimaryCtxRetain, context, device);
}
status hipDeviceGetLimit(std::size_t *bytes, device_limit which) { return twin(cuCtxGetLimit, bytes, which); }
status hipDeviceSetLimit(device_limit which, std::size_t bytes) { return twin(cuCtxSetLimit, which, bytes); }

status hipMemGetInfo(std::size_t *free, std::size_t *total) { return twin(cuMemGetInfo_v2, free, total); }
status hipMalloc(void **start, std::size_t bytes) { return twin(cuMemAlloc_v2, start, bytes); }
status hipHostMalloc(void **start, std::size_t bytes, unsigned flags) {
  return twin(cuMemHostAlloc, start, bytes, flags);
}
status hipMallocManaged(void **start, std::size_t bytes, unsigned flags) {
  return twin(cuMemAllocManaged, start, bytes, flags);
}
status hipMallocAsync(void **start, std::size_t bytes, ihipStream_t *stream) {
  return twin(cuMemAllocAsync, start, bytes, stream);
}
status hipFree(void *start) { return twin(cuMemFree_v2, start); }
status hipHostFree(void *start) { return twin(cuMemFreeHost, start); }
status hipFreeAsync(void *start, ihipStream_t *stream) { return twin(cuMemFreeAsync, start, stream); }
status hipHostRegister(void *start, std::size_t bytes, unsigned flags) {
  return twin(cuMemHostRegister_v2, start, bytes, flags);
}
status hipPointerGetAttribute(void *value, pointer_attribute which, void *address) {
  return twin(cuPointerGetAttribute, value, which, address);
}
status hipMemsetD8Async(void *to, std::uint8_t value, std::size_t count, ihipStream_t *stream) {
  return twin(cuMemsetD8Async, to, value, count, stream);
}
status hipMemsetD16Async(void *to, std::uint16_t value, std::size_t count, ihipStream_t *stream) {
  return twin(cuMemsetD16Async, to, value, count, stream);
}
status hipMemsetD32Async(void *to, int value, std::size_t count, ihipStream_t *stream) {
  return twin(cuMemsetD32Async, to, value, count, stream);
}
status hipMemPrefetchAsync(const void *start, std::size_t bytes, int device, ihipStream_t *stream) {
  return twin(cuMemPrefetchAsync, start, bytes, device, stream);
}

status hipStreamCreateWithFlags(ihipStream_t **stream, unsigned flags) {
  return twin(cuStreamCreateWithPriority, stream, flags, 0);
}
status hipStreamQuery(ihipStream_t *stream) { return twin(cuStreamQuery, stream); }
status hipStreamSynchronize(ihipStream_t *stream) { return twin(cuStreamSynchronize, stream); }
status hipStreamWaitEvent(ihipStream_t *stream, ihipEvent_t *event, unsigned flags) {
  return twin(cuStreamWaitEvent, stream, event, flags);
}
status hipEventCreateWithFlags(ihipEvent_t **event, unsigned flags) {
  return twin(cuEventCreate, event, flags);
}
status hipEventDestroy(ihipEvent_t *event) { return twin(cuEventDestroy_v2, event); }
status hipEventRecord(ihipEvent_t *event, ihipStream_t *stream) { return twin(cuEventRecord, event, stream); }
status hipEventQuery(ihipEvent_t *event) { return twin(cuEventQuery, event); }
status hipEventSynchronize(ihipEvent_t *event) { return twin(cuEventSynchronize, event); }
status hipEventElapsedTime(float *time, ihipEvent_t *start, ihipEvent_t *end) {
  return twin(cuEventElapsedTime, time, start, end);
}

} // namespace falx::runtime::hip
