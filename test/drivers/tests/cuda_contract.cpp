// The runtime declares the driver's interface itself, and the mock shares those declarations, so both could
// be wrong alike. This file compiles only if they agree with the toolkit's cuda.h.
#define __CUDA_API_VERSION_INTERNAL // Declares each symbol under its own name, whatever its version.
#include <cuda.h>

#include "backends/cuda/driver.hpp"
#include "contract.hpp"
#include "errors.hpp"

using namespace falx::runtime::cuda;

namespace {

[[maybe_unused]] void pair(status value) {
  switch (value) {
    FALX_PAIR(success, CUDA_SUCCESS)
    FALX_PAIR(invalid_value, CUDA_ERROR_INVALID_VALUE)
    FALX_PAIR(out_of_memory, CUDA_ERROR_OUT_OF_MEMORY)
    FALX_PAIR(deinitialized, CUDA_ERROR_DEINITIALIZED)
    FALX_PAIR(no_device, CUDA_ERROR_NO_DEVICE)
    FALX_PAIR(invalid_image, CUDA_ERROR_INVALID_IMAGE)
    FALX_PAIR(invalid_context, CUDA_ERROR_INVALID_CONTEXT)
    FALX_PAIR(no_binary_for_gpu, CUDA_ERROR_NO_BINARY_FOR_GPU)
    FALX_PAIR(unsupported_ptx_version, CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
    FALX_PAIR(invalid_source, CUDA_ERROR_INVALID_SOURCE)
    FALX_PAIR(invalid_handle, CUDA_ERROR_INVALID_HANDLE)
    FALX_PAIR(not_ready, CUDA_ERROR_NOT_READY)
    FALX_PAIR(peer_access_enabled, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED)
    FALX_PAIR(peer_access_not_enabled, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED)
    FALX_PAIR(already_registered, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED)
    FALX_PAIR(not_supported, CUDA_ERROR_NOT_SUPPORTED)
  }
}

[[maybe_unused]] void pair(device_attribute value) {
  switch (value) {
    FALX_PAIR(max_threads_per_block, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
    FALX_PAIR(max_block_x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X)
    FALX_PAIR(clock_khz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE)
    FALX_PAIR(multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)
    FALX_PAIR(ecc_enabled, CU_DEVICE_ATTRIBUTE_ECC_ENABLED)
    FALX_PAIR(l2_cache_bytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)
    FALX_PAIR(compute_capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    FALX_PAIR(compute_capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    FALX_PAIR(host_native_atomics, CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED)
    FALX_PAIR(concurrent_managed_access, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS)
    FALX_PAIR(max_shared_bytes_opt_in, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
    FALX_PAIR(memory_clock_khz, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE)
    FALX_PAIR(memory_bus_bits, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH)
    FALX_PAIR(pci_ids, CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID)
    FALX_PAIR(texture_alignment, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)
    FALX_PAIR(max_texture_1d, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH)
    FALX_PAIR(max_texture_2d, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH)
    FALX_PAIR(max_texture_3d, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH)
    FALX_PAIR(max_texture_layered, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH)
    FALX_PAIR(texture_pitch_alignment, CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT)
    FALX_PAIR(max_texture_rows, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH)
  }
}

[[maybe_unused]] void pair(peer_attribute value) {
  switch (value) {
    FALX_PAIR(access, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED)
    FALX_PAIR(atomics, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED)
  }
}

[[maybe_unused]] void pair(array_format value) {
  switch (value) {
    FALX_PAIR(u8, CU_AD_FORMAT_UNSIGNED_INT8)
    FALX_PAIR(u16, CU_AD_FORMAT_UNSIGNED_INT16)
    FALX_PAIR(u32, CU_AD_FORMAT_UNSIGNED_INT32)
    FALX_PAIR(s8, CU_AD_FORMAT_SIGNED_INT8)
    FALX_PAIR(s16, CU_AD_FORMAT_SIGNED_INT16)
    FALX_PAIR(s32, CU_AD_FORMAT_SIGNED_INT32)
    FALX_PAIR(f16, CU_AD_FORMAT_HALF)
    FALX_PAIR(f32, CU_AD_FORMAT_FLOAT)
  }
}

[[maybe_unused]] void pair(address_mode value) {
  switch (value) {
    FALX_PAIR(wrap, CU_TR_ADDRESS_MODE_WRAP)
    FALX_PAIR(clamp, CU_TR_ADDRESS_MODE_CLAMP)
    FALX_PAIR(mirror, CU_TR_ADDRESS_MODE_MIRROR)
    FALX_PAIR(border, CU_TR_ADDRESS_MODE_BORDER)
  }
}

[[maybe_unused]] void pair(filter_mode value) {
  switch (value) {
    FALX_PAIR(point, CU_TR_FILTER_MODE_POINT)
    FALX_PAIR(linear, CU_TR_FILTER_MODE_LINEAR)
  }
}

[[maybe_unused]] void pair(resource_descriptor::kind value) {
  switch (value) {
    FALX_PAIR(array, CU_RESOURCE_TYPE_ARRAY)
    FALX_PAIR(mipmap, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
    FALX_PAIR(linear, CU_RESOURCE_TYPE_LINEAR)
    FALX_PAIR(rows, CU_RESOURCE_TYPE_PITCH2D)
  }
}

[[maybe_unused]] void pair(function_attribute value) {
  switch (value) {
    FALX_PAIR(max_threads_per_block, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
    FALX_PAIR(static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
    FALX_PAIR(stack_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)
    FALX_PAIR(max_dynamic_shared_bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
  }
}

[[maybe_unused]] void pair(pointer_attribute value) {
  switch (value) {
    FALX_PAIR(device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
    FALX_PAIR(range_start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
    FALX_PAIR(range_bytes, CU_POINTER_ATTRIBUTE_RANGE_SIZE)
  }
}

[[maybe_unused]] void pair(context_limit value) {
  switch (value) {
    FALX_PAIR(stack_bytes, CU_LIMIT_STACK_SIZE)
    FALX_PAIR(heap_bytes, CU_LIMIT_MALLOC_HEAP_SIZE)
  }
}

[[maybe_unused]] void pair(jit_option value) {
  switch (value) {
    FALX_PAIR(error_log, CU_JIT_ERROR_LOG_BUFFER)
    FALX_PAIR(error_log_bytes, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
  }
}

#define FALX_CHECK_ERROR(ours, number, theirs, text) static_assert(same(mock_cuda::ours, theirs));
FALX_MOCK_CUDA_ERRORS(FALX_CHECK_ERROR)

static_assert(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y == CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + 1 &&
              CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z == CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + 2);
static_assert(stream_non_blocking == CU_STREAM_NON_BLOCKING);
static_assert(event_without_timing == CU_EVENT_DISABLE_TIMING);
static_assert(host_portable_and_mapped == (CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
static_assert(host_portable_and_mapped == (CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP));
static_assert(managed_attach_global == CU_MEM_ATTACH_GLOBAL);
static_assert(copy_2d::side{.address = nullptr, .pitch = 0}.memory_type == CU_MEMORYTYPE_UNIFIED);
static_assert(early_launch::attribute().id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);

#define FALX_SAME_FIELD(ours, our_field, theirs, their_field)                                                \
  static_assert(offsetof(ours, our_field) == offsetof(theirs, their_field) &&                                \
                sizeof(std::declval<ours>().our_field) == sizeof(std::declval<theirs>().their_field))

FALX_SAME_FIELD(copy_2d, from.x, CUDA_MEMCPY2D, srcXInBytes);
FALX_SAME_FIELD(copy_2d, from.y, CUDA_MEMCPY2D, srcY);
FALX_SAME_FIELD(copy_2d, from.memory_type, CUDA_MEMCPY2D, srcMemoryType);
FALX_SAME_FIELD(copy_2d, from.address, CUDA_MEMCPY2D, srcDevice);
FALX_SAME_FIELD(copy_2d, from.pitch, CUDA_MEMCPY2D, srcPitch);
FALX_SAME_FIELD(copy_2d, to.memory_type, CUDA_MEMCPY2D, dstMemoryType);
FALX_SAME_FIELD(copy_2d, to.address, CUDA_MEMCPY2D, dstDevice);
FALX_SAME_FIELD(copy_2d, to.pitch, CUDA_MEMCPY2D, dstPitch);
FALX_SAME_FIELD(copy_2d, row_bytes, CUDA_MEMCPY2D, WidthInBytes);
FALX_SAME_FIELD(copy_2d, rows, CUDA_MEMCPY2D, Height);
FALX_SAME_FIELD(array_descriptor, depth, CUDA_ARRAY3D_DESCRIPTOR, Depth);
FALX_SAME_FIELD(array_descriptor, format, CUDA_ARRAY3D_DESCRIPTOR, Format);
FALX_SAME_FIELD(array_descriptor, channels, CUDA_ARRAY3D_DESCRIPTOR, NumChannels);
FALX_SAME_FIELD(array_descriptor, flags, CUDA_ARRAY3D_DESCRIPTOR, Flags);
FALX_SAME_FIELD(resource_descriptor, object, CUDA_RESOURCE_DESC, res.pitch2D.devPtr);
FALX_SAME_FIELD(resource_descriptor, format, CUDA_RESOURCE_DESC, res.pitch2D.format);
FALX_SAME_FIELD(resource_descriptor, channels, CUDA_RESOURCE_DESC, res.linear.numChannels);
FALX_SAME_FIELD(resource_descriptor, width, CUDA_RESOURCE_DESC, res.linear.sizeInBytes);
FALX_SAME_FIELD(resource_descriptor, pitch, CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes);
FALX_SAME_FIELD(resource_descriptor, flags, CUDA_RESOURCE_DESC, flags);
FALX_SAME_FIELD(texture_descriptor, filter, CUDA_TEXTURE_DESC, filterMode);
FALX_SAME_FIELD(texture_descriptor, flags, CUDA_TEXTURE_DESC, flags);
FALX_SAME_FIELD(texture_descriptor, anisotropy, CUDA_TEXTURE_DESC, maxAnisotropy);
FALX_SAME_FIELD(texture_descriptor, level_filter, CUDA_TEXTURE_DESC, mipmapFilterMode);
FALX_SAME_FIELD(texture_descriptor, least_level, CUDA_TEXTURE_DESC, minMipmapLevelClamp);
FALX_SAME_FIELD(texture_descriptor, most_level, CUDA_TEXTURE_DESC, maxMipmapLevelClamp);
FALX_SAME_FIELD(copy_3d, from.z, CUDA_MEMCPY3D, srcZ);
FALX_SAME_FIELD(copy_3d, from.memory_type, CUDA_MEMCPY3D, srcMemoryType);
FALX_SAME_FIELD(copy_3d, from.address, CUDA_MEMCPY3D, srcDevice);
FALX_SAME_FIELD(copy_3d, from.pitch, CUDA_MEMCPY3D, srcPitch);
FALX_SAME_FIELD(copy_3d, from.rows, CUDA_MEMCPY3D, srcHeight);
FALX_SAME_FIELD(copy_3d, to.x, CUDA_MEMCPY3D, dstXInBytes);
FALX_SAME_FIELD(copy_3d, row_bytes, CUDA_MEMCPY3D, WidthInBytes);
FALX_SAME_FIELD(copy_3d, slices, CUDA_MEMCPY3D, Depth);
static_assert(offsetof(copy_3d, from.array) == offsetof(CUDA_MEMCPY3D, srcArray));
static_assert(copy_3d::in_array == CU_MEMORYTYPE_ARRAY && copy_3d::unified == CU_MEMORYTYPE_UNIFIED);
static_assert(array_descriptor::layered == CUDA_ARRAY3D_LAYERED &&
              array_descriptor::for_surfaces == CUDA_ARRAY3D_SURFACE_LDST &&
              array_descriptor::cubemap == CUDA_ARRAY3D_CUBEMAP &&
              array_descriptor::for_gathering == CUDA_ARRAY3D_TEXTURE_GATHER);
static_assert(texture_descriptor::read_as_integer == CU_TRSF_READ_AS_INTEGER &&
              texture_descriptor::normalised == CU_TRSF_NORMALIZED_COORDINATES &&
              texture_descriptor::exact_trilinear == CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION &&
              texture_descriptor::seamless == CU_TRSF_SEAMLESS_CUBEMAP);
FALX_SAME_FIELD(early_launch, blocks[0], CUlaunchConfig, gridDimX);
FALX_SAME_FIELD(early_launch, block[0], CUlaunchConfig, blockDimX);
FALX_SAME_FIELD(early_launch, shared_bytes, CUlaunchConfig, sharedMemBytes);
FALX_SAME_FIELD(early_launch, attribute_count, CUlaunchConfig, numAttrs);
FALX_SAME_FIELD(early_launch::attribute, allowed, CUlaunchAttribute,
                value.programmaticStreamSerializationAllowed);
FALX_SAME_FIELD(kernel_node, blocks[0], CUDA_KERNEL_NODE_PARAMS_v1, gridDimX);
FALX_SAME_FIELD(kernel_node, block[0], CUDA_KERNEL_NODE_PARAMS_v1, blockDimX);
FALX_SAME_FIELD(kernel_node, shared_bytes, CUDA_KERNEL_NODE_PARAMS_v1, sharedMemBytes);
FALX_SAME_FIELD(early_edge, from_port, CUgraphEdgeData, from_port);
FALX_SAME_FIELD(early_edge, type, CUgraphEdgeData, type);
static_assert(offsetof(kernel_node, parameters) == offsetof(CUDA_KERNEL_NODE_PARAMS_v1, kernelParams));
static_assert(early_edge().from_port == CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC &&
              early_edge().type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC);
static_assert(offsetof(early_launch, stream) == offsetof(CUlaunchConfig, hStream));
static_assert(offsetof(early_launch, attributes) == offsetof(CUlaunchConfig, attrs));
static_assert(sizeof(early_launch::attribute) == sizeof(CUlaunchAttribute));

template <class... Ours, class... Theirs>
constexpr bool calls_alike(status (* /*ours*/)(Ours...), CUresult (* /*theirs*/)(Theirs...)) {
  return (passes_as<Ours, Theirs, CUdeviceptr>() && ...);
}

#define FALX_CHECK_FUNCTION(member, symbol, ...)                                                             \
  static_assert(calls_alike(decltype(driver_functions::member)(), decltype (&symbol)()));
FALX_CUDA_FUNCTIONS(FALX_CHECK_FUNCTION)
FALX_NEWER_CUDA_FUNCTIONS(FALX_CHECK_FUNCTION)

} // namespace

/// The handle of a default stream is a cast, which no constant expression may hold.
int main() { return reinterpret_cast<std::uintptr_t>(CU_STREAM_PER_THREAD) == stream_per_thread ? 0 : 1; }
