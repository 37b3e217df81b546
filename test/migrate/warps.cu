// Atomics, shuffles and votes. The checker finds no fault in what they become.
// RUN: %migrate %s %t | FileCheck %s
// RUN: on-mock-gpu %t/program
// RUN: falx++ -O1 --falx-check %t/out/warps.cpp -o %t/checked && %t/checked
#include "Inputs/expect.cuh"

constexpr unsigned every_lane = 0xffffffff;

template <class T> __device__ T exchange(T value, int bits, unsigned mask = every_lane) {
  return __shfl_xor_sync(mask, value, bits);
}

__global__ void lanes() {
  unsigned unchanged = ~0U;
  EXPECT(exchange(threadIdx.x, 1) + exchange(threadIdx.x, 2, unchanged) ==
         (threadIdx.x ^ 1) + (threadIdx.x ^ 2));
  const int lane = threadIdx.x % warpSize;
  const int broadcast = __shfl_sync(every_lane, lane, 3), in_eights = __shfl_sync(every_lane, lane, 9, 8);
  const int down = __shfl_down_sync(every_lane, lane, 2, 16), up = __shfl_up_sync(every_lane, lane, 1);
  const double crossed = __shfl_xor_sync(every_lane, 0.5 * lane, 4);
  EXPECT(broadcast == 3 && in_eights == lane / 8 * 8 + 1 && crossed == 0.5 * (lane ^ 4));
  EXPECT(down == (lane % 16 < 14 ? lane + 2 : lane) && up == max(lane - 1, 0));
  __syncwarp();
  EXPECT(__ballot_sync(every_lane, lane % 2) == 0xaaaaaaaa);
  EXPECT(__any_sync(every_lane, lane == 31) == 1);
  EXPECT(__all_sync(every_lane, lane) == 0);
  EXPECT(__match_any_sync(every_lane, lane / 4) == 0xfU << lane / 4 * 4);
  EXPECT(__reduce_add_sync(every_lane, lane) == 496);
}

struct totals {
  float sum;
  int least, swapped;
  unsigned wrapped, bits;
  unsigned long long count;
};

// Few hosts can share an atomic of the system's scope with a GPU, so this one is not in their memory.
__device__ unsigned arrivals;

__global__ void count(totals *result) {
  __shared__ unsigned bits;
  if (threadIdx.x == 0)
    bits = 0;
  __syncthreads();
  // CHECK: cu::atomic(&result->sum).fetch_add(1);
  atomicAdd(&result->sum, 1);
  atomicAdd(&result->count, 2);
  atomicMin(&result->least, 5 - int(threadIdx.x));
  atomicInc(&result->wrapped, 9);
  atomicOr_block(&bits, 1U << threadIdx.x % 8);
  if (atomicCAS(&result->swapped, 0, 7) == 0)
    atomicAdd(&result->count, 1);
  __syncthreads();
  atomicExch(&result->bits, __nv_atomic_load_n(&bits, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK));
  __nv_atomic_add(&arrivals, 1, __NV_ATOMIC_ACQ_REL);
}

int main() {
  // CHECK: {{\[\[}}sycl::reqd_sub_group_size(32)]] { lanes(); }
  lanes<<<2, 64>>>();
  totals *result = nullptr;
  cudaMallocHost(&result, sizeof *result);
  *result = {};
  count<<<2, 64>>>(result);
  cudaDeviceSynchronize();
  EXPECT(result->sum == 128 && result->count == 257 && result->least == -58);
  EXPECT(result->wrapped == 8 && result->swapped == 7 && result->bits == 0xff);
  cudaMemcpyFromSymbol(&result->bits, arrivals, sizeof(unsigned));
  EXPECT(result->bits == 128);
  cudaFreeHost(result);
  return verdict();
}
