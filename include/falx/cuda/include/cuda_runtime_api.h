// CUDA's runtime API over Falx, for any compiler of C or C++. libfalx-cuda.so defines it.
#pragma once

// Programs test these to learn what has been declared.
#define CUDART_VERSION 12080
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__

#define CUDARTAPI
#define CUDART_CB
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __grid_constant__
#define __device_builtin__
#define __inline_hint__

#ifndef FALX_CUDA_SOURCE
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#endif

#include <falx/cuda/api/data_types.hpp>

#ifdef __cplusplus
extern "C++" {
#include <falx/cuda/api/graphs.hpp>
#include <falx/cuda/api/hints.hpp>
#include <falx/cuda/api/symbols.hpp>
#include <falx/cuda/api/textures.hpp>
#include <falx/cuda/api/typed.hpp>
}
#else
#include <falx/cuda/api/devices.hpp>
#include <falx/cuda/api/memory.hpp>
#include <falx/cuda/common/vectors.hpp>
#endif
