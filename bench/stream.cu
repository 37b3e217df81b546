// CUDA twin of stream.cpp.
#include "device_array.cuh"
#include "problems.hpp"

constexpr int block_size = 256;

__device__ size_t global_id() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }

__global__ void copy(double *__restrict__ c, const double *__restrict__ a, size_t n) {
  if (const size_t i = global_id(); i < n)
    c[i] = a[i];
}

__global__ void mul(double *__restrict__ b, const double *__restrict__ c, double scalar, size_t n) {
  if (const size_t i = global_id(); i < n)
    b[i] = scalar * c[i];
}

__global__ void add(double *__restrict__ c, const double *__restrict__ a, const double *__restrict__ b,
                    size_t n) {
  if (const size_t i = global_id(); i < n)
    c[i] = a[i] + b[i];
}

template <class T>
__global__ void triad(T *__restrict__ a, const T *__restrict__ b, const T *__restrict__ c, T scalar,
                      size_t n) {
  if (const size_t i = global_id(); i < n)
    a[i] = b[i] + scalar * c[i];
}

__device__ double warp_sum(double value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(~0u, value, offset);
  return value;
}

// Grid-stride loop, warp shuffles, then one atomic for each block.
__global__ void dot(double *result, const double *__restrict__ a, const double *__restrict__ b, size_t n) {
  __shared__ double partial[block_size / 32];
  double sum = 0;
  for (size_t i = global_id(); i < n; i += size_t(gridDim.x) * blockDim.x)
    sum += a[i] * b[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) {
    sum = warp_sum(threadIdx.x < block_size / 32 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0)
      atomicAdd(result, sum);
  }
}

static void stream_double(bool large) {
  const problem::stream p(large);
  constexpr double scalar = problem::stream::scalar;
  const size_t n = p.n;
  const unsigned grid = blocks(n, block_size);
  device_array<double> da(p.a), db(n), dc(n), dsum(1);
  double *a = da.data(), *b = db.data(), *c = dc.data(), *sum = dsum.data();

  bench::run("copy", [&] {
    copy<<<grid, block_size>>>(c, a, n);
    finish();
  });
  p.check_copy(dc.to_host());

  bench::run("mul", [&] {
    mul<<<grid, block_size>>>(b, c, scalar, n);
    finish();
  });
  p.check_mul(db.to_host());

  bench::run("add", [&] {
    add<<<grid, block_size>>>(c, a, b, n);
    finish();
  });
  p.check_add(dc.to_host());

  bench::run("triad", [&] {
    triad<<<grid, block_size>>>(a, b, c, scalar, n);
    finish();
  });
  p.check_triad(da.to_host());

  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  bench::run("dot", [&] {
    check(cudaMemsetAsync(sum, 0, sizeof(double)));
    dot<<<8 * multiprocessors, block_size>>>(sum, a, b, n);
    finish();
  });
  p.check_dot(dsum.to_host()[0]);
}

static void triad_float(bool large) {
  const problem::triad_float p(large);
  device_array<float> a(p.n), b(p.b), c(p.c);

  bench::run("triad_float", [&] {
    triad<<<blocks(p.n, block_size), block_size>>>(a.data(), b.data(), c.data(), p.scalar, p.n);
    finish();
  });
  p.check(a.to_host());
}

int main(int argc, char **argv) {
  const bool large = bench::is_large(argc, argv);
  stream_double(large);
  triad_float(large);
}
