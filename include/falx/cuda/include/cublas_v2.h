#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {
#endif
#ifdef FALX_CUDA_SOURCE
#include "cuda_bf16.h"
#endif
#include <falx/cuda/api/blas.hpp>
#ifdef __cplusplus
}
#endif
