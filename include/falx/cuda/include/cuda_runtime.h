// falx++ puts this before each CUDA source, as nvcc does.
#pragma once

#define __CUDA_RUNTIME_H__

#ifdef FALX_CUDA_SOURCE
// The plugin reads these words, which are macros only so that programs can test for them.
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __noinline__ __noinline__
#define __managed__ __managed__

#include <falx/cuda/names/atomics.hpp>
#include <falx/cuda/names/language.hpp>
#include <falx/cuda/names/launch.hpp>
#include <falx/cuda/names/ptx.hpp>
#include <falx/cuda/names/textures.hpp>

// SYCL's headers would take these for nvcc's own.
#define __CUDACC__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 8
#define __CUDACC_VER_BUILD__ 0
#define __NVCC__ 1
#endif

#include "cuda_runtime_api.h"
