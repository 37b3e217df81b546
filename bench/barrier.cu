// CUDA twin of barrier.cpp.
#include "device_array.cuh"
#include "problems.hpp"

using problem::bins;
using problem::group_size;
using problem::tile;

// Every size here fits 32-bit indices.
__global__ void matmul(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b,
                       int n) {
  __shared__ float ta[tile][tile], tb[tile][tile];
  const int y = threadIdx.y, x = threadIdx.x, row = blockIdx.y * tile + y, col = blockIdx.x * tile + x;
  float sum = 0;
  for (int base = 0; base < n; base += tile) {
    ta[y][x] = a[row * n + base + x];
    tb[y][x] = b[(base + y) * n + col];
    __syncthreads();
    for (int k = 0; k < tile; ++k)
      sum += ta[y][k] * tb[k][x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

__global__ void tree_reduce(int *__restrict__ sums, const int *__restrict__ in) {
  __shared__ int scratch[group_size];
  const int l = threadIdx.x;
  scratch[l] = in[blockIdx.x * group_size + l];
  for (int stride = group_size / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (l < stride)
      scratch[l] += scratch[l + stride];
  }
  if (l == 0)
    sums[blockIdx.x] = scratch[0];
}

__global__ void scan(int *__restrict__ out, const int *__restrict__ in) {
  __shared__ int scratch[group_size];
  const int l = threadIdx.x, i = blockIdx.x * group_size + l;
  scratch[l] = in[i];
  for (int offset = 1; offset < group_size; offset *= 2) {
    __syncthreads();
    const int before = l >= offset ? scratch[l - offset] : 0;
    __syncthreads();
    scratch[l] += before;
  }
  out[i] = scratch[l];
}

__global__ void transpose(float *__restrict__ out, const float *__restrict__ in, int n) {
  __shared__ float block[tile][tile + 1]; // the extra column avoids bank conflicts
  const int y = threadIdx.y, x = threadIdx.x, y0 = blockIdx.y * tile, x0 = blockIdx.x * tile;
  block[y][x] = in[(y0 + y) * n + x0 + x];
  __syncthreads();
  out[(x0 + y) * n + y0 + x] = block[x][y];
}

__global__ void histogram(unsigned *__restrict__ counts, const int *__restrict__ in, int n) {
  static_assert(bins == group_size, "one thread for each bin");
  __shared__ unsigned local[bins];
  const int l = threadIdx.x;
  local[l] = 0;
  __syncthreads();
  for (int i = blockIdx.x * group_size + l; i < n; i += gridDim.x * group_size)
    atomicAdd(&local[in[i]], 1u);
  __syncthreads();
  atomicAdd(&counts[l], local[l]);
}

__global__ void stencil2d(float *__restrict__ out, const float *__restrict__ in, int n) {
  __shared__ float t[tile + 2][tile + 2];
  const int row = blockIdx.y * tile + threadIdx.y, col = blockIdx.x * tile + threadIdx.x, i = row * n + col;
  const int y = threadIdx.y + 1, x = threadIdx.x + 1;
  t[y][x] = in[i];
  if (y == 1)
    t[0][x] = row > 0 ? in[i - n] : 0.0f;
  if (y == tile)
    t[tile + 1][x] = row + 1 < n ? in[i + n] : 0.0f;
  if (x == 1)
    t[y][0] = col > 0 ? in[i - 1] : 0.0f;
  if (x == tile)
    t[y][tile + 1] = col + 1 < n ? in[i + 1] : 0.0f;
  __syncthreads();
  out[i] = 0.5f * t[y][x] + 0.125f * (t[y - 1][x] + t[y + 1][x] + t[y][x - 1] + t[y][x + 1]);
}

__device__ int warp_sum(int value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(~0u, value, offset);
  return value;
}

__global__ void shuffle_reduce(int *__restrict__ sums, const int *__restrict__ in) {
  constexpr int warps = group_size / 32;
  __shared__ int partial[warps];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int sum = warp_sum(in[blockIdx.x * group_size + threadIdx.x]);
  if (lane == 0)
    partial[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    sum = warp_sum(lane < warps ? partial[lane] : 0);
    if (lane == 0)
      sums[blockIdx.x] = sum;
  }
}

static dim3 tiles(size_t n) { return dim3(n / tile, n / tile); }

int main(int argc, char **argv) {
  const bool large = bench::is_large(argc, argv);
  const problem::sequence sequence(large);
  const problem::image image(large);
  const device_array<int> numbers(sequence.in);
  const device_array<float> pixels(image.in);
  const dim3 square(tile, tile);
  {
    const problem::matmul p(large);
    device_array<float> a(p.a), b(p.b), c(p.n * p.n);
    bench::run("matmul", [&] {
      matmul<<<tiles(p.n), square>>>(c.data(), a.data(), b.data(), p.n);
      finish();
    });
    p.check(c.to_host());
  }
  {
    device_array<int> sums(sequence.groups);
    bench::run("tree_reduce", [&] {
      tree_reduce<<<sequence.groups, group_size>>>(sums.data(), numbers.data());
      finish();
    });
    sequence.check_group_sums("tree_reduce", sums.to_host());
  }
  {
    device_array<int> out(sequence.n);
    bench::run("scan", [&] {
      scan<<<sequence.groups, group_size>>>(out.data(), numbers.data());
      finish();
    });
    sequence.check_scan(out.to_host());
  }
  {
    device_array<float> out(image.in.size());
    bench::run("transpose", [&] {
      transpose<<<tiles(image.n), square>>>(out.data(), pixels.data(), image.n);
      finish();
    });
    image.check_transpose(out.to_host());
  }
  {
    device_array<unsigned> counts(bins);
    bench::run("histogram", [&] {
      check(cudaMemsetAsync(counts.data(), 0, bins * sizeof(unsigned)));
      histogram<<<sequence.histogram_groups, group_size>>>(counts.data(), numbers.data(), sequence.n);
      finish();
    });
    sequence.check_histogram(counts.to_host());
  }
  {
    device_array<float> out(image.in.size());
    bench::run("stencil2d", [&] {
      stencil2d<<<tiles(image.n), square>>>(out.data(), pixels.data(), image.n);
      finish();
    });
    image.check_stencil(out.to_host());
  }
  {
    device_array<int> sums(sequence.groups);
    bench::run("shuffle_reduce", [&] {
      shuffle_reduce<<<sequence.groups, group_size>>>(sums.data(), numbers.data());
      finish();
    });
    sequence.check_group_sums("shuffle_reduce", sums.to_host());
  }
}
