// Memory bandwidth: plain range kernels and a reduction.
#include <sycl/sycl.hpp>

#include "device_array.hpp"
#include "problems.hpp"

static void stream_double(sycl::queue &q, bool large) {
  const problem::stream p(large);
  constexpr double scalar = problem::stream::scalar;
  const sycl::range<1> all(p.n);
  device_array<double> da(q, p.a), db(q, p.n), dc(q, p.n), dsum(q, 1);
  double *a = da.data(), *b = db.data(), *c = dc.data(), *sum = dsum.data();

  bench::run("copy", [&] { q.parallel_for(all, [=] FALX_HD(sycl::id<1> i) { c[i] = a[i]; }).wait(); });
  p.check_copy(dc.to_host());

  bench::run("mul",
             [&] { q.parallel_for(all, [=] FALX_HD(sycl::id<1> i) { b[i] = scalar * c[i]; }).wait(); });
  p.check_mul(db.to_host());

  bench::run("add", [&] { q.parallel_for(all, [=] FALX_HD(sycl::id<1> i) { c[i] = a[i] + b[i]; }).wait(); });
  p.check_add(dc.to_host());

  bench::run("triad", [&] {
    q.parallel_for(all, [=] FALX_HD(sycl::id<1> i) { a[i] = b[i] + scalar * c[i]; }).wait();
  });
  p.check_triad(da.to_host());

  bench::run("dot", [&] {
    q.submit([&](sycl::handler &h) {
       auto total =
           sycl::reduction(sum, sycl::plus<double>(), sycl::property::reduction::initialize_to_identity());
       h.parallel_for(all, total, [=] FALX_GPU(sycl::id<1> i, auto &partial) { partial += a[i] * b[i]; });
     }).wait();
  });
  p.check_dot(dsum.to_host()[0]);
}

static void triad_float(sycl::queue &q, bool large) {
  const problem::triad_float p(large);
  constexpr float scalar = problem::triad_float::scalar;
  device_array<float> da(q, p.n), db(q, p.b), dc(q, p.c);
  float *a = da.data();
  const float *b = db.data(), *c = dc.data();

  bench::run("triad_float", [&] {
    q.parallel_for(sycl::range<1>(p.n), [=] FALX_HD(sycl::id<1> i) { a[i] = b[i] + scalar * c[i]; }).wait();
  });
  p.check(da.to_host());
}

int main(int argc, char **argv) {
  const bool large = bench::is_large(argc, argv);
  sycl::queue q{sycl::property::queue::in_order()};
  stream_double(q, large);
  triad_float(q, large);
}
