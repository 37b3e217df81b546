// The part of HIP's interface that Falx uses. It is declared here and loaded at run time, so that building
// needs no ROCm and running needs no GPU. test/drivers/tests/hip_contract.cpp holds it against HIP's headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming)
struct ihipCtx_t;
struct ihipEvent_t;
struct ihipModule_t;
struct ihipModuleSymbol_t;
struct ihipStream_t;
// NOLINTEND(readability-identifier-naming)

namespace falx::runtime::hip {

enum class status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  deinitialized = 4,
  invalid_pitch = 12,
  no_device = 100,
  invalid_device = 101,
  not_ready = 600,
  peer_access_enabled = 704,
  peer_access_not_enabled = 705,
};

enum class device_attribute : int {
  ecc_enabled = 0,
  clock_khz = 5,
  concurrent_managed_access = 9,
  cooperative_launch = 10,
  host_native_atomics = 15,
  l2_cache_bytes = 19,
  max_block_x = 26, ///< Followed by y and z.
  max_threads_per_block = 56,
  memory_bus_bits = 59,
  memory_clock_khz = 60,
  compute_units = 63,
  max_shared_bytes = 74,
};

enum class function_attribute : int { max_threads_per_block = 0, static_shared_bytes = 1, stack_bytes = 3 };
enum class pointer_attribute : int { device = 9 };
enum class peer_attribute : int { access = 1, atomics = 2 };
enum class device_limit : int { stack_bytes = 0, heap_bytes = 2 };
enum class copy_direction : int { by_address = 4 };

/// This handle is no stream, but means the default stream of whichever thread uses it.
inline constexpr std::uintptr_t stream_per_thread = 2;

inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned event_without_timing = 2;
inline constexpr unsigned host_portable_and_mapped = 3;
inline constexpr unsigned managed_attach_global = 1;

struct device_uuid {
  unsigned char bytes[16];
};

/// `hipDeviceProp_t` as it was before HIP 6, which the unversioned symbol still fills in.
struct device_properties {
  char name[256];
  std::size_t memory_bytes;
  std::byte unused[132];
  char architecture[256]; ///< As in "gfx90a:sramecc+:xnack-".
  std::byte unused_rest[140];
};

// Each entry is a member, HIP's symbol, and the parameters.
#define FALX_HIP_FUNCTIONS(X)                                                                                \
  X(init, hipInit, unsigned)                                                                                 \
  X(version, hipRuntimeGetVersion, int *)                                                                    \
  X(last_error, hipPeekAtLastError, )                                                                        \
  X(take_last_error, hipGetLastError, )                                                                      \
  X(device_count, hipGetDeviceCount, int *)                                                                  \
  X(describe_device, hipGetDeviceProperties, device_properties *, int)                                       \
  X(query_device, hipDeviceGetAttribute, int *, device_attribute, int)                                       \
  X(identify_device, hipDeviceGetUuid, device_uuid *, int)                                                   \
  X(locate_device, hipDeviceGetPCIBusId, char *, int, int)                                                   \
  X(query_peer, hipDeviceGetP2PAttribute, int *, peer_attribute, int, int)                                   \
  X(enable_peer, hipDeviceEnablePeerAccess, int, unsigned)                                                   \
  X(disable_peer, hipDeviceDisablePeerAccess, int)                                                           \
  X(current_device, hipGetDevice, int *)                                                                     \
  X(set_device, hipSetDevice, int)                                                                           \
  X(retain_context, hipDevicePrimaryCtxRetain, ihipCtx_t **, int)                                            \
  X(query_limit, hipDeviceGetLimit, std::size_t *, device_limit)                                             \
  X(memory_info, hipMemGetInfo, std::size_t *, std::size_t *)                                                \
  X(allocate_device, hipMalloc, void **, std::size_t)                                                        \
  X(allocate_host, hipHostMalloc, void **, std::size_t, unsigned)                                            \
  X(allocate_managed, hipMallocManaged, void **, std::size_t, unsigned)                                      \
  X(allocate_in_stream, hipMallocAsync, void **, std::size_t, ihipStream_t *)                                \
  X(free_device, hipFree, void *)                                                                            \
  X(free_host, hipHostFree, void *)                                                                          \
  X(free_in_stream, hipFreeAsync, void *, ihipStream_t *)                                                    \
  X(register_host, hipHostRegister, void *, std::size_t, unsigned)                                           \
  X(address_on_device, hipHostGetDevicePointer, void **, void *, unsigned)                                   \
  X(query_pointer, hipPointerGetAttribute, void *, pointer_attribute, void *)                                \
  X(allocation_around, hipMemGetAddressRange, void **, std::size_t *, void *)                                \
  X(copy, hipMemcpyAsync, void *, const void *, std::size_t, copy_direction, ihipStream_t *)                 \
  X(copy_rows, hipMemcpy2DAsync, void *, std::size_t, const void *, std::size_t, std::size_t, std::size_t,   \
    copy_direction, ihipStream_t *)                                                                          \
  X(fill_8, hipMemsetD8Async, void *, std::uint8_t, std::size_t, ihipStream_t *)                             \
  X(fill_16, hipMemsetD16Async, void *, std::uint16_t, std::size_t, ihipStream_t *)                          \
  X(fill_32, hipMemsetD32Async, void *, int, std::size_t, ihipStream_t *)                                    \
  X(prefetch, hipMemPrefetchAsync, const void *, std::size_t, int, ihipStream_t *)                           \
  X(create_stream, hipStreamCreateWithFlags, ihipStream_t **, unsigned)                                      \
  X(query_stream, hipStreamQuery, ihipStream_t *)                                                            \
  X(synchronize_stream, hipStreamSynchronize, ihipStream_t *)                                                \
  X(wait_in_stream, hipStreamWaitEvent, ihipStream_t *, ihipEvent_t *, unsigned)                             \
  X(create_event, hipEventCreateWithFlags, ihipEvent_t **, unsigned)                                         \
  X(destroy_event, hipEventDestroy, ihipEvent_t *)                                                           \
  X(record_event, hipEventRecord, ihipEvent_t *, ihipStream_t *)                                             \
  X(query_event, hipEventQuery, ihipEvent_t *)                                                               \
  X(synchronize_event, hipEventSynchronize, ihipEvent_t *)                                                   \
  X(milliseconds_between, hipEventElapsedTime, float *, ihipEvent_t *, ihipEvent_t *)                        \
  X(load_module, hipModuleLoadData, ihipModule_t **, const void *)                                           \
  X(unload_module, hipModuleUnload, ihipModule_t *)                                                          \
  X(find_function, hipModuleGetFunction, ihipModuleSymbol_t **, ihipModule_t *, const char *)                \
  X(query_function, hipFuncGetAttribute, int *, function_attribute, ihipModuleSymbol_t *)                    \
  X(resident_blocks, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor, int *, ihipModuleSymbol_t *, int,   \
    std::size_t)                                                                                             \
  X(launch, hipModuleLaunchKernel, ihipModuleSymbol_t *, unsigned, unsigned, unsigned, unsigned, unsigned,   \
    unsigned, unsigned, ihipStream_t *, void **, void **)

// These are needed too, but came after the headers that Debian 12 has.
#define FALX_NEWER_HIP_FUNCTIONS(X)                                                                          \
  X(set_limit, hipDeviceSetLimit, device_limit, std::size_t)                                                 \
  X(stream_device, hipStreamGetDevice, ihipStream_t *, int *)                                                \
  X(launch_cooperative, hipModuleLaunchCooperativeKernel, ihipModuleSymbol_t *, unsigned, unsigned,          \
    unsigned, unsigned, unsigned, unsigned, unsigned, ihipStream_t *, void **)

struct driver_functions {
#define FALX_MEMBER(member, symbol, ...) status (*member)(__VA_ARGS__);
  FALX_HIP_FUNCTIONS(FALX_MEMBER)
  FALX_NEWER_HIP_FUNCTIONS(FALX_MEMBER)
#undef FALX_MEMBER
  const char *(*error_name)(status);
  const char *(*error_text)(status);
};

/// Filled in by `load_driver`, and constant afterwards.
extern driver_functions driver;

/// Loads and initialises the driver. Returns what prevents that, or nothing.
std::string load_driver();
/// Whether the process is so far into its exit that HIP's own objects may be gone.
bool driver_has_shut_down();
/// As `gpu::other_code::is_present`.
bool driver_has_other_users();

/// As in "6.3".
std::string driver_version();

/// The driver's name and text for a failure.
std::string describe(status failure);

/// Throws the `sycl::exception` for a failure while `doing` something.
[[noreturn]] void fail_while(std::string_view doing, status failure);

inline void check(status result, std::string_view doing) {
  if (result != status::success) [[unlikely]]
    fail_while(doing, result);
}

/// For a query or a wait: whether the work is done. All of it is once the driver has shut down.
inline bool is_done(status result) {
  if (result != status::not_ready && result != status::deinitialized)
    check(result, "running a command");
  return result != status::not_ready;
}

} // namespace falx::runtime::hip
