// Calls that only tune NVIDIA's runtime. Falx pools and places memory by itself, so they change nothing.
#pragma once

#include <falx/cuda/api/devices.hpp>
#include <falx/cuda/api/memory.hpp>

using cudaMemPool_t = struct CUmemPoolHandle_st *;

enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold };
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy
};

struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};

enum cudaAccessProperty {
  cudaAccessPropertyNormal,
  cudaAccessPropertyStreaming,
  cudaAccessPropertyPersisting
};
enum cudaStreamAttrID { cudaStreamAttributeAccessPolicyWindow };

struct cudaAccessPolicyWindow {
  void *base_ptr;
  std::size_t num_bytes;
  float hitRatio;
  cudaAccessProperty hitProp, missProp;
};
union cudaStreamAttrValue {
  cudaAccessPolicyWindow accessPolicyWindow;
};

inline namespace falx_cuda {

template <class... Hint> cudaError_t cudaMemAdvise(const void *, size_t, Hint...) { return cudaSuccess; }
template <class... Hint> cudaError_t cudaMemPrefetchAsync(const void *, size_t, Hint...) {
  return cudaSuccess;
}
template <class... Hint> cudaError_t cudaStreamAttachMemAsync(cudaStream_t, Hint...) { return cudaSuccess; }
inline cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void *) { return cudaSuccess; }
inline cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }
inline cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int /*device*/) {
  *pool = nullptr;
  return cudaSuccess;
}

inline cudaError_t cudaStreamSetAttribute(cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue *) {
  return cudaSuccess;
}
inline cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel, cudaFuncCache) { return cudaSuccess; }
template <class Kernel> cudaError_t cudaFuncSetSharedMemConfig(Kernel, cudaSharedMemConfig) {
  return cudaSuccess;
}

} // namespace falx_cuda
