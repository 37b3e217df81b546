// The runtime declares HIP's interface itself, and the mock shares those declarations, so both could be wrong
// alike. This file compiles only if they agree with HIP's headers, and with CUDA's where the mock relies on
// that.
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

#include "backends/cuda/driver.hpp"
#include "backends/hip/driver.hpp"
#include "contract.hpp"

#if HIP_VERSION_MAJOR >= 6
#include <hip/hip_deprecated.h>
#undef hipGetDeviceProperties
using old_properties = hipDeviceProp_tR0000;
extern "C" hipError_t hipGetDeviceProperties(old_properties *, int);
#else
using old_properties = hipDeviceProp_t;
#endif

using namespace falx::runtime::hip;
namespace cuda = falx::runtime::cuda;

namespace {

[[maybe_unused]] void pair(status value) {
  switch (value) {
    FALX_PAIR(success, hipSuccess)
    FALX_PAIR(invalid_value, hipErrorInvalidValue)
    FALX_PAIR(out_of_memory, hipErrorOutOfMemory)
    FALX_PAIR(deinitialized, hipErrorDeinitialized)
    FALX_PAIR(invalid_pitch, hipErrorInvalidPitchValue)
    FALX_PAIR(no_device, hipErrorNoDevice)
    FALX_PAIR(invalid_device, hipErrorInvalidDevice)
    FALX_PAIR(not_ready, hipErrorNotReady)
    FALX_PAIR(peer_access_enabled, hipErrorPeerAccessAlreadyEnabled)
    FALX_PAIR(peer_access_not_enabled, hipErrorPeerAccessNotEnabled)
  }
}

[[maybe_unused]] void pair(device_attribute value) {
  switch (value) {
    FALX_PAIR(ecc_enabled, hipDeviceAttributeEccEnabled)
    FALX_PAIR(clock_khz, hipDeviceAttributeClockRate)
    FALX_PAIR(concurrent_managed_access, hipDeviceAttributeConcurrentManagedAccess)
    FALX_PAIR(cooperative_launch, hipDeviceAttributeCooperativeLaunch)
    FALX_PAIR(host_native_atomics, hipDeviceAttributeHostNativeAtomicSupported)
    FALX_PAIR(l2_cache_bytes, hipDeviceAttributeL2CacheSize)
    FALX_PAIR(max_block_x, hipDeviceAttributeMaxBlockDimX)
    FALX_PAIR(max_threads_per_block, hipDeviceAttributeMaxThreadsPerBlock)
    FALX_PAIR(memory_bus_bits, hipDeviceAttributeMemoryBusWidth)
    FALX_PAIR(memory_clock_khz, hipDeviceAttributeMemoryClockRate)
    FALX_PAIR(compute_units, hipDeviceAttributeMultiprocessorCount)
    FALX_PAIR(max_shared_bytes, hipDeviceAttributeMaxSharedMemoryPerBlock)
  }
}

[[maybe_unused]] void pair(function_attribute value) {
  switch (value) {
    FALX_PAIR(max_threads_per_block, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
    FALX_PAIR(static_shared_bytes, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
    FALX_PAIR(stack_bytes, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)
  }
}

[[maybe_unused]] void pair(peer_attribute value) {
  switch (value) {
    FALX_PAIR(access, hipDevP2PAttrAccessSupported)
    FALX_PAIR(atomics, hipDevP2PAttrNativeAtomicSupported)
  }
}

static_assert(hipDeviceAttributeMaxBlockDimY == hipDeviceAttributeMaxBlockDimX + 1 &&
              hipDeviceAttributeMaxBlockDimZ == hipDeviceAttributeMaxBlockDimX + 2);
static_assert(same(pointer_attribute::device, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL));
static_assert(same(device_limit::heap_bytes, hipLimitMallocHeapSize));
static_assert(same(copy_direction::by_address, hipMemcpyDefault));
static_assert(stream_non_blocking == hipStreamNonBlocking && event_without_timing == hipEventDisableTiming);
static_assert(host_portable_and_mapped == (hipHostMallocPortable | hipHostMallocMapped));
static_assert(host_portable_and_mapped == (hipHostRegisterPortable | hipHostRegisterMapped));
static_assert(managed_attach_global == hipMemAttachGlobal);

static_assert(offsetof(device_properties, memory_bytes) == offsetof(old_properties, totalGlobalMem));
static_assert(offsetof(device_properties, architecture) == offsetof(old_properties, gcnArchName));

// What the mock passes to CUDA's unchanged.
static_assert(same(pointer_attribute::device, cuda::pointer_attribute::device));
static_assert(same(device_limit::stack_bytes, cuda::context_limit::stack_bytes) &&
              same(device_limit::heap_bytes, cuda::context_limit::heap_bytes));

/// Some of HIP's names are also those of templates, which this leaves out.
template <class... Ours> struct caller {
  template <class... Theirs> static constexpr bool can_call(hipError_t (* /*theirs*/)(Theirs...)) {
    return (passes_as<Ours, Theirs, hipDeviceptr_t>() && ...);
  }
  static constexpr bool can_call(hipError_t (* /*theirs*/)(Ours...)) { return true; }
};

#define FALX_CHECK_FUNCTION(member, symbol, ...) static_assert(caller<__VA_ARGS__>::can_call(symbol));
FALX_HIP_FUNCTIONS(FALX_CHECK_FUNCTION)
#if HIP_VERSION_MAJOR >= 6
FALX_NEWER_HIP_FUNCTIONS(FALX_CHECK_FUNCTION)
static_assert(same(device_limit::stack_bytes, hipLimitStackSize));
#endif

} // namespace

/// The handle of a default stream is a cast, which no constant expression may hold.
int main() { return reinterpret_cast<std::uintptr_t>(hipStreamPerThread) == stream_per_thread ? 0 : 1; }
