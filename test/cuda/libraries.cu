// The libraries that CUDA programs use, compiled as they are. migrate/layer.test migrates the same source.
// RUN: %nvcc --falx-targets=cpu %s -lcublas -o %t && env FALX_DEVICE=cpu %t
#include "../migrate/Inputs/expect.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cfloat>
#include <vector>

namespace cg = cooperative_groups;

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

// The size is no multiple of any stretch, and needs three levels of a scan.
void thrust_agrees_with_the_standard_library() {
  constexpr int n = 2501;
  std::vector<int> keys(n), places(n);
  for (int i = 0; i < n; ++i)
    keys[i] = i * 7919 % 101, places[i] = i;
  thrust::device_vector<int> on_device = keys, values = places, runs(n), sums(n, 7);
  thrust::sort_by_key(on_device.begin(), on_device.end(), values.begin());
  std::sort(places.begin(), places.end(),
            [&](int a, int b) { return std::pair(keys[a], a) < std::pair(keys[b], b); });
  EXPECT(values == places && sums.back() == 7);

  const auto ends =
      thrust::reduce_by_key(on_device.begin(), on_device.end(), values.begin(), runs.begin(), sums.begin());
  std::vector<int> wanted(101);
  for (int i = 0; i < n; ++i)
    wanted[keys[i]] += i;
  sums.erase(ends.second, sums.end());
  EXPECT(sums == wanted && runs[100] == 100);

  const auto both =
      thrust::make_zip_iterator(thrust::make_tuple(values.begin(), thrust::make_counting_iterator(0)));
  thrust::for_each(both, both + n, [] __device__(thrust::tuple<int &, int> each) {
    thrust::get<0>(each) = thrust::get<1>(each);
  });
  values.erase(thrust::remove_if(values.begin(), values.end(), is_odd()), values.end());
  values[3] += 9000;
  const thrust::host_vector<int> evens = values;
  EXPECT(evens.size() == 1251 && evens[1250] == 2500);
  EXPECT(thrust::max_element(values.begin(), values.end()) - values.begin() == 3);
  EXPECT(thrust::reduce(evens.begin(), evens.end()) == 1250 * 1251 + 9000);

  thrust::default_random_engine engine;
  engine.discard(9999);
  EXPECT(engine() == 399268537); // The C++ standard gives this value.
}

void cub_uses_its_scratch_space() {
  const thrust::device_vector<float> given = std::vector<float>{2, -0.5f, 7, -3};
  thrust::device_vector<float> sorted(4);
  const auto sort = [&](void *scratch, size_t &bytes) {
    return cub::DeviceRadixSort::SortKeysDescending(scratch, bytes, given.data().get(), sorted.data().get(),
                                                    4);
  };
  size_t bytes = 0, too_few = 1;
  EXPECT(sort(nullptr, bytes) == cudaSuccess);
  thrust::device_vector<char> scratch(bytes);
  EXPECT(sort(scratch.data().get(), too_few) == cudaErrorInvalidValue);
  EXPECT(sort(scratch.data().get(), bytes) == cudaSuccess);
  EXPECT(sorted == std::vector<float>{7, 2, -0.5f, -3});
}

void blas_multiplies() {
  const thrust::device_vector<float> a = std::vector<float>{1, 2, 3, 4};
  thrust::device_vector<float> c(4, 1);
  const float two = 2, one = 1, *from = a.data().get();
  float dot = 0;
  cublasHandle_t handle;
  EXPECT(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 2, 2, 2, &two, from, 2, from, 2, &one, c.data().get(), 2);
  cublasSdot(handle, 2, from, 2, from + 1, 2, &dot);
  EXPECT(c == std::vector<float>{11, 23, 23, 51} && dot == 14);
  cublasDestroy(handle);
}

// These numbers are what NVIDIA's cuRAND gives.
template <class State> __device__ void draw(unsigned first, float normal) {
  State state;
  curand_init(0x123456789abcdef, 1000003, 12345679, &state);
  State same = state;
  EXPECT(curand(&state) == first);
  curand_normal(&same);
  EXPECT(fabsf(curand_normal(&same) - normal) < 1e-5f);
}

__managed__ int tally = 40;

__global__ void numbers(float one, double tiny) {
  draw<curandState>(180818421, -0.269532f);
  draw<curandStatePhilox4_32_10_t>(905987411, 1.76314f);
  draw<curandStateMRG32k3a>(2513577731, -0.105032f);
  EXPECT(__fadd_ru(one, 1e-30f) > 1 && __fadd_rz(one, -1e-30f) < 1 && __fadd_rd(one, 1e-30f) == 1);
  EXPECT(__fdiv_rd(one, 3) < 1.0 / 3 && __fdiv_ru(one, 3) > 1.0 / 3 &&
         __fmul_rz(FLT_MAX, 2 * one) == FLT_MAX);
  EXPECT(__dmul_ru(tiny, tiny) > 0 && __dmul_rd(tiny, tiny) == 0 &&
         __dsqrt_rd(2 * one) < __dsqrt_ru(2 * one));
  __nv_atomic_add(&tally, 3, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  int seen = __nv_atomic_load_n(&tally, __NV_ATOMIC_ACQUIRE);
  EXPECT(__nv_atomic_compare_exchange_n(&tally, &seen, seen - 2, false, __NV_ATOMIC_ACQ_REL,
                                        __NV_ATOMIC_RELAXED));
}

__global__ void sums() {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  const int t = threadIdx.x;
  EXPECT(cg::reduce(tile, t, cg::plus<int>()) == 2016 + t / 64 * 4096 &&
         tile.shfl(t, 40) == t / 64 * 64 + 40);
  EXPECT(t >= 4 || __shfl_xor_sync(0xf, t, 1) == (t ^ 1));
}

__global__ void lock_step() {
  __shared__ int parts[64];
  volatile int *const seen = parts;
  const int t = threadIdx.x;
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(unsigned(__cvta_generic_to_shared(parts + t))),
      "l"(&tally));
  asm("cp.async.wait_all;");
  seen[t] += t / 32 * 32 + lane - tally;
  __syncthreads();
  if (t < 32)
    for (int step = 32; step > 0; step /= 2)
      seen[t] += seen[t + step];
  EXPECT(t != 0 || seen[0] == 2016);
}

void a_graph_runs_twice() {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  numbers<<<1, 1, 0, stream>>>(1, 1e-200);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  for (int n = 0; n < 2; ++n)
    EXPECT(cudaGraphLaunch(runnable, stream) == cudaSuccess);
}

int main() {
  thrust_agrees_with_the_standard_library();
  cub_uses_its_scratch_space();
  blas_multiplies();
  a_graph_runs_twice();
  void (*const kernels[])() = {sums, lock_step};
  kernels[0]<<<1, 128>>>();
  EXPECT(cudaLaunchKernel(kernels[1], 1, 64, nullptr) == cudaSuccess);
  cudaDeviceSynchronize();
  EXPECT(tally == 42);
  return verdict();
}
