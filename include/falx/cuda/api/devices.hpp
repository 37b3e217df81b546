// Choosing a device, and asking about it.
#pragma once

#include <falx/cuda/api/errors.hpp>

// Each member of `cudaDeviceProp` that is also an attribute.
// clang-format off
#define FALX_CUDA_PROPERTIES(X)                                                                              \
  X(size_t, totalConstMem, TotalConstantMemory)                                                              \
  X(size_t, sharedMemPerBlock, MaxSharedMemoryPerBlock)                                                      \
  X(size_t, sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin)                                            \
  X(size_t, sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor)                                    \
  X(size_t, reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock)                                         \
  X(size_t, memPitch, MaxPitch)                                                                              \
  X(size_t, textureAlignment, TextureAlignment)                                                              \
  X(size_t, texturePitchAlignment, TexturePitchAlignment)                                                    \
  X(int, multiProcessorCount, MultiProcessorCount)                                                           \
  X(int, maxThreadsPerBlock, MaxThreadsPerBlock)                                                             \
  X(int, maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor)                                           \
  X(int, maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor)                                             \
  X(int, regsPerBlock, MaxRegistersPerBlock)                                                                 \
  X(int, regsPerMultiprocessor, MaxRegistersPerMultiprocessor)                                               \
  X(int, warpSize, WarpSize)                                                                                 \
  X(int, major, ComputeCapabilityMajor)                                                                      \
  X(int, minor, ComputeCapabilityMinor)                                                                      \
  X(int, clockRate, ClockRate)                                                                               \
  X(int, memoryClockRate, MemoryClockRate)                                                                   \
  X(int, memoryBusWidth, GlobalMemoryBusWidth)                                                               \
  X(int, l2CacheSize, L2CacheSize)                                                                           \
  X(int, persistingL2CacheMaxSize, MaxPersistingL2CacheSize)                                                 \
  X(int, accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize)                                               \
  X(int, computeMode, ComputeMode)                                                                           \
  X(int, kernelExecTimeoutEnabled, KernelExecTimeout)                                                        \
  X(int, integrated, Integrated)                                                                             \
  X(int, deviceOverlap, GpuOverlap)                                                                          \
  X(int, asyncEngineCount, AsyncEngineCount)                                                                 \
  X(int, concurrentKernels, ConcurrentKernels)                                                               \
  X(int, canMapHostMemory, CanMapHostMemory)                                                                 \
  X(int, unifiedAddressing, UnifiedAddressing)                                                               \
  X(int, managedMemory, ManagedMemory)                                                                       \
  X(int, concurrentManagedAccess, ConcurrentManagedAccess)                                                   \
  X(int, pageableMemoryAccess, PageableMemoryAccess)                                                         \
  X(int, pageableMemoryAccessUsesHostPageTables, PageableMemoryAccessUsesHostPageTables)                     \
  X(int, canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem)                               \
  X(int, hostRegisterReadOnlySupported, HostRegisterReadOnlySupported)                                       \
  X(int, sparseCudaArraySupported, SparseCudaArraySupported)                                                 \
  X(int, deferredMappingCudaArraySupported, DeferredMappingCudaArraySupported)                               \
  X(int, timelineSemaphoreInteropSupported, TimelineSemaphoreInteropSupported)                               \
  X(int, gpuDirectRDMASupported, GPUDirectRDMASupported)                                                     \
  X(int, ipcEventSupported, IpcEventSupport)                                                                 \
  X(int, memoryPoolSupportedHandleTypes, MemoryPoolSupportedHandleTypes)                                     \
  X(int, hostNativeAtomicSupported, HostNativeAtomicSupported)                                               \
  X(int, memoryPoolsSupported, MemoryPoolsSupported)                                                         \
  X(int, streamPrioritiesSupported, StreamPrioritiesSupported)                                               \
  X(int, cooperativeLaunch, CooperativeLaunch)                                                               \
  X(int, cooperativeMultiDeviceLaunch, CooperativeMultiDeviceLaunch)                                         \
  X(int, computePreemptionSupported, ComputePreemptionSupported)                                             \
  X(int, globalL1CacheSupported, GlobalL1CacheSupported)                                                     \
  X(int, localL1CacheSupported, LocalL1CacheSupported)                                                       \
  X(int, singleToDoublePrecisionPerfRatio, SingleToDoublePrecisionPerfRatio)                                 \
  X(int, directManagedMemAccessFromHost, DirectManagedMemAccessFromHost)                                     \
  X(int, hostRegisterSupported, HostRegisterSupported)                                                       \
  X(int, multiGpuBoardGroupID, MultiGpuBoardGroupID)                                                         \
  X(int, clusterLaunch, ClusterLaunch)                                                                       \
  X(int, isMultiGpuBoard, IsMultiGpuBoard)                                                                   \
  X(int, tccDriver, TccDriver)                                                                               \
  X(int, ECCEnabled, EccEnabled)                                                                             \
  X(int, surfaceAlignment, SurfaceAlignment)                                                                 \
  X(int, maxTexture1D, MaxTexture1DWidth)                                                                    \
  X(int, maxTexture1DLinear, MaxTexture1DLinearWidth)                                                        \
  X(int, maxTexture1DMipmap, MaxTexture1DMipmappedWidth)                                                     \
  X(int, maxTextureCubemap, MaxTextureCubemapWidth)                                                          \
  X(int, maxSurface1D, MaxSurface1DWidth)                                                                    \
  X(int, maxSurfaceCubemap, MaxSurfaceCubemapWidth)                                                          \
  X(int, pciDomainID, PciDomainId)                                                                           \
  X(int, pciBusID, PciBusId)                                                                                 \
  X(int, pciDeviceID, PciDeviceId)
// clang-format on

struct cudaUUID_t {
  char bytes[16];
};

struct cudaDeviceProp {
  char name[256];
  struct cudaUUID_t uuid;
  size_t totalGlobalMem;
  int maxThreadsDim[3], maxGridSize[3];
  int maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
  int maxTexture2DMipmap[2], maxTexture2DLinear[3], maxTexture2DGather[2], maxTexture3DAlt[3];
  int maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3];
  int maxTextureCubemapLayered[2], maxSurfaceCubemapLayered[2];
#define FALX_CUDA_MEMBER(type, member, attribute) type member;
  FALX_CUDA_PROPERTIES(FALX_CUDA_MEMBER)
#undef FALX_CUDA_MEMBER
};

enum cudaDeviceAttr {
  cudaDevAttrMaxBlockDimX,
  cudaDevAttrMaxBlockDimY,
  cudaDevAttrMaxBlockDimZ,
  cudaDevAttrMaxGridDimX,
  cudaDevAttrMaxGridDimY,
  cudaDevAttrMaxGridDimZ,
#define FALX_CUDA_ENUMERATOR(type, member, attribute) cudaDevAttr##attribute,
  FALX_CUDA_PROPERTIES(FALX_CUDA_ENUMERATOR)
#undef FALX_CUDA_ENUMERATOR
};

enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
};
enum cudaLimit {
  cudaLimitStackSize,
  cudaLimitPrintfFifoSize,
  cudaLimitMallocHeapSize,
  cudaLimitPersistingL2CacheSize
};
enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault,
  cudaSharedMemBankSizeFourByte,
  cudaSharedMemBankSizeEightByte
};

enum {
  cudaDeviceScheduleAuto = 0,
  cudaDeviceScheduleSpin = 1,
  cudaDeviceScheduleYield = 2,
  cudaDeviceScheduleBlockingSync = 4,
  cudaDeviceBlockingSync = 4,
  cudaDeviceMapHost = 8,
  cudaDeviceLmemResizeToMax = 16
};
enum { cudaCpuDeviceId = -1, cudaInvalidDeviceId = -2 };

FALX_CUDA_API_BEGIN
FALX_CUDA_CALL(cudaGetDeviceCount, int *count);
FALX_CUDA_CALL(cudaGetDevice, int *device);
FALX_CUDA_CALL(cudaSetDevice, int device);
FALX_CUDA_CALL(cudaGetDeviceProperties, struct cudaDeviceProp *properties, int device);
FALX_CUDA_CALL(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr attribute, int device);
FALX_CUDA_CALL(cudaMemGetInfo, size_t *available, size_t *total);
FALX_CUDA_CALL(cudaDeviceSynchronize, void);
FALX_CUDA_CALL(cudaDeviceReset, void);
FALX_CUDA_CALL(cudaDeviceCanAccessPeer, int *can, int device, int peer);
FALX_CUDA_CALL(cudaDeviceEnablePeerAccess, int peer, unsigned flags);
FALX_CUDA_CALL(cudaDeviceDisablePeerAccess, int peer);
FALX_CUDA_CALL(cudaDeviceGetLimit, size_t *value, enum cudaLimit limit);
FALX_CUDA_CALL(cudaDeviceSetLimit, enum cudaLimit limit, size_t value);
FALX_CUDA_CALL(cudaRuntimeGetVersion, int *version);

FALX_CUDA_CALL(cudaDriverGetVersion, int *version);
FALX_CUDA_CALL(cudaChooseDevice, int *device, const struct cudaDeviceProp *wishes);
FALX_CUDA_CALL(cudaDeviceGetPCIBusId, char *text, int length, int device);
FALX_CUDA_CALL(cudaThreadSynchronize, void);
FALX_CUDA_CALL(cudaThreadExit, void);

// These only tune NVIDIA's runtime.
FALX_CUDA_CALL(cudaSetDeviceFlags, unsigned flags);
FALX_CUDA_CALL(cudaDeviceSetCacheConfig, enum cudaFuncCache preference);
FALX_CUDA_CALL(cudaDeviceSetSharedMemConfig, enum cudaSharedMemConfig banks);
FALX_CUDA_CALL(cudaProfilerStart, void);
FALX_CUDA_CALL(cudaProfilerStop, void);
FALX_CUDA_API_END
