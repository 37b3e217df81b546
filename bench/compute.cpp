// Range kernels with inner loops, math functions, divergence and indirect access.
#include <sycl/sycl.hpp>

#include "device_array.hpp"
#include "problems.hpp"

using problem::acceleration;
using problem::body;

static void nbody(sycl::queue &q, const problem::nbody &p) {
  constexpr float softening = problem::nbody::softening;
  const size_t n = p.n;
  device_array<body> dbodies(q, p.bodies);
  device_array<acceleration> dout(q, n);
  const body *bodies = dbodies.data();
  acceleration *out = dout.data();

  bench::run("nbody", [&] {
    q.parallel_for(sycl::range<1>(n), [=] FALX_HD(sycl::id<1> i) {
       const body self = bodies[i];
       float ax = 0, ay = 0, az = 0;
       for (size_t j = 0; j < n; ++j) {
         const body other = bodies[j];
         const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
         const float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + softening);
         const float s = other.mass * inverse * inverse * inverse;
         ax += dx * s, ay += dy * s, az += dz * s;
       }
       out[i] = {ax, ay, az};
     }).wait();
  });
  p.check(dout.to_host());
}

FALX_HD static float normal_cdf(float d) { return 0.5f + 0.5f * sycl::erf(d * 0.70710678f); }

static void black_scholes(sycl::queue &q, const problem::black_scholes &p) {
  constexpr float rate = problem::black_scholes::rate, volatility = problem::black_scholes::volatility;
  device_array<float> dspot(q, p.spot), dstrike(q, p.strike), dyears(q, p.years), dcall(q, p.n), dput(q, p.n);
  const float *spot = dspot.data(), *strike = dstrike.data(), *years = dyears.data();
  float *call = dcall.data(), *put = dput.data();

  bench::run("black_scholes", [&] {
    q.parallel_for(sycl::range<1>(p.n), [=] FALX_HD(sycl::id<1> i) {
       const float s = spot[i], k = strike[i], t = years[i], spread = volatility * sycl::sqrt(t);
       const float d1 = (sycl::log(s / k) + rate * t) / spread + 0.5f * spread;
       const float discounted = k * sycl::exp(-rate * t);
       const float price = s * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
       call[i] = price;
       put[i] = price - s + discounted;
     }).wait();
  });
  p.check(dcall.to_host(), dput.to_host());
}

static void mandelbrot(sycl::queue &q, const problem::mandelbrot &p) {
  constexpr float left = problem::mandelbrot::left, top = problem::mandelbrot::top;
  const size_t n = p.n;
  const int limit = p.limit;
  const float step = p.step;
  device_array<int> dcounts(q, n * n);
  int *counts = dcounts.data();

  bench::run("mandelbrot", [&] {
    q.parallel_for(sycl::range<2>(n, n), [=] FALX_HD(sycl::id<2> at) {
       const float cx = left + step * int(at[1]), cy = top + step * int(at[0]);
       float x = 0, y = 0;
       int count = 0;
       for (; count < limit && x * x + y * y <= 4; ++count) {
         const float next = x * x - y * y + cx;
         y = 2 * x * y + cy;
         x = next;
       }
       counts[at[0] * n + at[1]] = count;
     }).wait();
  });
  p.check(dcounts.to_host());
}

// CSR matrix times vector, one work-item for each row.
static void spmv(sycl::queue &q, const problem::spmv &p) {
  device_array<int> drow_start(q, p.row_start), dcolumn(q, p.column);
  device_array<double> dvalue(q, p.value), dx(q, p.x), dy(q, p.n);
  const int *row_start = drow_start.data(), *column = dcolumn.data();
  const double *value = dvalue.data(), *x = dx.data();
  double *y = dy.data();

  bench::run("spmv", [&] {
    q.parallel_for(sycl::range<1>(p.n), [=] FALX_HD(sycl::id<1> at) {
       const size_t row = at[0];
       double sum = 0;
       for (int k = row_start[row]; k < row_start[row + 1]; ++k)
         sum += value[k] * x[column[k]];
       y[row] = sum;
     }).wait();
  });
  p.check(dy.to_host());
}

static void stencil3d(sycl::queue &q, const problem::stencil3d &p) {
  const size_t edge = p.edge, plane = edge * edge;
  device_array<double> din(q, p.in), dout(q, p.in.size());
  const double *in = din.data();
  double *out = dout.data();

  bench::run("stencil3d", [&] {
    q.parallel_for(sycl::range<3>(p.n, p.n, p.n), [=] FALX_HD(sycl::id<3> at) {
       const size_t i = (at[0] + 1) * plane + (at[1] + 1) * edge + at[2] + 1;
       out[i] = 0.4 * in[i] +
                0.1 * (in[i - 1] + in[i + 1] + in[i - edge] + in[i + edge] + in[i - plane] + in[i + plane]);
     }).wait();
  });
  p.check(dout.to_host());
}

int main(int argc, char **argv) {
  const bool large = bench::is_large(argc, argv);
  sycl::queue q{sycl::property::queue::in_order()};
  nbody(q, problem::nbody(large));
  black_scholes(q, problem::black_scholes(large));
  mandelbrot(q, problem::mandelbrot(large));
  spmv(q, problem::spmv(large));
  stencil3d(q, problem::stencil3d(large));
}
