// Fences, loads and stores with hints, and the small functions beside them.
#pragma once

#include <falx/cuda/common/base.hpp>

#include <sycl/ext/oneapi/experimental/cuda/builtins.hpp>

inline namespace falx_cuda {

inline void __threadfence_block() {
  sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::work_group);
}
inline void __threadfence() { sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::device); }
inline void __threadfence_system() {
  sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::system);
}

[[noreturn]] inline void __trap() { __builtin_trap(); }
inline void __nanosleep(unsigned /*at_most*/) {}

// SYCL 2020 has no clock in a kernel, and does not tell which memory a pointer leads to.
#ifdef SYCL_IMPLEMENTATION_FALX
inline long long clock64() { return static_cast<long long>(__builtin_readcyclecounter()); }

inline unsigned __isShared(const void *pointer) {
  return falx::primitive::points_into(falx::abi::address_space::local, pointer);
}
inline unsigned __isGlobal(const void *pointer) {
  return falx::primitive::points_into(falx::abi::address_space::global, pointer);
}

/// PTX knows shared memory by addresses of 32 bits. On other devices they are distances from its start.
CU_INLINE size_t __cvta_generic_to_shared(const void *pointer) {
  if (falx::on_cuda())
    return falx::primitive::local_address(pointer);
  const intptr_t distance = intptr_t(pointer) - intptr_t(falx::primitive::local_base());
  return distance == int32_t(distance) ? uint32_t(distance) : (__trap(), 0);
}
CU_INLINE void *__cvta_shared_to_generic(size_t address) {
  const void *start = falx::primitive::local_base();
  return reinterpret_cast<void *>(intptr_t(start) + int32_t(address - __cvta_generic_to_shared(start)));
}
#endif
inline size_t __cvta_generic_to_global(const void *pointer) { return size_t(pointer); }

/// The copy is done when the call returns. Its last `zeros` bytes are not read.
CU_INLINE void __pipeline_memcpy_async(void *to, const void *from, size_t bytes, size_t zeros = 0) {
  if (zeros == 0)
    __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), bytes);
  else
    for (size_t i = 0; i < bytes; ++i)
      static_cast<char *>(to)[i] = i + zeros < bytes ? static_cast<const char *>(from)[i] : char(0);
}
inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(size_t /*pending*/) {}

template <class T> T __ldg(const T *from) { return falx::cu::experimental::cuda::ldg(from); }
template <class T> T __ldca(const T *from) { return *from; }
template <class T> T __ldcs(const T *from) { return *from; }
template <class T> T __ldlu(const T *from) { return *from; }
/// Programs rely on these two to see what other blocks have stored.
template <class T> T __ldcv(const T *from) {
  sycl::atomic_fence(sycl::memory_order::acquire, sycl::memory_scope::device);
  return *from;
}
template <class T> T __ldcg(const T *from) { return __ldcv(from); }

template <class T> void __stwb(T *to, falx::cu::same<T> value) { *to = value; }
template <class T> void __stcg(T *to, falx::cu::same<T> value) { *to = value; }
template <class T> void __stcs(T *to, falx::cu::same<T> value) { *to = value; }
template <class T> void __stwt(T *to, falx::cu::same<T> value) { *to = value; }

} // namespace falx_cuda
