// What nvcc has built in or lets host code call, and clang's CUDA headers do not. It is only parsed.
#pragma once

#include <math.h>

#define FALX__NVCC__ 1
#define FALX__CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define FALX__CUDACC_VER_MINOR__ (CUDA_VERSION / 10 % 100)

#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))

template <class T, class Value> __device__ void __stcs(T *, Value);
template <class T, class Value> __device__ void __stcg(T *, Value);
template <class T, class Value> __device__ void __stwb(T *, Value);
template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldlu(const T *);

#define FALX_EXTREMES(Result, A, B)                                                                          \
  __host__ Result min(A, B);                                                                                 \
  __host__ Result max(A, B);
#define FALX_INTEGER_EXTREMES(Signed)                                                                        \
  FALX_EXTREMES(Signed, Signed, Signed)                                                                      \
  FALX_EXTREMES(unsigned Signed, unsigned Signed, unsigned Signed)                                           \
  FALX_EXTREMES(unsigned Signed, Signed, unsigned Signed)                                                    \
  FALX_EXTREMES(unsigned Signed, unsigned Signed, Signed)

FALX_INTEGER_EXTREMES(int)
FALX_INTEGER_EXTREMES(long)
FALX_INTEGER_EXTREMES(long long)
FALX_EXTREMES(float, float, float)
FALX_EXTREMES(double, double, double)
FALX_EXTREMES(double, float, double)
FALX_EXTREMES(double, double, float)
#undef FALX_INTEGER_EXTREMES
#undef FALX_EXTREMES

#define FALX_MATH(name)                                                                                      \
  __host__ float name##f(float);                                                                             \
  __host__ float name(float);                                                                                \
  __host__ double name(double);
FALX_MATH(rsqrt)
FALX_MATH(rcbrt)
FALX_MATH(sinpi)
FALX_MATH(cospi)
FALX_MATH(normcdf)
#undef FALX_MATH

enum __nv_order {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum __nv_scope {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define FALX_ATOMIC(name)                                                                                    \
  template <class T, class... More> __device__ T __nv_atomic_##name(const volatile T *, More...);
#define FALX_UPDATE(name) FALX_ATOMIC(name) FALX_ATOMIC(fetch_##name)
FALX_ATOMIC(load_n)
FALX_ATOMIC(store_n)
FALX_ATOMIC(exchange_n)
FALX_UPDATE(add)
FALX_UPDATE(sub)
FALX_UPDATE(min)
FALX_UPDATE(max)
FALX_UPDATE(and)
FALX_UPDATE(or)
FALX_UPDATE(xor)
#undef FALX_UPDATE
#undef FALX_ATOMIC
template <class... Arguments> __device__ bool __nv_atomic_compare_exchange_n(Arguments...);
__device__ void __nv_atomic_thread_fence(int, int = 0);
