// Kernels, launches, indices and variables with a memory space.
// RUN: %migrate %s %t | FileCheck %s
// RUN: on-mock-gpu %t/program
#include "Inputs/expect.cuh"

#include <vector>

// CHECK: {{^}}const int primes[] = {2, 3, 5};
__constant__ int primes[] = {2, 3, 5};
// CHECK: {{^}}cu::device_global<float[2]> weights;
__constant__ float weights[2];
__device__ int counter = 40;
__shared__ int outer[4];
template <class T> __constant__ T factors[2];
template <class T> __device__ T offset;

// CHECK: {{^}}inline unsigned rank() { // Comments stay.
__device__ __forceinline__ unsigned rank() { // Comments stay.
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__global__ void __launch_bounds__(64) places(uint3 *out) {
  EXPECT(blockDim.x == 4 && blockDim.y == 3 && blockDim.z == 2 && gridDim.x == 5 && gridDim.z == 1);
  EXPECT(threadIdx.x - 5 > 0); // The indices are unsigned.
  out[(blockIdx.y * gridDim.x + blockIdx.x) * 24 + rank()] = make_uint3(threadIdx.x, threadIdx.z, blockIdx.y);
}

template <class T, int Size> __global__ void reverse(T *values) {
  // CHECK: auto &first = CU_SHARED(T[Size]); auto &second = CU_SHARED(T[Size]);
  __shared__ T first[Size], second[Size];
  extern __shared__ int rest[];
  const int i = threadIdx.x;
  first[i] = values[i];
  second[i] = 1;
  rest[i] = 10;
  outer[i % 4] = 100;
  __syncthreads();
  const auto mirrored = [=] { return first[Size - 1 - i]; };
  values[i] = mirrored() + second[Size - 1 - i] + rest[Size - 1 - i] + outer[0];
  EXPECT(__syncthreads_count(i < 3) == 3 && __syncthreads_or(i == 1) && !__syncthreads_and(i == 1));
}

template <class T> __global__ void templated() {
  offset<T> = 1;
  EXPECT(factors<T>[1] + offset<T> == 8);
#ifdef SYCL_LANGUAGE_VERSION
  EXPECT(false);
#endif
}

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return 1;
#else
  return 2;
#endif
}

#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 900
static_assert(__CUDACC_VER_MAJOR__ == CUDART_VERSION / 1000);
#else
#error The branch is that of an old nvcc.
#endif

__global__ void variables(int index, float4 given) {
  counter += primes[index];
  EXPECT(weights[1] == 0.5f && given.w == 4 && sizeof primes == 12 && side() == 1);
#if __CUDA_ARCH__ < 700
  EXPECT(false);
#endif
}

template <class... Arguments> void forward(Arguments... arguments) { variables<<<1, 1>>>(arguments...); }
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

int main() {
  static_assert(sizeof(float3) == 12 && alignof(float4) == 16);
  uint3 *out = nullptr;
  cudaMallocHost(&out, 10 * 24 * sizeof *out);
  // CHECK: cu::launch(dim3(5, 2), dim3(4, 3, 2), [=](sycl::nd_item<3>) { places(out); });
  places<<<dim3(5, 2), dim3(4, 3, 2)>>>(out);
  cudaDeviceSynchronize();
  for (unsigned i = 0; i < 10 * 24; ++i)
    EXPECT(out[i].x == i % 4 && out[i].y == i % 24 / 12 && out[i].z == i / 120);

  std::vector<long *> arrays(1);
  cudaMallocHost(arrays.data(), 8 * sizeof(long));
  for (int i = 0; i < 8; ++i)
    arrays[0][i] = i;
  // CHECK: [=, values = arrays.back()](sycl::nd_item<3>) { reverse<long, 8>(values); }
  [&] { reverse<long, 8><<<1, 8, 8 * sizeof(int)>>>(arrays.back()); }();
  cudaDeviceSynchronize();
  EXPECT(arrays[0][0] == 118 && arrays[0][7] == 111);

  const float half = 0.5f;
  cudaMemcpyToSymbol(weights, &half, sizeof half, sizeof(float));
  int index = 0, total = 0;
  variables<<<1, 1>>>(index++, make_float4(1, 2, 3, 4));
  forward(index++, float4{0, 0, 0, 4});
  LAUNCH(variables, index++, make_float4(0, 0, 0, 4));
  cudaMemcpyFromSymbol(&total, counter, sizeof total);
  EXPECT(index == 3 && total == 50 && side() == 2);

  const short factors_on_host[] = {6, 7};
  cudaMemcpyToSymbol(factors<short>, factors_on_host, sizeof factors_on_host);
  // CHECK: constexpr auto alias = templated<short>;
  auto alias = templated<short>;
  alias<<<1, 1>>>();
  return verdict();
}
