// Status codes, memory, streams, events and device queries.
// RUN: %migrate %s %t | FileCheck %s
// RUN: on-mock-gpu %t/program
#include "Inputs/expect.cuh"

#include <cstring>
#include <cuda_runtime.h>

#define OK(call) EXPECT((call) == cudaSuccess)

__device__ int table[4];

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount; }

void errors_are_still_detected() {
  void *memory = nullptr;
  // CHECK: cu::status status = CU_TRY(cu::malloc_device(&memory, size_t{1} << 60));
  cudaError_t status = cudaMalloc(&memory, size_t{1} << 60);
  EXPECT(status == cudaErrorMemoryAllocation && std::strlen(cudaGetErrorString(status)) > 0);
  EXPECT(cudaPeekAtLastError() == status && cudaGetLastError() == status &&
         cudaGetLastError() == cudaSuccess);
  add<<<1, 4096>>>(nullptr, 0);
  EXPECT(cudaGetLastError() != cudaSuccess);
  EXPECT(cudaSetDevice(1000) != cudaSuccess && cudaFree(&status) != cudaSuccess);
  cudaGetLastError();
}

void memory() {
  int rows[3][2] = {{1, 2}, {3, 4}, {5, 6}}, *pitched = nullptr, *address = nullptr;
  size_t pitch = 0;
  OK(cudaMallocPitch(&pitched, &pitch, sizeof rows[0], 3));
  OK(cudaMemcpy2D(pitched, pitch, rows, sizeof rows[0], sizeof rows[0], 3, cudaMemcpyHostToDevice));
  OK(cudaMemset2D(pitched, pitch, 0, sizeof(int), 2));
  add<<<1, 2>>>(pitched + 2 * pitch / sizeof(int), 10);
  OK(cudaMemcpy2D(rows, sizeof rows[0], pitched, pitch, sizeof rows[0], 3, cudaMemcpyDeviceToHost));
  EXPECT(rows[1][0] == 0 && rows[1][1] == 4 && rows[2][0] == 15);
  OK(cudaFree(pitched));

  cudaPitchedPtr volume;
  OK(cudaMalloc3D(&volume, make_cudaExtent(sizeof rows[0], 3, 2)));
  EXPECT(volume.pitch >= sizeof rows[0] && volume.ysize == 3);
  OK(cudaMemset(volume.ptr, 0, volume.pitch * 6));

  OK(cudaGetSymbolAddress(reinterpret_cast<void **>(&address), table));
  add<<<1, 4>>>(address, 7);
  // CHECK: cu::queue().memcpy(rows, address, 4 * sizeof(int)).wait();
  cudaMemcpy(rows, address, 4 * sizeof(int), cudaMemcpyDeviceToHost);
  EXPECT(rows[1][1] == 7);
}

void streams_and_events() {
  cudaStream_t first = nullptr, second = nullptr;
  cudaEvent_t start = nullptr, stop = nullptr;
  int *on_device = nullptr, *pinned = nullptr;
  OK(cudaStreamCreate(&first));
  OK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&stop));
  OK(cudaMalloc(&on_device, sizeof(int)));
  OK(cudaHostAlloc(&pinned, sizeof(int), cudaHostAllocDefault));

  cudaEventRecord(start);
  cudaMemsetAsync(on_device, 0, sizeof(int));
  for (int n = 0; n < 100; ++n)
    add<<<1, 1, 0, n % 2 ? first : nullptr>>>(on_device, 1); // The null stream and a blocking one take turns.
  cudaEventRecord(stop, first);
  cudaStreamWaitEvent(second, stop);
  cudaMemcpyAsync(pinned, on_device, sizeof(int), cudaMemcpyDeviceToHost, second);
  cudaLaunchHostFunc(second, [](void *value) { *static_cast<int *>(value) *= 2; }, pinned);
  OK(cudaStreamSynchronize(second));
  float milliseconds = -1;
  OK(cudaEventElapsedTime(&milliseconds, start, stop));
  EXPECT(*pinned == 200 && milliseconds > 0 && cudaEventQuery(stop) == cudaSuccess);
  auto *events = static_cast<cudaEvent_t *>(malloc(sizeof start));
  memset(events, 0, sizeof start);
  free(events);
  OK(cudaEventDestroy(start));
  OK(cudaStreamDestroy(first));
  OK(cudaFreeHost(pinned));
}

void devices() {
  int count = 0, units = 0;
  cudaDeviceProp properties;
  OK(cudaGetDeviceCount(&count));
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
  EXPECT(count > 0 && units > 0 && units == properties.multiProcessorCount);
  OK(cudaDeviceGetStreamPriorityRange(&count, &units));
  EXPECT(units <= count);
  OK(cudaOccupancyMaxPotentialBlockSize(&count, &units, add));
  EXPECT(count >= properties.multiProcessorCount && units > 0 && units <= properties.maxThreadsPerBlock);
  EXPECT(properties.warpSize == 32 && properties.name[0] != 0);
}

int main() {
  errors_are_still_detected();
  memory();
  streams_and_events();
  devices();
  return verdict();
}
