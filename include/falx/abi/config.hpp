// Macros that every layer needs.
#pragma once

/// Marks a function that a kernel may call. Only NVIDIA's compilers need to be told.
#ifdef FALX_FLOW_NVCC
#define FALX_HD __host__ __device__
#else
#define FALX_HD
#endif

#define FALX_INLINE __attribute__((always_inline)) inline

/// Marks a class or function that libfalx.so exports.
#define FALX_EXPORT __attribute__((visibility("default")))

/// Names the inline namespace around code whose definition depends on the flow, so that objects from
/// different flows link into one program without breaking the one-definition rule.
#if defined(FALX_FLOW_NVCC)
#define FALX_FLOW nvcc_flow
#elif defined(FALX_FLOW_COMPILER)
#define FALX_FLOW compiler_flow
#else
#define FALX_FLOW library_flow
#endif
