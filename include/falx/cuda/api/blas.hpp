// cuBLAS, for C and C++. NVIDIA's library serves on its GPU, and the system's BLAS on any other device.
#pragma once

#include <falx/cuda/api/blas_routines.hpp>
#include <falx/cuda/api/data_types.hpp>
#include <falx/cuda/api/streams.hpp>
#include <falx/cuda/include/cuComplex.h>

// Programs test this to learn what has been declared. All the numbers below are NVIDIA's.
#define CUBLAS_API_H_

// clang-format off
#define FALX_BLAS_STATUSES(X)                                                                                \
  X(SUCCESS, 0) X(NOT_INITIALIZED, 1) X(ALLOC_FAILED, 3) X(INVALID_VALUE, 7) X(ARCH_MISMATCH, 8)             \
  X(MAPPING_ERROR, 11) X(EXECUTION_FAILED, 13) X(INTERNAL_ERROR, 14) X(NOT_SUPPORTED, 15) X(LICENSE_ERROR, 16)
#define FALX_BLAS_STATUS(name, number) CUBLAS_STATUS_##name = number,

// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)
typedef struct cublasContext *cublasHandle_t;
typedef enum { FALX_BLAS_STATUSES(FALX_BLAS_STATUS) } cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C, CUBLAS_OP_HERMITAN = CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH } cublasMath_t;
typedef enum { CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
               CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_AUTOTUNE = 999 } cublasGemmAlgo_t;
typedef enum { CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
               CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
               CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77 } cublasComputeType_t;
typedef cudaDataType cublasDataType_t;
// NOLINTEND(modernize-use-using, readability-identifier-naming)
// clang-format on

#define FALX_BLAS_PARAMETER(T, name) T name
#define FALX_BLAS_NAMED(T, name) name
#define FALX_BLAS_CALL(name, ...) cublasStatus_t FALX_CUDA_FUNCTION(name, __VA_ARGS__);
#define FALX_BLAS_ROUTINE(name, shape, T, R)                                                                 \
  FALX_BLAS_CALL(cublas##name, cublasHandle_t handle, FALX_BLAS_##shape(FALX_BLAS_PARAMETER, T, R))
#define FALX_BLAS_FUNCTION(name, shape, T, R)                                                                \
  FALX_BLAS_CALL(cublas##name, cublasHandle_t handle, FALX_BLAS_##shape(FALX_BLAS_PARAMETER, T, R), R *result)

FALX_CUDA_API_BEGIN
FALX_BLAS_CALL(cublasCreate, cublasHandle_t *handle)
FALX_BLAS_CALL(cublasDestroy, cublasHandle_t handle)
FALX_BLAS_CALL(cublasSetStream, cublasHandle_t handle, cudaStream_t stream)
FALX_BLAS_CALL(cublasGetStream, cublasHandle_t handle, cudaStream_t *stream)
FALX_BLAS_CALL(cublasSetPointerMode, cublasHandle_t handle, cublasPointerMode_t mode)
FALX_BLAS_CALL(cublasGetPointerMode, cublasHandle_t handle, cublasPointerMode_t *mode)
FALX_BLAS_CALL(cublasGetMathMode, cublasHandle_t handle, cublasMath_t *mode)
FALX_BLAS_CALL(cublasSetMathMode, cublasHandle_t handle, cublasMath_t mode)
FALX_BLAS_CALL(cublasSetVector, int count, int bytes, const void *from, int from_step, void *to, int to_step)
FALX_BLAS_CALL(cublasGetVector, int count, int bytes, const void *from, int from_step, void *to, int to_step)
FALX_BLAS_CALL(cublasSetMatrix, int rows, int columns, int bytes, const void *from, int from_step, void *to,
               int to_step)
FALX_BLAS_CALL(cublasGetMatrix, int rows, int columns, int bytes, const void *from, int from_step, void *to,
               int to_step)
const char *FALX_CUDA_FUNCTION(cublasGetStatusName, cublasStatus_t status);
const char *FALX_CUDA_FUNCTION(cublasGetStatusString, cublasStatus_t status);

FALX_BLAS_ROUTINES(FALX_BLAS_ROUTINE)
FALX_BLAS_ADDITIONS(FALX_BLAS_ROUTINE)
FALX_BLAS_FUNCTIONS(FALX_BLAS_FUNCTION)

#ifdef __cplusplus
constexpr cublasComputeType_t compute_type_for(cudaDataType type) {
  return type == CUDA_R_16F                         ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_64F || type == CUDA_C_64F ? CUBLAS_COMPUTE_64F
         : type == CUDA_R_32I                       ? CUBLAS_COMPUTE_32I
                                                    : CUBLAS_COMPUTE_32F;
}

/// The older forms name the precision by a type of data.
#define FALX_BLAS_OLDER_FORM(name, parameters)                                                               \
  inline cublasStatus_t cublas##name(cublasHandle_t handle, parameters(FALX_BLAS_PARAMETER, void),           \
                                     cudaDataType precision, cublasGemmAlgo_t algorithm) {                   \
    return cublas##name(handle, parameters(FALX_BLAS_NAMED, void), compute_type_for(precision), algorithm);  \
  }
FALX_BLAS_OLDER_FORM(GemmEx, FALX_BLAS_TYPED_PRODUCT)
FALX_BLAS_OLDER_FORM(GemmBatchedEx, FALX_BLAS_TYPED_POINTERS)
FALX_BLAS_OLDER_FORM(GemmStridedBatchedEx, FALX_BLAS_TYPED_STRIDES)

template <class Half>
cublasStatus_t cublasHgemm(cublasHandle_t handle, FALX_BLAS_gemm(FALX_BLAS_PARAMETER, Half, )) {
  return cublasGemmEx(handle, turn_a, turn_b, m, n, k, alpha, a, CUDA_R_16F, step_a, b, CUDA_R_16F, step_b,
                      beta, c, CUDA_R_16F, step_c, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
}

template <class Half>
cublasStatus_t cublasHgemmStridedBatched(cublasHandle_t handle,
                                         FALX_BLAS_gemmStridedBatched(FALX_BLAS_PARAMETER, Half, )) {
  return cublasGemmStridedBatchedEx(handle, turn_a, turn_b, m, n, k, alpha, a, CUDA_R_16F, step_a, stride_a,
                                    b, CUDA_R_16F, step_b, stride_b, beta, c, CUDA_R_16F, step_c, stride_c,
                                    count, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
}
#endif
FALX_CUDA_API_END
