#pragma once

#include "../common/base.hpp"

// What __CUDA_ARCH__ told, in a function that both kernels and the host call. A compiler with a pass for each
// side must discard the other's branch; one with a single pass learns the side later.

#ifdef SYCL_IMPLEMENTATION_FALX
#define CU_STATIC
#else
#define CU_STATIC constexpr
#endif

namespace falx::cu {

CU_STATIC inline bool is_device() {
#if defined(SYCL_IMPLEMENTATION_FALX)
  return falx::is_device();
#elif defined(__SYCL_DEVICE_ONLY__)
  return true;
#else
  return false;
#endif
}

#ifdef CU_ARCH
CU_STATIC inline int architecture() { return is_device() ? CU_ARCH : 0; }
#endif

} // namespace falx::cu
