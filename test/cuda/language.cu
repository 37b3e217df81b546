// CUDA's meaning, in a source that is compiled as it is.
// RUN: %nvcc %s -o %t && env FALX_DEVICE=cpu %t
// RUN: %if cuda-toolkit %{ on-mock-gpu --once %t %}
#include "../migrate/Inputs/expect.cuh"

#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_bf16.h>
#include <curand_kernel.h>

namespace cg = cooperative_groups;

template <class T> T *unified(std::size_t count = 1) {
  T *memory = nullptr;
  cudaMallocHost(&memory, count * sizeof(T));
  memset(static_cast<void *>(memory), 0, count * sizeof(T));
  return memory;
}

struct counted {
  int *copies;
  counted(int *tally) : copies(tally) {}
  counted(const counted &other) : copies(other.copies) { ++*copies; }
  operator double() const { return 2.5; }
};

namespace {
struct private_type {};
__global__ void takes(private_type) {}
} // namespace

namespace family {
template <class T, class Tag = void> __global__ void store(double *out, T value, int index = 0) {
  out[index] = value;
}
} // namespace family

__global__ void keep(counted given, int *seen) { *seen = *given.copies; }

void launches() {
  double *out = unified<double>(4);
  int *copies = unified<int>(2);
  void (*const table[])(double *, int, int) = {family::store<int>};
  // clang-format off
  family::store<int, std::pair<int, int>><<<1, sizeof(char)>>>(out, counted(copies));
  family::store << < dim3(1), 1, 0, nullptr >> > (out, 1.5F, 1);
  // clang-format on
  table[0]<<<1, 1>>>(out, 7, 2);
  int value = 9, index = 3;
  void *arguments[] = {&out, &value, &index};
  EXPECT(cudaLaunchKernel(table[0], 1, 1, arguments) == cudaSuccess);
  keep<<<1, 32>>>(copies, copies + 1);
  cudaDeviceSynchronize();
  EXPECT(out[0] == 2 && out[1] == 1.5 && out[2] == 7 && out[3] == 9 && copies[1] == 0);

  table[0]<<<1, 2048>>>(out, 0, 2);
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration && cudaGetLastError() == cudaSuccess);
}

__host__ __device__ int architecture() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__;
#else
  return 0;
#endif
}

__global__ void compute(int *out, float huge, unsigned word) {
  out[0] = architecture();
  out[1] = int(huge);
  out[2] = int(unsigned(-huge));
  asm("bfe.u32 %0, %1, 4, 8;" : "=r"(out[3]) : "r"(word + threadIdx.x));
  out[4] = __bfloat162float(__double2bfloat16(1 + 0x1p-8 + 0x1p-40)) == 1 + 0x1p-7;
  out[5] = fabs(erf(erfinv(0.3 + threadIdx.x)) - 0.3) < 1e-15;
  unsigned lane = 1;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  out[3] += lane;
  curandStatePhilox4_32_10_t state;
  curand_init(0, 0, 0, &state);
  out[6] = int(curand(&state));
}

void arithmetic() {
  int *out = unified<int>(7);
  compute<<<1, 1>>>(out, 1e20F, 0x1234);
  cudaDeviceSynchronize();
  EXPECT(architecture() == 0 && out[0] == 900 && out[1] == INT_MAX && out[2] == 0 && out[3] == 0x23);
  volatile int largest = INT_MAX;
  const int copy = largest;
  EXPECT(copy + 1 < copy);
  EXPECT(out[4] && out[5] && out[6] == 0x6627e8d5); // The last is the first of Philox's published answers.
}

__device__ int stock = 100;
__constant__ int prices[2];

struct cell {
  __device__ cell() : value(-1) {}
  int value;
};

__global__ void trade(int *out) {
  __shared__ cell cells[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> meeting;
  extern __shared__ alignas(256) int more[];
  if (threadIdx.x == 0)
    init(&meeting, blockDim.x);
  __syncthreads();
  cells[threadIdx.x].value = more[threadIdx.x] = threadIdx.x;
  meeting.arrive_and_wait();

  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int sum = cells[63 - threadIdx.x].value + more[threadIdx.x] + reinterpret_cast<uintptr_t>(more) % 256;
  if (tile.meta_group_rank() % 2 == 1)
    sum = cg::reduce(tile, sum, cg::plus<int>());
  if (threadIdx.x % 32 < 2)
    sum += __shfl_xor_sync(3, threadIdx.x, 1);
  atomicSub(&stock, prices[1]);
  out[threadIdx.x] = sum;
}

__global__ void count_the_rest(int *out) {
  if (threadIdx.x >= 40)
    return;
  out[threadIdx.x] = __syncthreads_count(threadIdx.x % 2);
}

/// The first warp fetches, and the second adds.
__global__ void relay(int *values) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ int slots[2][32];
  auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, 32);
  int sum = 0;
  for (int step = 0; step < 5; ++step)
    if (threadIdx.x < 32) {
      pipe.producer_acquire();
      cuda::memcpy_async(&slots[step % 2][threadIdx.x], values + step, sizeof(int), pipe);
      pipe.producer_commit();
    } else {
      pipe.consumer_wait();
      sum = 10 * sum + slots[step % 2][63 - threadIdx.x];
      pipe.consumer_release();
    }
  if (threadIdx.x == 63)
    values[5] = sum;
}

void variables() {
  int *out = unified<int>(64), left = 0;
  const int price = 2;
  EXPECT(cudaMemcpyToSymbol(prices, &price, sizeof price, sizeof price) == cudaSuccess);
  EXPECT(cudaMemcpyToSymbol(prices, &price, sizeof price, sizeof prices) == cudaErrorInvalidValue);
  trade<<<1, 64, 64 * sizeof(int)>>>(out);
  cudaMemcpyFromSymbol(&left, stock, sizeof left);
  EXPECT(left == -28 && out[0] == 64 && out[2] == 63 && out[8] == 8 * 63);
  count_the_rest<<<1, 64>>>(out);
  cudaDeviceSynchronize();
  EXPECT(out[0] == 20);
  std::iota(out, out + 5, 1);
  relay<<<1, 64>>>(out);
  cudaDeviceSynchronize();
  EXPECT(out[5] == 12345);
  cudaDeviceReset();
  cudaMemcpyFromSymbol(&left, stock, sizeof left);
  EXPECT(left == 100);
}

__global__ void add(int *value, int amount) { *value = *value * 2 + amount; }

void graphs() {
  int *value = unified<int>();
  cudaStream_t first, second;
  cudaEvent_t forked, joined;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamCreate(&first), cudaStreamCreate(&second), cudaEventCreate(&forked), cudaEventCreate(&joined);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  add<<<1, 1, 0, first>>>(value, 1);
  cudaEventRecord(forked, first), cudaStreamWaitEvent(second, forked);
  add<<<1, 1, 0, second>>>(value, 3);
  cudaEventRecord(joined, second), cudaStreamWaitEvent(first, joined);
  EXPECT(cudaStreamEndCapture(first, &graph) == cudaSuccess && *value == 0);
  cudaGraphInstantiate(&runnable, graph), cudaGraphDestroy(graph);
  cudaGraphLaunch(runnable, first), cudaGraphLaunch(runnable, first);
  cudaStreamSynchronize(first);
  EXPECT(*value == 25);
}

__global__ void pass_on(int *values, cudaTextureObject_t ramp) {
  const cg::grid_group grid = cg::this_grid();
  values[grid.thread_rank()] = int(tex1D<float>(ramp, 1.0F)) + blockIdx.x;
  grid.sync();
  const int next = values[(grid.thread_rank() + 1) % grid.size()];
  grid.sync();
  values[grid.thread_rank()] = next;
}

void grids_and_textures() {
  const float texels[] = {10, 30};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  cudaTextureDesc reading = {};
  cudaTextureObject_t ramp = 0;
  reading.filterMode = cudaFilterModeLinear;
  cudaMallocArray(&resource.res.array.array, &format, 2);
  cudaMemcpyToArray(resource.res.array.array, 0, 0, texels, sizeof texels, cudaMemcpyHostToDevice);
  EXPECT(cudaCreateTextureObject(&ramp, &resource, &reading, nullptr) == cudaSuccess);

  int *values = unified<int>(2), grid = 0, block = 0;
  EXPECT(cudaOccupancyMaxPotentialBlockSize(&grid, &block, pass_on, 0, 1) == cudaSuccess && block == 1);
  void *arguments[] = {&values, &ramp};
  EXPECT(cudaLaunchCooperativeKernel(pass_on, min(grid, 2), 1, arguments) == cudaSuccess);
  EXPECT(cudaLaunchCooperativeKernel(pass_on, 1 << 20, 1, arguments) == cudaErrorCooperativeLaunchTooLarge);
  cudaDeviceSynchronize();
  EXPECT(values[0] == 20 + (grid > 1));
}

int main() {
  takes<<<1, 1>>>({});
  launches();
  arithmetic();
  variables();
  graphs();
  grids_and_textures();
  EXPECT(cudaGetLastError() == cudaErrorCooperativeLaunchTooLarge);
  return verdict();
}
