// The part of the CUDA driver's interface that Falx uses. It is declared here and loaded at run time, so that
// building needs no toolkit and running needs no GPU. Device addresses are passed as pointers.
#pragma once

#include "backends/cuda/driver_images.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming)
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUgraph_st;
struct CUgraphExec_st;
struct CUgraphNode_st;
struct CUmod_st;
struct CUstream_st;
// NOLINTEND(readability-identifier-naming)

namespace falx::runtime::cuda {

enum class status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  deinitialized = 4,
  no_device = 100,
  invalid_image = 200,
  invalid_context = 201,
  no_binary_for_gpu = 209,
  unsupported_ptx_version = 222,
  invalid_source = 300,
  invalid_handle = 400,
  not_ready = 600,
  peer_access_enabled = 704,
  peer_access_not_enabled = 705,
  already_registered = 712,
  not_supported = 801,
};

enum class device_attribute : int {
  max_threads_per_block = 1,
  max_block_x = 2, ///< Followed by y and z.
  clock_khz = 13,
  multiprocessors = 16,
  ecc_enabled = 32,
  l2_cache_bytes = 38,
  compute_capability_major = 75,
  compute_capability_minor = 76,
  host_native_atomics = 86,
  concurrent_managed_access = 89,
  max_shared_bytes_opt_in = 97,
  memory_clock_khz = 36,
  memory_bus_bits = 37,
  pci_ids = 139, ///< The device's above the vendor's, since CUDA 12.8.
  texture_alignment = 14,
  max_texture_1d = 21,
  max_texture_2d = 22,      ///< Followed by the height.
  max_texture_3d = 24,      ///< Followed by the height and the depth.
  max_texture_layered = 27, ///< Followed by the height and the layers.
  texture_pitch_alignment = 51,
  max_texture_rows = 70, ///< Followed by the height and the pitch.
};

enum class function_attribute : int {
  max_threads_per_block = 0,
  static_shared_bytes = 1,
  stack_bytes = 3,
  max_dynamic_shared_bytes = 8
};
enum class pointer_attribute : int { device = 9, range_start = 11, range_bytes = 12 };
enum class peer_attribute : int { access = 2, atomics = 3 };
enum class context_limit : int { stack_bytes = 0, heap_bytes = 2 };
enum class jit_option : int { error_log = 5, error_log_bytes = 6 };

/// The handles up to this one are not streams, but mean a default stream of whichever context is current.
inline constexpr std::uintptr_t stream_per_thread = 2;
inline bool is_default(CUstream_st *stream) {
  return reinterpret_cast<std::uintptr_t>(stream) <= stream_per_thread;
}

inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned event_without_timing = 2;
inline constexpr unsigned host_portable_and_mapped = 3;
inline constexpr unsigned managed_attach_global = 1;

struct device_uuid {
  unsigned char bytes[16];
};

/// `CUDA_MEMCPY2D`, between unified addresses.
struct copy_2d {
  struct side {
    std::size_t x = 0, y = 0;
    int memory_type = 4;
    const void *host = nullptr;
    const void *address;
    void *array = nullptr;
    std::size_t pitch;
  };
  side from, to;
  std::size_t row_bytes, rows;
};

/// `CUlaunchConfig`, with the one attribute that lets a kernel start before the previous one is done.
struct early_launch {
  struct attribute {
    int id = 6;
    alignas(8) int allowed = 1;
    int rest_of_union[15] = {};
  };
  unsigned blocks[3], block[3], shared_bytes;
  CUstream_st *stream;
  const attribute *attributes;
  unsigned attribute_count = 1;
};

/// `CUDA_KERNEL_NODE_PARAMS_v1`.
struct kernel_node {
  CUfunc_st *function;
  unsigned blocks[3], block[3], shared_bytes;
  void **parameters;
  void **extra = nullptr;
};

/// `CUgraphEdgeData`, for an edge that does what `early_launch` does in a stream.
struct early_edge {
  unsigned char from_port = 1, to_port = 0, type = 1, reserved[5] = {};
};

// Each entry is a member, the driver's versioned symbol, and the parameters.
#define FALX_CUDA_FUNCTIONS(X)                                                                               \
  X(init, cuInit, unsigned)                                                                                  \
  X(version, cuDriverGetVersion, int *)                                                                      \
  X(error_name, cuGetErrorName, status, const char **)                                                       \
  X(error_text, cuGetErrorString, status, const char **)                                                     \
  X(device_count, cuDeviceGetCount, int *)                                                                   \
  X(device_at, cuDeviceGet, int *, int)                                                                      \
  X(device_name, cuDeviceGetName, char *, int, int)                                                          \
  X(device_memory, cuDeviceTotalMem_v2, std::size_t *, int)                                                  \
  X(query_device, cuDeviceGetAttribute, int *, device_attribute, int)                                        \
  X(identify_device, cuDeviceGetUuid_v2, device_uuid *, int)                                                 \
  X(locate_device, cuDeviceGetPCIBusId, char *, int, int)                                                    \
  X(query_peer, cuDeviceGetP2PAttribute, int *, peer_attribute, int, int)                                    \
  X(enable_peer, cuCtxEnablePeerAccess, CUctx_st *, unsigned)                                                \
  X(disable_peer, cuCtxDisablePeerAccess, CUctx_st *)                                                        \
  FALX_CUDA_IMAGE_FUNCTIONS(X)                                                                               \
  X(launch_cooperative, cuLaunchCooperativeKernel, CUfunc_st *, unsigned, unsigned, unsigned, unsigned,      \
    unsigned, unsigned, unsigned, CUstream_st *, void **)                                                    \
  X(retain_context, cuDevicePrimaryCtxRetain, CUctx_st **, int)                                              \
  X(context_state, cuDevicePrimaryCtxGetState, int, unsigned *, int *)                                       \
  X(current_context, cuCtxGetCurrent, CUctx_st **)                                                           \
  X(set_context, cuCtxSetCurrent, CUctx_st *)                                                                \
  X(query_limit, cuCtxGetLimit, std::size_t *, context_limit)                                                \
  X(set_limit, cuCtxSetLimit, context_limit, std::size_t)                                                    \
  X(register_host, cuMemHostRegister_v2, void *, std::size_t, unsigned)                                      \
  X(memory_info, cuMemGetInfo_v2, std::size_t *, std::size_t *)                                              \
  X(allocate_device, cuMemAlloc_v2, void **, std::size_t)                                                    \
  X(allocate_host, cuMemHostAlloc, void **, std::size_t, unsigned)                                           \
  X(allocate_managed, cuMemAllocManaged, void **, std::size_t, unsigned)                                     \
  X(allocate_in_stream, cuMemAllocAsync, void **, std::size_t, CUstream_st *)                                \
  X(free_device, cuMemFree_v2, void *)                                                                       \
  X(free_host, cuMemFreeHost, void *)                                                                        \
  X(free_in_stream, cuMemFreeAsync, void *, CUstream_st *)                                                   \
  X(query_pointer, cuPointerGetAttribute, void *, pointer_attribute, const void *)                           \
  X(copy, cuMemcpyAsync, void *, const void *, std::size_t, CUstream_st *)                                   \
  X(copy_rows, cuMemcpy2DAsync_v2, const copy_2d *, CUstream_st *)                                           \
  X(fill_8, cuMemsetD8Async, void *, std::uint8_t, std::size_t, CUstream_st *)                               \
  X(fill_16, cuMemsetD16Async, void *, std::uint16_t, std::size_t, CUstream_st *)                            \
  X(fill_32, cuMemsetD32Async, void *, std::uint32_t, std::size_t, CUstream_st *)                            \
  X(prefetch, cuMemPrefetchAsync, const void *, std::size_t, int, CUstream_st *)                             \
  X(create_stream, cuStreamCreateWithPriority, CUstream_st **, unsigned, int)                                \
  X(stream_context, cuStreamGetCtx, CUstream_st *, CUctx_st **)                                              \
  X(query_stream, cuStreamQuery, CUstream_st *)                                                              \
  X(synchronize_stream, cuStreamSynchronize, CUstream_st *)                                                  \
  X(wait_in_stream, cuStreamWaitEvent, CUstream_st *, CUevent_st *, unsigned)                                \
  X(create_event, cuEventCreate, CUevent_st **, unsigned)                                                    \
  X(destroy_event, cuEventDestroy_v2, CUevent_st *)                                                          \
  X(record_event, cuEventRecord, CUevent_st *, CUstream_st *)                                                \
  X(query_event, cuEventQuery, CUevent_st *)                                                                 \
  X(synchronize_event, cuEventSynchronize, CUevent_st *)                                                     \
  X(milliseconds_between, cuEventElapsedTime, float *, CUevent_st *, CUevent_st *)                           \
  X(load_module, cuModuleLoadDataEx, CUmod_st **, const void *, unsigned, jit_option *, void **)             \
  X(unload_module, cuModuleUnload, CUmod_st *)                                                               \
  X(find_function, cuModuleGetFunction, CUfunc_st **, CUmod_st *, const char *)                              \
  X(query_function, cuFuncGetAttribute, int *, function_attribute, CUfunc_st *)                              \
  X(configure_function, cuFuncSetAttribute, CUfunc_st *, function_attribute, int)                            \
  X(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor, int *, CUfunc_st *, int, std::size_t)      \
  X(create_graph, cuGraphCreate, CUgraph_st **, unsigned)                                                    \
  X(destroy_graph, cuGraphDestroy, CUgraph_st *)                                                             \
  X(add_kernel_node, cuGraphAddKernelNode, CUgraphNode_st **, CUgraph_st *, CUgraphNode_st *const *,         \
    std::size_t, const kernel_node *)                                                                        \
  X(instantiate_graph, cuGraphInstantiateWithFlags, CUgraphExec_st **, CUgraph_st *, unsigned long long)     \
  X(destroy_runnable_graph, cuGraphExecDestroy, CUgraphExec_st *)                                            \
  X(change_kernel_node, cuGraphExecKernelNodeSetParams, CUgraphExec_st *, CUgraphNode_st *,                  \
    const kernel_node *)                                                                                     \
  X(launch_graph, cuGraphLaunch, CUgraphExec_st *, CUstream_st *)                                            \
  X(launch_early, cuLaunchKernelEx, const early_launch *, CUfunc_st *, void **, void **)                     \
  X(launch, cuLaunchKernel, CUfunc_st *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,         \
    unsigned, CUstream_st *, void **, void **)

// Null with a driver that is too old for them.
#define FALX_NEWER_CUDA_FUNCTIONS(X)                                                                         \
  X(add_edges, cuGraphAddDependencies_v2, CUgraph_st *, CUgraphNode_st *const *, CUgraphNode_st *const *,    \
    const early_edge *, std::size_t)

struct driver_functions {
#define FALX_MEMBER(member, symbol, ...) status (*member)(__VA_ARGS__);
  FALX_CUDA_FUNCTIONS(FALX_MEMBER)
  FALX_NEWER_CUDA_FUNCTIONS(FALX_MEMBER)
#undef FALX_MEMBER
};

/// Filled in by `load_driver`, and constant afterwards.
extern driver_functions driver;

/// Loads and initialises the driver. Returns what prevents that, or nothing.
std::string load_driver();
/// As `gpu::other_code::is_present`.
bool driver_has_other_users();

/// The newest CUDA that the driver supports, as in "13.0".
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
inline bool is_done(status result, std::string_view doing) {
  if (result != status::not_ready && result != status::deinitialized)
    check(result, doing);
  return result != status::not_ready;
}

} // namespace falx::runtime::cuda
