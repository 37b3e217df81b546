// Atomic functions, in each of their three scopes. They are no templates, so that programs may add overloads.
#pragma once

#include <falx/cuda/device/atomics.hpp>

// clang-format off
#define FALX_CUDA_UPDATE(T, name, member, scope)                                                             \
  inline T name(T *object, T operand) { return falx::cu::atomic<scope>(object).member(operand); }

#define FALX_CUDA_INTEGER_ATOMICS(T, suffix, scope)                                                          \
  FALX_CUDA_UPDATE(T, atomicAdd##suffix, fetch_add, scope)                                                   \
  FALX_CUDA_UPDATE(T, atomicSub##suffix, fetch_sub, scope)                                                   \
  FALX_CUDA_UPDATE(T, atomicMin##suffix, fetch_min, scope)                                                   \
  FALX_CUDA_UPDATE(T, atomicMax##suffix, fetch_max, scope)                                                   \
  FALX_CUDA_UPDATE(T, atomicAnd##suffix, fetch_and, scope)                                                   \
  FALX_CUDA_UPDATE(T, atomicOr##suffix, fetch_or, scope)                                                     \
  FALX_CUDA_UPDATE(T, atomicXor##suffix, fetch_xor, scope)                                                   \
  FALX_CUDA_UPDATE(T, atomicExch##suffix, exchange, scope)                                                   \
  inline T atomicCAS##suffix(T *object, T expected, T desired) {                                             \
    return falx::cu::compare_exchange<scope>(object, expected, desired);                                     \
  }

#define FALX_CUDA_ATOMICS(suffix, scope)                                                                     \
  FALX_CUDA_INTEGER_ATOMICS(int, suffix, scope)                                                              \
  FALX_CUDA_INTEGER_ATOMICS(unsigned, suffix, scope)                                                         \
  FALX_CUDA_INTEGER_ATOMICS(unsigned long long, suffix, scope)                                               \
  FALX_CUDA_UPDATE(long long, atomicMin##suffix, fetch_min, scope)                                           \
  FALX_CUDA_UPDATE(long long, atomicMax##suffix, fetch_max, scope)                                           \
  FALX_CUDA_UPDATE(long long, atomicAnd##suffix, fetch_and, scope)                                           \
  FALX_CUDA_UPDATE(long long, atomicOr##suffix, fetch_or, scope)                                             \
  FALX_CUDA_UPDATE(long long, atomicXor##suffix, fetch_xor, scope)                                           \
  FALX_CUDA_UPDATE(float, atomicAdd##suffix, fetch_add, scope)                                               \
  FALX_CUDA_UPDATE(double, atomicAdd##suffix, fetch_add, scope)                                              \
  FALX_CUDA_UPDATE(float, atomicExch##suffix, exchange, scope)                                               \
  inline unsigned atomicInc##suffix(unsigned *object, unsigned limit) {                                      \
    return falx::cu::increment_wrapping<scope>(object, limit);                                               \
  }                                                                                                          \
  inline unsigned atomicDec##suffix(unsigned *object, unsigned limit) {                                      \
    return falx::cu::decrement_wrapping<scope>(object, limit);                                               \
  }
// clang-format on

inline namespace falx_cuda {

FALX_CUDA_ATOMICS(, sycl::memory_scope::device)
FALX_CUDA_ATOMICS(_block, sycl::memory_scope::work_group)
FALX_CUDA_ATOMICS(_system, sycl::memory_scope::system)

inline unsigned short atomicCAS(unsigned short *object, unsigned short expected, unsigned short desired) {
  return falx::cu::compare_exchange(object, expected, desired);
}

} // namespace falx_cuda

// The built-ins of CUDA 12.8, which take an order and a scope.

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace falx::cu {

constexpr sycl::memory_order order_numbered(int order) {
  return order == __NV_ATOMIC_RELAXED   ? sycl::memory_order::relaxed
         : order <= __NV_ATOMIC_ACQUIRE ? sycl::memory_order::acquire
         : order == __NV_ATOMIC_RELEASE ? sycl::memory_order::release
         : order == __NV_ATOMIC_ACQ_REL ? sycl::memory_order::acq_rel
                                        : sycl::memory_order::seq_cst;
}

constexpr sycl::memory_scope scope_numbered(int scope) {
  return scope <= __NV_THREAD_SCOPE_BLOCK    ? sycl::memory_scope::work_group
         : scope == __NV_THREAD_SCOPE_SYSTEM ? sycl::memory_scope::system
                                             : sycl::memory_scope::device;
}

} // namespace falx::cu

#define FALX_CUDA_ORDERED(name, member)                                                                      \
  template <class T>                                                                                         \
  auto __nv_atomic_##name(T *object, std::common_type_t<T> operand, int order,                               \
                          int scope = __NV_THREAD_SCOPE_SYSTEM) {                                            \
    return falx::cu::atomic(object).member(operand, falx::cu::order_numbered(order),                         \
                                           falx::cu::scope_numbered(scope));                                 \
  }
#define FALX_CUDA_ORDERED_UPDATE(name)                                                                       \
  FALX_CUDA_ORDERED(name, fetch_##name) FALX_CUDA_ORDERED(fetch_##name, fetch_##name)

inline namespace falx_cuda {

FALX_CUDA_ORDERED(store_n, store)
FALX_CUDA_ORDERED(exchange_n, exchange)
FALX_CUDA_ORDERED_UPDATE(add)
FALX_CUDA_ORDERED_UPDATE(sub)
FALX_CUDA_ORDERED_UPDATE(min)
FALX_CUDA_ORDERED_UPDATE(max)
FALX_CUDA_ORDERED_UPDATE(and)
FALX_CUDA_ORDERED_UPDATE(or)
FALX_CUDA_ORDERED_UPDATE(xor)

template <class T> auto __nv_atomic_load_n(const T *object, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  return falx::cu::atomic(const_cast<T *>(object))
      .load(falx::cu::order_numbered(order), falx::cu::scope_numbered(scope));
}

template <class T>
bool __nv_atomic_compare_exchange_n(T *object, T *expected, std::common_type_t<T> desired, bool /*weak*/,
                                    int success, int failure, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  return falx::cu::atomic(object).compare_exchange_strong(
      *expected, desired, falx::cu::order_numbered(success), falx::cu::order_numbered(failure),
      falx::cu::scope_numbered(scope));
}

inline void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  sycl::atomic_fence(falx::cu::order_numbered(order), falx::cu::scope_numbered(scope));
}

} // namespace falx_cuda

#undef FALX_CUDA_ORDERED_UPDATE
#undef FALX_CUDA_ORDERED
#undef FALX_CUDA_ATOMICS
#undef FALX_CUDA_INTEGER_ATOMICS
#undef FALX_CUDA_UPDATE
