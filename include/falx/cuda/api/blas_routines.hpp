// The routines of cuBLAS. Each is listed once, with its *shape*, which is a macro that gives its parameters.
#pragma once

// clang-format off

// A shape takes `X(type, name)`, and so yields either declarations or names. `T` is the type of the elements, and
// `R` is that of their real parts.

#define FALX_BLAS_ARRAY(X, T, x) X(T *, x), X(int, step_##x)
#define FALX_BLAS_STRIDED(X, T, x) FALX_BLAS_ARRAY(X, T, x), X(long long, stride_##x)
#define FALX_BLAS_TYPED(X, T, x) X(T *, x), X(cudaDataType, type_##x), X(int, step_##x)
#define FALX_BLAS_TURNS(X) X(cublasOperation_t, turn_a), X(cublasOperation_t, turn_b)
#define FALX_BLAS_HALF(X) X(cublasFillMode_t, part), X(int, n)
#define FALX_BLAS_TRIANGLE(X) X(cublasFillMode_t, part), X(cublasOperation_t, turn), X(cublasDiagType_t, diagonal)
#define FALX_BLAS_SIZES(X) X(int, m), X(int, n)
#define FALX_BLAS_PRODUCT(X) FALX_BLAS_TURNS(X), FALX_BLAS_SIZES(X), X(int, k)
#define FALX_BLAS_UPDATE(X) X(cublasFillMode_t, part), X(cublasOperation_t, turn), X(int, n), X(int, k)
#define FALX_BLAS_FACTORS(X, T) X(const T *, alpha), FALX_BLAS_ARRAY(X, const T, a), FALX_BLAS_ARRAY(X, const T, b)
#define FALX_BLAS_SUM(X, T) X(const T *, beta), FALX_BLAS_ARRAY(X, T, c)
#define FALX_BLAS_PRECISION(X) X(cublasComputeType_t, precision), X(cublasGemmAlgo_t, algorithm)

// Level 1.
#define FALX_BLAS_one(X, T, R) X(int, n), FALX_BLAS_ARRAY(X, const T, x)
#define FALX_BLAS_two(X, T, R) FALX_BLAS_one(X, T, R), FALX_BLAS_ARRAY(X, const T, y)
#define FALX_BLAS_axpy(X, T, R) X(int, n), X(const T *, alpha), FALX_BLAS_ARRAY(X, const T, x), FALX_BLAS_ARRAY(X, T, y)
#define FALX_BLAS_copy(X, T, R) FALX_BLAS_one(X, T, R), FALX_BLAS_ARRAY(X, T, y)
#define FALX_BLAS_scal(X, T, R) X(int, n), X(const T *, alpha), FALX_BLAS_ARRAY(X, T, x)
#define FALX_BLAS_real_scal(X, T, R) X(int, n), X(const R *, alpha), FALX_BLAS_ARRAY(X, T, x)
#define FALX_BLAS_swap(X, T, R) X(int, n), FALX_BLAS_ARRAY(X, T, x), FALX_BLAS_ARRAY(X, T, y)
#define FALX_BLAS_real_rot(X, T, R) FALX_BLAS_swap(X, T, R), X(const R *, cosine), X(const R *, sine)
#define FALX_BLAS_rot(X, T, R) FALX_BLAS_swap(X, T, R), X(const R *, cosine), X(const T *, sine)
#define FALX_BLAS_rotg(X, T, R) X(T *, a), X(T *, b), X(R *, cosine), X(T *, sine)
#define FALX_BLAS_rotm(X, T, R) FALX_BLAS_swap(X, T, R), X(const T *, rotation)
#define FALX_BLAS_rotmg(X, T, R) X(T *, d1), X(T *, d2), X(T *, x1), X(const T *, y1), X(T *, rotation)
#define FALX_BLAS_amin(X, T, R) FALX_BLAS_one(X, T, R), X(int *, result)
#define FALX_BLAS_dotu(X, T, R) FALX_BLAS_two(X, T, R), X(T *, result)
#define FALX_BLAS_dotc FALX_BLAS_dotu

// Level 2.
#define FALX_BLAS_gemv(X, T, R) X(cublasOperation_t, turn), FALX_BLAS_SIZES(X), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_gbmv(X, T, R)                                                                              \
  X(cublasOperation_t, turn), FALX_BLAS_SIZES(X), X(int, below), X(int, above), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_symv(X, T, R) FALX_BLAS_HALF(X), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_sbmv(X, T, R) FALX_BLAS_HALF(X), X(int, k), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_spmv(X, T, R)                                                                              \
  FALX_BLAS_HALF(X), X(const T *, alpha), X(const T *, packed), FALX_BLAS_ARRAY(X, const T, x), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_trmv(X, T, R) FALX_BLAS_TRIANGLE(X), FALX_BLAS_copy(X, T, R)
#define FALX_BLAS_tbmv(X, T, R) FALX_BLAS_TRIANGLE(X), X(int, n), X(int, k), FALX_BLAS_ARRAY(X, const T, a), FALX_BLAS_ARRAY(X, T, x)
#define FALX_BLAS_tpmv(X, T, R) FALX_BLAS_TRIANGLE(X), X(int, n), X(const T *, packed), FALX_BLAS_ARRAY(X, T, x)
#define FALX_BLAS_ger(X, T, R) FALX_BLAS_SIZES(X), FALX_BLAS_FACTORS(X, T), FALX_BLAS_ARRAY(X, T, c)
#define FALX_BLAS_spr(X, T, R) FALX_BLAS_HALF(X), X(const R *, alpha), FALX_BLAS_ARRAY(X, const T, x), X(T *, c)
#define FALX_BLAS_spr2(X, T, R) FALX_BLAS_HALF(X), FALX_BLAS_FACTORS(X, T), X(T *, c)
#define FALX_BLAS_syr(X, T, R) FALX_BLAS_spr(X, T, R), X(int, step_c)
#define FALX_BLAS_syr2(X, T, R) FALX_BLAS_spr2(X, T, R), X(int, step_c)

// Level 3.
#define FALX_BLAS_gemm(X, T, R) FALX_BLAS_PRODUCT(X), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_symm(X, T, R)                                                                              \
  X(cublasSideMode_t, side), X(cublasFillMode_t, part), FALX_BLAS_SIZES(X), FALX_BLAS_FACTORS(X, T), FALX_BLAS_SUM(X, T)
#define FALX_BLAS_herk(X, T, R)                                                                              \
  FALX_BLAS_UPDATE(X), X(const R *, alpha), FALX_BLAS_ARRAY(X, const T, a), X(const R *, beta), FALX_BLAS_ARRAY(X, T, c)
#define FALX_BLAS_syrk(X, T, R) FALX_BLAS_herk(X, T, T)
#define FALX_BLAS_herkx(X, T, R) FALX_BLAS_UPDATE(X), FALX_BLAS_FACTORS(X, T), X(const R *, beta), FALX_BLAS_ARRAY(X, T, c)
#define FALX_BLAS_syrkx(X, T, R) FALX_BLAS_herkx(X, T, T)
#define FALX_BLAS_SOLVE(X, T) X(cublasSideMode_t, side), FALX_BLAS_TRIANGLE(X), FALX_BLAS_SIZES(X), X(const T *, alpha)
#define FALX_BLAS_trsm(X, T, R) FALX_BLAS_SOLVE(X, T), FALX_BLAS_ARRAY(X, const T, a), FALX_BLAS_ARRAY(X, T, b)
#define FALX_BLAS_trmm(X, T, R)                                                                              \
  FALX_BLAS_SOLVE(X, T), FALX_BLAS_ARRAY(X, const T, a), FALX_BLAS_ARRAY(X, const T, b), FALX_BLAS_ARRAY(X, T, c)
#define FALX_BLAS_geam(X, T, R)                                                                              \
  FALX_BLAS_TURNS(X), FALX_BLAS_SIZES(X), X(const T *, alpha), FALX_BLAS_ARRAY(X, const T, a),               \
  X(const T *, beta), FALX_BLAS_ARRAY(X, const T, b), FALX_BLAS_ARRAY(X, T, c)
#define FALX_BLAS_dgmm(X, T, R)                                                                              \
  X(cublasSideMode_t, side), FALX_BLAS_SIZES(X), FALX_BLAS_ARRAY(X, const T, a), FALX_BLAS_ARRAY(X, const T, x), FALX_BLAS_ARRAY(X, T, c)
#define FALX_BLAS_tpttr(X, T, R) FALX_BLAS_HALF(X), X(const T *, packed), FALX_BLAS_ARRAY(X, T, a)
#define FALX_BLAS_trttp(X, T, R) FALX_BLAS_HALF(X), FALX_BLAS_ARRAY(X, const T, a), X(T *, packed)

// Batches.
#define FALX_BLAS_POINTERS(X, T)                                                                             \
  X(const T *, alpha), FALX_BLAS_ARRAY(X, const T *const, a), FALX_BLAS_ARRAY(X, const T *const, b),         \
  X(const T *, beta), FALX_BLAS_ARRAY(X, T *const, c), X(int, count)
#define FALX_BLAS_STRIDES(X, T)                                                                              \
  X(const T *, alpha), FALX_BLAS_STRIDED(X, const T, a), FALX_BLAS_STRIDED(X, const T, b),                   \
  X(const T *, beta), FALX_BLAS_STRIDED(X, T, c), X(int, count)
#define FALX_BLAS_GROUPS(X)                                                                                  \
  X(const cublasOperation_t *, turn_a), X(const cublasOperation_t *, turn_b), X(const int *, m), X(const int *, n), X(const int *, k)
#define FALX_BLAS_gemvBatched(X, T, R) X(cublasOperation_t, turn), FALX_BLAS_SIZES(X), FALX_BLAS_POINTERS(X, T)
#define FALX_BLAS_gemmBatched(X, T, R) FALX_BLAS_PRODUCT(X), FALX_BLAS_POINTERS(X, T)
#define FALX_BLAS_gemvStridedBatched(X, T, R) X(cublasOperation_t, turn), FALX_BLAS_SIZES(X), FALX_BLAS_STRIDES(X, T)
#define FALX_BLAS_gemmStridedBatched(X, T, R) FALX_BLAS_PRODUCT(X), FALX_BLAS_STRIDES(X, T)
#define FALX_BLAS_trsmBatched(X, T, R)                                                                       \
  FALX_BLAS_SOLVE(X, T), FALX_BLAS_ARRAY(X, const T *const, a), FALX_BLAS_ARRAY(X, T *const, b), X(int, count)
#define FALX_BLAS_gemmGroupedBatched(X, T, R)                                                                \
  FALX_BLAS_GROUPS(X), X(const T *, alpha), X(const T *const *, a), X(const int *, step_a), X(const T *const *, b), \
  X(const int *, step_b), X(const T *, beta), X(T *const *, c), X(const int *, step_c), X(int, groups), X(const int *, count)

// Routines that learn their types as they run. Here `T` is the type of the scalars.
#define FALX_BLAS_SCALAR(X, T, x) X(T *, x), X(cudaDataType, type_##x)
#define FALX_BLAS_AxpyEx(X, T, R)                                                                            \
  X(int, n), FALX_BLAS_SCALAR(X, const T, alpha), FALX_BLAS_TYPED(X, const void, x), FALX_BLAS_TYPED(X, void, y), X(cudaDataType, precision)
#define FALX_BLAS_ScalEx(X, T, R) X(int, n), FALX_BLAS_SCALAR(X, const T, alpha), FALX_BLAS_TYPED(X, void, x), X(cudaDataType, precision)
#define FALX_BLAS_Nrm2Ex(X, T, R) X(int, n), FALX_BLAS_TYPED(X, const void, x), FALX_BLAS_SCALAR(X, T, result), X(cudaDataType, precision)
#define FALX_BLAS_DotEx(X, T, R)                                                                             \
  X(int, n), FALX_BLAS_TYPED(X, const void, x), FALX_BLAS_TYPED(X, const void, y), FALX_BLAS_SCALAR(X, T, result), X(cudaDataType, precision)
#define FALX_BLAS_DotcEx FALX_BLAS_DotEx
#define FALX_BLAS_RotEx(X, T, R)                                                                             \
  X(int, n), FALX_BLAS_TYPED(X, void, x), FALX_BLAS_TYPED(X, void, y), X(const T *, cosine), FALX_BLAS_SCALAR(X, const T, sine), \
  X(cudaDataType, precision)
#define FALX_BLAS_rankEx(X, T, R)                                                                            \
  FALX_BLAS_UPDATE(X), X(const T *, alpha), FALX_BLAS_TYPED(X, const void, a), X(const T *, beta), FALX_BLAS_TYPED(X, void, c)
#define FALX_BLAS_TYPED_PRODUCT(X, T)                                                                        \
  FALX_BLAS_PRODUCT(X), X(const T *, alpha), FALX_BLAS_TYPED(X, const void, a), FALX_BLAS_TYPED(X, const void, b), \
  X(const T *, beta), FALX_BLAS_TYPED(X, void, c)
#define FALX_BLAS_TYPED_POINTERS(X, T)                                                                       \
  FALX_BLAS_PRODUCT(X), X(const T *, alpha), FALX_BLAS_TYPED(X, const void *const, a), FALX_BLAS_TYPED(X, const void *const, b), \
  X(const T *, beta), FALX_BLAS_TYPED(X, void *const, c), X(int, count)
#define FALX_BLAS_TYPED_STRIDES(X, T)                                                                        \
  FALX_BLAS_PRODUCT(X), X(const T *, alpha), FALX_BLAS_TYPED(X, const void, a), X(long long, stride_a),      \
  FALX_BLAS_TYPED(X, const void, b), X(long long, stride_b), X(const T *, beta), FALX_BLAS_TYPED(X, void, c), \
  X(long long, stride_c), X(int, count)
#define FALX_BLAS_SgemmEx(X, T, R) FALX_BLAS_TYPED_PRODUCT(X, T)
#define FALX_BLAS_GemmEx(X, T, R) FALX_BLAS_TYPED_PRODUCT(X, T), FALX_BLAS_PRECISION(X)
#define FALX_BLAS_GemmBatchedEx(X, T, R) FALX_BLAS_TYPED_POINTERS(X, T), FALX_BLAS_PRECISION(X)
#define FALX_BLAS_GemmStridedBatchedEx(X, T, R) FALX_BLAS_TYPED_STRIDES(X, T), FALX_BLAS_PRECISION(X)
#define FALX_BLAS_GemmGroupedBatchedEx(X, T, R)                                                              \
  FALX_BLAS_GROUPS(X), X(const T *, alpha), FALX_BLAS_SCALAR(X, const void *const, a), X(const int *, step_a), \
  FALX_BLAS_SCALAR(X, const void *const, b), X(const int *, step_b), X(const T *, beta), FALX_BLAS_SCALAR(X, void *const, c), \
  X(const int *, step_c), X(int, groups), X(const int *, count), X(cublasComputeType_t, precision)

// The lists call `F(name, shape, T, R)`.

#define FALX_BLAS_REAL(F, name, shape) F(S##name, shape, float, float) F(D##name, shape, double, double)
#define FALX_BLAS_COMPLEX(F, name, shape) F(C##name, shape, cuComplex, float) F(Z##name, shape, cuDoubleComplex, double)
#define FALX_BLAS_PAIR(F, real, complex, shape) FALX_BLAS_REAL(F, real, shape) FALX_BLAS_COMPLEX(F, complex, shape)
#define FALX_BLAS_ANY(F, name) FALX_BLAS_PAIR(F, name, name, name)

/// BLAS has routines of the same names and parameters.
#define FALX_BLAS_ROUTINES(F)                                                                                \
  FALX_BLAS_ANY(F, axpy) FALX_BLAS_ANY(F, copy) FALX_BLAS_ANY(F, scal) FALX_BLAS_ANY(F, swap) FALX_BLAS_ANY(F, rotg) \
  FALX_BLAS_REAL(F, rot, rot) FALX_BLAS_REAL(F, rotm, rotm) FALX_BLAS_REAL(F, rotmg, rotmg)                  \
  F(Csscal, real_scal, cuComplex, float) F(Zdscal, real_scal, cuDoubleComplex, double)                       \
  F(Csrot, real_rot, cuComplex, float) F(Zdrot, real_rot, cuDoubleComplex, double)                           \
  FALX_BLAS_ANY(F, gemv) FALX_BLAS_ANY(F, gbmv) FALX_BLAS_ANY(F, trmv) FALX_BLAS_ANY(F, tbmv) FALX_BLAS_ANY(F, tpmv) \
  FALX_BLAS_PAIR(F, trsv, trsv, trmv) FALX_BLAS_PAIR(F, tbsv, tbsv, tbmv) FALX_BLAS_PAIR(F, tpsv, tpsv, tpmv) \
  FALX_BLAS_PAIR(F, symv, hemv, symv) FALX_BLAS_PAIR(F, sbmv, hbmv, sbmv) FALX_BLAS_PAIR(F, spmv, hpmv, spmv) \
  FALX_BLAS_PAIR(F, ger, geru, ger) FALX_BLAS_COMPLEX(F, gerc, ger) FALX_BLAS_PAIR(F, syr, her, syr)         \
  FALX_BLAS_PAIR(F, spr, hpr, spr) FALX_BLAS_PAIR(F, syr2, her2, syr2) FALX_BLAS_PAIR(F, spr2, hpr2, spr2)   \
  FALX_BLAS_ANY(F, gemm) FALX_BLAS_ANY(F, symm) FALX_BLAS_COMPLEX(F, hemm, symm) FALX_BLAS_ANY(F, trsm)      \
  FALX_BLAS_ANY(F, syrk) FALX_BLAS_COMPLEX(F, herk, herk) FALX_BLAS_PAIR(F, syr2k, syr2k, syrkx) FALX_BLAS_COMPLEX(F, her2k, herkx)

/// BLAS has functions of these names, which return `R`. cuBLAS takes a pointer for that as a last parameter.
#define FALX_BLAS_FUNCTIONS(F)                                                                               \
  FALX_BLAS_REAL(F, asum, one) F(Scasum, one, cuComplex, float) F(Dzasum, one, cuDoubleComplex, double)      \
  FALX_BLAS_REAL(F, nrm2, one) F(Scnrm2, one, cuComplex, float) F(Dznrm2, one, cuDoubleComplex, double)      \
  F(Isamax, one, float, int) F(Idamax, one, double, int) F(Icamax, one, cuComplex, int) F(Izamax, one, cuDoubleComplex, int) \
  FALX_BLAS_REAL(F, dot, two)

/// BLAS lacks these, or its libraries differ in how to call them. The host has a function for each shape.
#define FALX_BLAS_ADDITIONS(F)                                                                               \
  F(Isamin, amin, float, float) F(Idamin, amin, double, double) F(Icamin, amin, cuComplex, float)            \
  F(Izamin, amin, cuDoubleComplex, double) FALX_BLAS_COMPLEX(F, dotu, dotu) FALX_BLAS_COMPLEX(F, dotc, dotc) \
  FALX_BLAS_COMPLEX(F, rot, rot) FALX_BLAS_COMPLEX(F, gemm3m, gemm) FALX_BLAS_COMPLEX(F, herkx, herkx)       \
  FALX_BLAS_ANY(F, syrkx) FALX_BLAS_ANY(F, trmm) FALX_BLAS_ANY(F, geam) FALX_BLAS_ANY(F, dgmm)               \
  FALX_BLAS_ANY(F, tpttr) FALX_BLAS_ANY(F, trttp) FALX_BLAS_ANY(F, gemvBatched) FALX_BLAS_ANY(F, gemmBatched) \
  FALX_BLAS_ANY(F, gemvStridedBatched) FALX_BLAS_ANY(F, gemmStridedBatched) FALX_BLAS_ANY(F, trsmBatched)    \
  FALX_BLAS_REAL(F, gemmGroupedBatched, gemmGroupedBatched)                                                  \
  F(AxpyEx, AxpyEx, void, ) F(ScalEx, ScalEx, void, ) F(Nrm2Ex, Nrm2Ex, void, ) F(RotEx, RotEx, void, )      \
  F(DotEx, DotEx, void, ) F(DotcEx, DotcEx, void, ) F(SgemmEx, SgemmEx, float, ) F(GemmEx, GemmEx, void, )   \
  F(CsyrkEx, rankEx, cuComplex, ) F(Csyrk3mEx, rankEx, cuComplex, ) F(CherkEx, rankEx, float, ) F(Cherk3mEx, rankEx, float, ) \
  F(GemmBatchedEx, GemmBatchedEx, void, ) F(GemmStridedBatchedEx, GemmStridedBatchedEx, void, )              \
  F(GemmGroupedBatchedEx, GemmGroupedBatchedEx, void, )
// clang-format on
