// What a plain rewriting would change in silence. Falx needs no flags for it, and another compiler gets them.
// RUN: %migrate %s %t | FileCheck %s
// RUN: grep -F -e '-fno-strict-aliasing -fno-strict-float-cast-overflow' %t/out/CMakeLists.txt
#include "Inputs/expect.cuh"

#include <cstring>
#include <type_traits>

// CHECK: #if defined(CU_DEVICE_ARCH) && CU_DEVICE_ARCH >= 600
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 600
#define LANES 32
#else
#define LANES 1
#endif

#if !defined(__DRIVER_TYPES_H__) || defined(CURAND_H_)
#error A helper header would take another branch than under nvcc.
#endif

// CHECK: #if 0
// CHECK-NEXT: inline void unused_helper()
inline void unused_helper() { cudaIpcCloseMemHandle(nullptr); }

#define STAGE(name)                                                                                          \
  __shared__ union {                                                                                         \
    int whole[4];                                                                                            \
  } name

__device__ int stock = 100, sold;

__host__ __device__ int lanes() { return LANES; }

struct setting {
  int *reads;
  __host__ __device__ operator double() const { return ++*reads, 2.5; }
};

template <class T> __global__ void sell(T price, float huge) {
  STAGE(first);
  STAGE(second);
  extern __shared__ __align__(256) char pool[];
  static_assert(std::extent<decltype(first.whole)>::value == 4 &&
                !std::is_reference<decltype(second)>::value);
  EXPECT(reinterpret_cast<size_t>(pool) % 256 == 0 && &first.whole[0] != &second.whole[0]);
  EXPECT(lanes() == 32 && int(huge) == INT_MAX && price == T(2.5));
  EXPECT(--stock == 99 && ++sold == 1);
}

template <class T> void sell_as(setting price) { sell<T><<<1, 1, 16>>>(price, 1e20f); }

int main() {
  int reads = 0;
  sell_as<double>({&reads});
  verdict();
  cudaDeviceReset();
  sell_as<int>({&reads});
  EXPECT(reads == 2 && lanes() == 1);

  sell<<<1, dim3(1, 1, 128)>>>(0, 0);
  EXPECT(std::strcmp(cudaGetErrorName(cudaGetLastError()), "cudaErrorInvalidConfiguration") == 0);
  // CHECK: static_assert(cu::error_illegal_address == 700);
  static_assert(cudaErrorIllegalAddress == 700);
  return verdict();
}
