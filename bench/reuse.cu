// CUDA twin of reuse.cpp.
#include "device_array.cuh"
#include "reuse.hpp"

using namespace reuse;

__global__ void naive_product(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b,
                              int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || col >= n)
    return;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

__global__ void min_plus_tiled(float *__restrict__ c, const float *__restrict__ a,
                               const float *__restrict__ b, int n) {
  __shared__ float from[tile][tile], to[tile][tile];
  const int y = threadIdx.y, x = threadIdx.x, row = blockIdx.y * tile + y, col = blockIdx.x * tile + x;
  float best = 1e30f;
  for (int base = 0; base < n; base += tile) {
    from[y][x] = a[row * n + base + x];
    to[y][x] = b[(base + y) * n + col];
    __syncthreads();
    for (int k = 0; k < tile; ++k)
      best = fminf(best, from[y][k] + to[k][x]);
    __syncthreads();
  }
  c[row * n + col] = best;
}

__global__ void convolution(float *__restrict__ out, const float *__restrict__ image,
                            const float *__restrict__ filter, int n, int pitch) {
  constexpr int side = filtering::side;
  const int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || col >= n)
    return;
  float sum = 0;
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x)
      sum += filter[y * side + x] * image[(row + y) * pitch + col + x];
  out[row * n + col] = sum;
}

__global__ void distances(float *__restrict__ out, const float *__restrict__ p, const float *__restrict__ r,
                          int n, int m) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || j >= m)
    return;
  float sum = 0;
  for (int f = 0; f < features; ++f) {
    const float d = p[f * n + i] - r[f * m + j];
    sum += d * d;
  }
  out[i * m + j] = sum;
}

__global__ void nearest(int *__restrict__ out, const float *__restrict__ p, const float *__restrict__ r,
                        int n, int m) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float least = 1e30f;
  int best = 0;
  for (int j = 0; j < m; ++j) {
    float sum = 0;
    for (int f = 0; f < features; ++f) {
      const float d = p[f * n + i] - r[f * m + j];
      sum += d * d;
    }
    if (sum < least)
      least = sum, best = j;
  }
  out[i] = best;
}

int main(int argc, char **argv) {
  const sizes size(bench::is_large(argc, argv));
  const dim3 block(tile, tile);
  const auto grid = [](int n) { return dim3(blocks(n, tile), blocks(n, tile)); };
  {
    const product p(size.matrix);
    device_array<float> a(p.a), b(p.b), c(p.a.size());
    bench::run("naive_product", [&] {
      naive_product<<<grid(p.n), block>>>(c.data(), a.data(), b.data(), p.n);
      finish();
    });
    p.check_sums(c.to_host());
    bench::run("min_plus_tiled", [&] {
      min_plus_tiled<<<grid(p.n), block>>>(c.data(), a.data(), b.data(), p.n);
      finish();
    });
    p.check_paths(c.to_host());
  }
  {
    const filtering p(size.image);
    device_array<float> image(p.image), filter(p.filter), out(size_t(p.n) * p.n);
    bench::run("convolution", [&] {
      convolution<<<grid(p.n), block>>>(out.data(), image.data(), filter.data(), p.n, p.pitch);
      finish();
    });
    p.check(out.to_host());
  }
  {
    const point_sets points(size.pairs, size.pairs);
    device_array<float> p(points.p), r(points.q), out(size_t(points.n) * points.m);
    bench::run("distances", [&] {
      distances<<<dim3(blocks(points.m, 32), blocks(points.n, 8)), dim3(32, 8)>>>(
          out.data(), p.data(), r.data(), points.n, points.m);
      finish();
    });
    points.check_distances(out.to_host());
  }
  {
    const point_sets points(size.points, size.centres);
    device_array<float> p(points.p), r(points.q);
    device_array<int> out(points.n);
    bench::run("nearest", [&] {
      nearest<<<blocks(points.n, 256), 256>>>(out.data(), p.data(), r.data(), points.n, points.m);
      finish();
    });
    points.check_nearest(out.to_host());
  }
}
