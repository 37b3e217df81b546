// How the API is declared, so that both C and C++ can call it.
#pragma once

#include <stddef.h> // NOLINT(modernize-deprecated-headers)

/// The symbols differ from NVIDIA's, which may be in the same process.
#define FALX_CUDA_FUNCTION(name, ...) name(__VA_ARGS__) __asm__("falx_" #name)
#define FALX_CUDA_CALL(name, ...) cudaError_t FALX_CUDA_FUNCTION(name, __VA_ARGS__)

#ifdef __cplusplus
#define FALX_CUDA_API_BEGIN _Pragma("GCC visibility push(default)") inline namespace falx_cuda {
#define FALX_CUDA_API_END                                                                                    \
  }                                                                                                          \
  _Pragma("GCC visibility pop")
#define FALX_CUDA_DEFAULT(value) = value
#else
#define FALX_CUDA_API_BEGIN _Pragma("GCC visibility push(default)")
#define FALX_CUDA_API_END _Pragma("GCC visibility pop")
#define FALX_CUDA_DEFAULT(value)
#endif
