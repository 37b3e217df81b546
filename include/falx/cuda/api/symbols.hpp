// `__device__` and `__constant__` variables, as the host reaches them in a program that is compiled as it is.
#pragma once

#include <falx/cuda/api/memory.hpp>

#include <memory>

namespace falx::cu {

template <class T> const void *symbol_of(const T &variable) {
  return const_cast<const void *>(static_cast<const volatile void *>(std::addressof(variable)));
}

} // namespace falx::cu

FALX_CUDA_API_BEGIN
cudaError_t cudaGetSymbolAddress(void **result, const void *symbol);
cudaError_t cudaGetSymbolSize(std::size_t *bytes, const void *symbol);
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, std::size_t bytes,
                                    std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr);
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, std::size_t bytes, std::size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr);
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, std::size_t bytes,
                               std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice);
cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, std::size_t bytes, std::size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost);

template <class T> cudaError_t cudaGetSymbolAddress(void **result, const T &variable) {
  return cudaGetSymbolAddress(result, falx::cu::symbol_of(variable));
}
template <class T> cudaError_t cudaGetSymbolSize(std::size_t *bytes, const T &variable) {
  return cudaGetSymbolSize(bytes, falx::cu::symbol_of(variable));
}
template <class T>
cudaError_t cudaMemcpyToSymbol(const T &variable, const void *from, std::size_t bytes, std::size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(falx::cu::symbol_of(variable), from, bytes, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &variable, std::size_t bytes, std::size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, falx::cu::symbol_of(variable), bytes, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &variable, const void *from, std::size_t bytes,
                                    std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync(falx::cu::symbol_of(variable), from, bytes, offset, kind, stream);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &variable, std::size_t bytes, std::size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, falx::cu::symbol_of(variable), bytes, offset, kind, stream);
}
FALX_CUDA_API_END
