// CUDA twin of compute.cpp. Every size here fits 32-bit indices.
#include "device_array.cuh"
#include "problems.hpp"

using problem::acceleration;
using problem::body;

constexpr int block_size = 256;

__global__ void nbody(acceleration *__restrict__ out, const body *__restrict__ bodies, int n) {
  constexpr float softening = problem::nbody::softening;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const body self = bodies[i];
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; ++j) {
    const body other = bodies[j];
    const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
    const float s = other.mass * inverse * inverse * inverse;
    ax += dx * s, ay += dy * s, az += dz * s;
  }
  out[i] = {ax, ay, az};
}

__device__ float normal_cdf(float d) { return 0.5f + 0.5f * erff(d * 0.70710678f); }

__global__ void black_scholes(float *__restrict__ call, float *__restrict__ put,
                              const float *__restrict__ spot, const float *__restrict__ strike,
                              const float *__restrict__ years, int n) {
  constexpr float rate = problem::black_scholes::rate, volatility = problem::black_scholes::volatility;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const float s = spot[i], k = strike[i], t = years[i], spread = volatility * sqrtf(t);
  const float d1 = (logf(s / k) + rate * t) / spread + 0.5f * spread;
  const float discounted = k * expf(-rate * t);
  const float price = s * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
  call[i] = price;
  put[i] = price - s + discounted;
}

__global__ void mandelbrot(int *counts, int n, int limit, float step) {
  constexpr float left = problem::mandelbrot::left, top = problem::mandelbrot::top;
  const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || col >= n)
    return;
  const float cx = left + step * col, cy = top + step * row;
  float x = 0, y = 0;
  int count = 0;
  for (; count < limit && x * x + y * y <= 4; ++count) {
    const float next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  counts[row * n + col] = count;
}

// One thread for each row.
__global__ void spmv(double *__restrict__ y, const int *__restrict__ row_start,
                     const int *__restrict__ column, const double *__restrict__ value,
                     const double *__restrict__ x, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n)
    return;
  double sum = 0;
  for (int k = row_start[row]; k < row_start[row + 1]; ++k)
    sum += value[k] * x[column[k]];
  y[row] = sum;
}

__global__ void stencil3d(double *__restrict__ out, const double *__restrict__ in, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
            z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= n || y >= n || z >= n)
    return;
  const int edge = n + 2, plane = edge * edge, i = (z + 1) * plane + (y + 1) * edge + x + 1;
  out[i] = 0.4 * in[i] +
           0.1 * (in[i - 1] + in[i + 1] + in[i - edge] + in[i + edge] + in[i - plane] + in[i + plane]);
}

int main(int argc, char **argv) {
  const bool large = bench::is_large(argc, argv);
  {
    const problem::nbody p(large);
    device_array<body> bodies(p.bodies);
    device_array<acceleration> out(p.n);
    bench::run("nbody", [&] {
      nbody<<<blocks(p.n, block_size), block_size>>>(out.data(), bodies.data(), p.n);
      finish();
    });
    p.check(out.to_host());
  }
  {
    const problem::black_scholes p(large);
    device_array<float> spot(p.spot), strike(p.strike), years(p.years), call(p.n), put(p.n);
    bench::run("black_scholes", [&] {
      black_scholes<<<blocks(p.n, block_size), block_size>>>(call.data(), put.data(), spot.data(),
                                                             strike.data(), years.data(), p.n);
      finish();
    });
    p.check(call.to_host(), put.to_host());
  }
  {
    const problem::mandelbrot p(large);
    device_array<int> counts(p.n * p.n);
    const dim3 block(16, 16), grid(blocks(p.n, block.x), blocks(p.n, block.y));
    bench::run("mandelbrot", [&] {
      mandelbrot<<<grid, block>>>(counts.data(), p.n, p.limit, p.step);
      finish();
    });
    p.check(counts.to_host());
  }
  {
    const problem::spmv p(large);
    device_array<int> row_start(p.row_start), column(p.column);
    device_array<double> value(p.value), x(p.x), y(p.n);
    bench::run("spmv", [&] {
      spmv<<<blocks(p.n, block_size), block_size>>>(y.data(), row_start.data(), column.data(), value.data(),
                                                    x.data(), p.n);
      finish();
    });
    p.check(y.to_host());
  }
  {
    const problem::stencil3d p(large);
    device_array<double> in(p.in), out(p.in.size());
    const dim3 block(32, 4, 2), grid(blocks(p.n, block.x), blocks(p.n, block.y), blocks(p.n, block.z));
    bench::run("stencil3d", [&] {
      stencil3d<<<grid, block>>>(out.data(), in.data(), p.n);
      finish();
    });
    p.check(out.to_host());
  }
}
