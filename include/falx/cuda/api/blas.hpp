// cuBLAS, for C and C++. NVIDIA's library serves on its GPU, and the system's BLAS on any other device.
#pragma once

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
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH } cublasMath_t;
typedef enum { CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
               CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 } cublasGemmAlgo_t;
typedef enum { CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_64F,
               CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF,
               CUBLAS_COMPUTE_32F_FAST_TF32 = 77 } cublasComputeType_t;
typedef enum cudaDataType_t { CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_8I, CUDA_C_32F, CUDA_C_64F, CUDA_R_32I = 10,
                              CUDA_R_16BF = 14 } cudaDataType_t;
typedef cudaDataType_t cudaDataType;
// NOLINTEND(modernize-use-using, readability-identifier-naming)

// The calls are listed once, each with a macro that gives its parameters. Given `X(type, name)` and a type of
// elements, that yields either the declarations or the names.
#define FALX_BLAS_ARRAY(X, T, x) X(T *, x), X(int, step_##x)
#define FALX_BLAS_TYPED(X, T, x) X(T *, x), X(cudaDataType, type_##x), X(int, step_##x)
#define FALX_BLAS_TURNS(X) X(cublasOperation_t, turn_a), X(cublasOperation_t, turn_b)
#define FALX_BLAS_TRIANGLE(X) X(cublasFillMode_t, part), X(cublasOperation_t, turn), X(cublasDiagType_t, diagonal)
#define FALX_BLAS_SIZES(X) X(int, m), X(int, n)
#define FALX_BLAS_FACTORS(X, T) X(const T *, alpha), FALX_BLAS_ARRAY(X, const T, a), FALX_BLAS_ARRAY(X, const T, b)
#define FALX_BLAS_SUM(X, T) X(const T *, beta), FALX_BLAS_ARRAY(X, T, c)

#define FALX_BLAS_one(X, T) X(int, n), FALX_BLAS_ARRAY(X, const T, x)
#define FALX_BLAS_two(X, T) FALX_BLAS_one(X, T), FALX_BLAS_ARRAY(X, const T, y)
#define FALX_BLAS_axpy(X, T) X(int, n), X(const T *, alpha), FALX_BLAS_ARRAY(X, const T, x), FALX_BLAS_ARRAY(X, T, y)
#define FALX_BLAS_copy(X, T) FALX_BLAS_one(X, T), FALX_BLAS_ARRAY(X, T, y)
#define FALX_BLAS_scal(X, T) X(int, n), X(const T *, alpha), FALX_BLAS_ARRAY(X, T, x)
#define FALX_BLAS_swap(X, T) X(int, n), FALX_BLAS_ARRAY(X, T, x), FALX_BLAS_ARRAY(X, T, y)
#define FALX_BLAS_rot(X, T) FALX_BLAS_swap(X, T), X(const T *, cosine), X(const T *, sine)
#define FALX_BLAS_ger(X, T) FALX_BLAS_SIZES(X), FALX_BLAS_FACTORS(X, T), FALX_BLAS_ARRAY(X, T, c)
#define FALX_BLAS_gemv(X, T) X(cublasOperation_t, turn), FALX_BLAS_SIZES(X), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_symv(X, T) X(cublasFillMode_t, part), X(int, n), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_trmv(X, T) FALX_BLAS_TRIANGLE(X), FALX_BLAS_copy(X, T)
#define FALX_BLAS_trsv(X, T) FALX_BLAS_trmv(X, T)
#define FALX_BLAS_gemm(X, T) FALX_BLAS_TURNS(X), FALX_BLAS_SIZES(X), X(int, k), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_symm(X, T)                                                                                 \
  X(cublasSideMode_t, side), X(cublasFillMode_t, part), FALX_BLAS_SIZES(X), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_syrk(X, T)                                                                                 \
  X(cublasFillMode_t, part), X(cublasOperation_t, turn), FALX_BLAS_SIZES(X), X(const T *, alpha),            \
  FALX_BLAS_ARRAY(X, const T, a), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_trsm(X, T)                                                                                 \
  X(cublasSideMode_t, side), FALX_BLAS_TRIANGLE(X), FALX_BLAS_SIZES(X), X(const T *, alpha),                 \
  FALX_BLAS_ARRAY(X, const T, a), FALX_BLAS_ARRAY(X, T, b)
#define FALX_BLAS_geam(X, T)                                                                                 \
  FALX_BLAS_TURNS(X), FALX_BLAS_SIZES(X), X(const T *, alpha), FALX_BLAS_ARRAY(X, const T, a),               \
  X(const T *, beta), FALX_BLAS_ARRAY(X, const T, b), FALX_BLAS_ARRAY(X, T, c)
#define FALX_BLAS_gemmBatched(X, T)                                                                          \
  FALX_BLAS_TURNS(X), FALX_BLAS_SIZES(X), X(int, k), X(const T *, alpha), FALX_BLAS_ARRAY(X, const T *const, a), \
  FALX_BLAS_ARRAY(X, const T *const, b), X(const T *, beta), FALX_BLAS_ARRAY(X, T *const, c), X(int, count)
#define FALX_BLAS_gemmStridedBatched(X, T)                                                                   \
  FALX_BLAS_TURNS(X), FALX_BLAS_SIZES(X), X(int, k), X(const T *, alpha), FALX_BLAS_ARRAY(X, const T, a),    \
  X(long long, stride_a), FALX_BLAS_ARRAY(X, const T, b), X(long long, stride_b), FALX_BLAS_SUM(X, T),       \
  X(long long, stride_c), X(int, count)
#define FALX_BLAS_GemmEx(X, T)                                                                               \
  FALX_BLAS_TURNS(X), FALX_BLAS_SIZES(X), X(int, k), X(const T *, alpha), FALX_BLAS_TYPED(X, const T, a),    \
  FALX_BLAS_TYPED(X, const T, b), X(const T *, beta), FALX_BLAS_TYPED(X, T, c),                              \
  X(cublasComputeType_t, precision), X(cublasGemmAlgo_t, algorithm)

/// F(letter, type, name): these are BLAS's routines of the same names.
#define FALX_BLAS_REAL(F, name) F(S, float, name) F(D, double, name)
#define FALX_BLAS_ANY(F, name) FALX_BLAS_REAL(F, name) F(C, cuComplex, name) F(Z, cuDoubleComplex, name)
#define FALX_BLAS_ROUTINES(F)                                                                                \
  FALX_BLAS_ANY(F, axpy) FALX_BLAS_ANY(F, copy) FALX_BLAS_ANY(F, scal) FALX_BLAS_ANY(F, swap)                \
  FALX_BLAS_ANY(F, gemv) FALX_BLAS_ANY(F, trmv) FALX_BLAS_ANY(F, trsv) FALX_BLAS_ANY(F, gemm)                \
  FALX_BLAS_ANY(F, symm) FALX_BLAS_ANY(F, syrk) FALX_BLAS_ANY(F, trsm)                                       \
  FALX_BLAS_REAL(F, rot) FALX_BLAS_REAL(F, ger) FALX_BLAS_REAL(F, symv)

/// The same, for those that BLAS lacks.
#define FALX_BLAS_ADDITIONS(F)                                                                               \
  FALX_BLAS_REAL(F, geam) FALX_BLAS_REAL(F, gemmBatched) FALX_BLAS_REAL(F, gemmStridedBatched) F(, void, GemmEx)

/// F(name, result, type, parameters): these end with a pointer for the result of one of BLAS's functions.
#define FALX_BLAS_FUNCTIONS(F)                                                                               \
  F(Sasum, float, float, one) F(Dasum, double, double, one) F(Isamax, int, float, one)                       \
  F(Snrm2, float, float, one) F(Dnrm2, double, double, one) F(Idamax, int, double, one)                      \
  F(Sdot, float, float, two) F(Ddot, double, double, two)                                                    \
  F(Scnrm2, float, cuComplex, one) F(Dznrm2, double, cuDoubleComplex, one)
// clang-format on

#define FALX_BLAS_PARAMETER(T, name) T name
#define FALX_BLAS_CALL(name, ...) cublasStatus_t FALX_CUDA_FUNCTION(name, __VA_ARGS__);
#define FALX_BLAS_ROUTINE(letter, T, name)                                                                   \
  FALX_BLAS_CALL(cublas##letter##name, cublasHandle_t handle, FALX_BLAS_##name(FALX_BLAS_PARAMETER, T))
#define FALX_BLAS_FUNCTION(name, Result, T, parameters)                                                      \
  FALX_BLAS_CALL(cublas##name, cublasHandle_t handle, FALX_BLAS_##parameters(FALX_BLAS_PARAMETER, T),        \
                 Result *result)

FALX_CUDA_API_BEGIN
FALX_BLAS_CALL(cublasCreate, cublasHandle_t *handle)
FALX_BLAS_CALL(cublasDestroy, cublasHandle_t handle)
FALX_BLAS_CALL(cublasSetStream, cublasHandle_t handle, cudaStream_t stream)
FALX_BLAS_CALL(cublasGetStream, cublasHandle_t handle, cudaStream_t *stream)
FALX_BLAS_CALL(cublasSetPointerMode, cublasHandle_t handle, cublasPointerMode_t mode)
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
/// The older form, which names the precision by a type of data.
template <class... Arguments>
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t turn_a, cublasOperation_t turn_b, int m,
                            int n, int k, const void *alpha, const void *a, cudaDataType type_a, int step_a,
                            const void *b, cudaDataType type_b, int step_b, const void *beta, void *c,
                            cudaDataType type_c, int step_c, cudaDataType precision, Arguments... algorithm) {
  return cublasGemmEx(handle, turn_a, turn_b, m, n, k, alpha, a, type_a, step_a, b, type_b, step_b, beta, c,
                      type_c, step_c,
                      precision == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
                      : precision == CUDA_R_64F ? CUBLAS_COMPUTE_64F
                      : precision == CUDA_R_32I ? CUBLAS_COMPUTE_32I
                                                : CUBLAS_COMPUTE_32F,
                      algorithm...);
}

template <class Half>
cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t turn_a, cublasOperation_t turn_b, int m,
                           int n, int k, const Half *alpha, const Half *a, int step_a, const Half *b,
                           int step_b, const Half *beta, Half *c, int step_c) {
  return cublasGemmEx(handle, turn_a, turn_b, m, n, k, alpha, a, CUDA_R_16F, step_a, b, CUDA_R_16F, step_b,
                      beta, c, CUDA_R_16F, step_c, CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT);
}
#endif
FALX_CUDA_API_END
