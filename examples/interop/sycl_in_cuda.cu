// A CUDA program of which one kernel has moved to SYCL. It keeps its compiler, its stream and its memory.
//
// nvcc -c sycl_in_cuda.cu
// falx++ -O2 sycl_in_cuda.o sycl_in_cuda_ported.cpp -L/usr/local/cuda/lib64 -lcudart
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <vector>

void add_one(cudaStream_t stream, int *values, int count);

__global__ void triple(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x] *= 3; }

int main() {
  constexpr int n = 4096, block = 256;
  cudaStream_t stream = nullptr;
  if (cudaStreamCreate(&stream) != cudaSuccess) {
    std::puts("skipped: there is no NVIDIA GPU");
    return 77;
  }
  int *values = nullptr;
  std::vector<int> result(n);
  cudaMalloc(&values, n * sizeof(int));

  cudaMemsetAsync(values, 0, n * sizeof(int), stream);
  add_one(stream, values, n);
  triple<<<n / block, block, 0, stream>>>(values);
  add_one(stream, values, n);
  cudaMemcpyAsync(result.data(), values, n * sizeof(int), cudaMemcpyDeviceToHost, stream);

  const bool right =
      cudaStreamSynchronize(stream) == cudaSuccess && std::count(result.begin(), result.end(), 4) == n;
  cudaFree(values);
  cudaStreamDestroy(stream);
  std::puts(right ? "the CUDA and SYCL kernels took turns" : "wrong result");
  return right ? 0 : 1;
}
