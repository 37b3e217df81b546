// The overloads for C++, which take a pointer of any type, and a kernel in place of its address.
#pragma once

#include <falx/cuda/api/kernels.hpp>
#include <falx/cuda/api/memory.hpp>

namespace falx::cu {

template <class T> void **untyped(T **pointer) { return static_cast<void **>(static_cast<void *>(pointer)); }

template <class... Parameters> const void *address_of(void (*kernel)(Parameters...)) {
  return reinterpret_cast<const void *>(kernel);
}
inline const void *address_of(const void *kernel) { return kernel; }

} // namespace falx::cu

inline namespace falx_cuda {

constexpr cudaExtent make_cudaExtent(std::size_t width, std::size_t height, std::size_t depth) {
  return {width, height, depth};
}
constexpr cudaPos make_cudaPos(std::size_t x, std::size_t y, std::size_t z) { return {x, y, z}; }
constexpr cudaPitchedPtr make_cudaPitchedPtr(void *start, std::size_t pitch, std::size_t width,
                                             std::size_t rows) {
  return {start, pitch, width, rows};
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

template <class T> cudaError_t cudaMalloc(T **result, std::size_t bytes) {
  return cudaMalloc(falx::cu::untyped(result), bytes);
}
template <class T> cudaError_t cudaMallocHost(T **result, std::size_t bytes, unsigned flags = 0) {
  return cudaMallocHost(falx::cu::untyped(result), bytes, flags);
}
template <class T> cudaError_t cudaHostAlloc(T **result, std::size_t bytes, unsigned flags) {
  return cudaHostAlloc(falx::cu::untyped(result), bytes, flags);
}
template <class T>
cudaError_t cudaMallocManaged(T **result, std::size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged(falx::cu::untyped(result), bytes, flags);
}
template <class T>
cudaError_t cudaMallocPitch(T **result, std::size_t *pitch, std::size_t width, std::size_t rows) {
  return cudaMallocPitch(falx::cu::untyped(result), pitch, width, rows);
}
template <class T> cudaError_t cudaMallocAsync(T **result, std::size_t bytes, cudaStream_t stream) {
  return cudaMallocAsync(falx::cu::untyped(result), bytes, stream);
}
template <class T> cudaError_t cudaHostGetDevicePointer(T **result, void *host, unsigned flags) {
  return cudaHostGetDevicePointer(falx::cu::untyped(result), host, flags);
}

template <class... P>
cudaError_t cudaLaunchKernel(void (*kernel)(P...), dim3 grid, dim3 block, void **arguments,
                             std::size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchKernel(falx::cu::address_of(kernel), grid, block, arguments, shared_bytes, stream);
}
template <class... P>
cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(P...), dim3 grid, dim3 block, void **arguments,
                                        std::size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
  return cudaLaunchCooperativeKernel(falx::cu::address_of(kernel), grid, block, arguments, shared_bytes,
                                     stream);
}
template <class... P, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(P...),
                               Arguments &&...arguments) {
  return [&](P... converted) {
    void *addresses[] = {const_cast<void *>(static_cast<const void *>(&converted))..., nullptr};
    return cudaLaunchKernelExC(config, falx::cu::address_of(kernel), addresses);
  }(static_cast<Arguments &&>(arguments)...);
}
template <class... P>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, void (*kernel)(P...)) {
  return cudaFuncGetAttributes(attributes, falx::cu::address_of(kernel));
}
template <class... P>
cudaError_t cudaFuncSetAttribute(void (*kernel)(P...), cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute(falx::cu::address_of(kernel), attribute, value);
}
template <class... P>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void (*kernel)(P...), int threads,
                                                          std::size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, falx::cu::address_of(kernel), threads,
                                                       shared_bytes);
}

/// The largest block that keeps the most threads resident, and the least grid that fills the device with it.
template <class Kernel, class SharedBytes>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, Kernel kernel,
                                                           SharedBytes shared_bytes, int limit = 0) {
  cudaFuncAttributes attributes{};
  int device = 0, units = 0, most_threads = 0;
  cudaError_t status = cudaFuncGetAttributes(&attributes, kernel);
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, device);
  const int largest =
      limit > 0 && limit < attributes.maxThreadsPerBlock ? limit : attributes.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int threads = largest, blocks = 0; threads > 0 && status == cudaSuccess;
       threads = (threads - 1) / 32 * 32) {
    status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes(threads));
    if (blocks * threads > most_threads) {
      most_threads = blocks * threads;
      *grid = blocks * units;
      *block = threads;
    }
  }
  return status;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, Kernel kernel,
                                               std::size_t shared_bytes = 0, int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      grid, block, kernel, [=](int) { return shared_bytes; }, limit);
}

} // namespace falx_cuda
