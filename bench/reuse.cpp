// Kernels, written the plain way, whose neighbouring work-items load the same data.
#include <sycl/sycl.hpp>

#include "device_array.hpp"
#include "reuse.hpp"

using namespace reuse;

static sycl::nd_range<2> tiles(size_t rows, size_t cols) { return {{rows, cols}, {tile, tile}}; }

static void products(sycl::queue &q, const product &p) {
  const int n = p.n;
  device_array<float> da(q, p.a), db(q, p.b), dc(q, p.a.size());
  const float *a = da.data(), *b = db.data();
  float *c = dc.data();

  bench::run("naive_product", [&] {
    q.parallel_for(tiles(n, n), [=] FALX_HD(sycl::nd_item<2> item) {
       const int row = item.get_global_id(0), col = item.get_global_id(1);
       if (row >= n || col >= n)
         return;
       float sum = 0;
       for (int k = 0; k < n; ++k)
         sum += a[row * n + k] * b[k * n + col];
       c[row * n + col] = sum;
     }).wait();
  });
  p.check_sums(dc.to_host());

  bench::run("min_plus_tiled", [&] {
    q.submit([&](sycl::handler &h) {
       sycl::local_accessor<float, 2> from({tile, tile}, h), to({tile, tile}, h);
       h.parallel_for(tiles(n, n), [=] FALX_HD(sycl::nd_item<2> item) {
         const int row = item.get_global_id(0), col = item.get_global_id(1);
         const int y = item.get_local_id(0), x = item.get_local_id(1);
         float best = 1e30f;
         for (int base = 0; base < n; base += tile) {
           from[y][x] = a[row * n + base + x];
           to[y][x] = b[(base + y) * n + col];
           sycl::group_barrier(item.get_group());
           for (int k = 0; k < tile; ++k)
             best = sycl::fmin(best, from[y][k] + to[k][x]);
           sycl::group_barrier(item.get_group());
         }
         c[row * n + col] = best;
       });
     }).wait();
  });
  p.check_paths(dc.to_host());
}

static void convolution(sycl::queue &q, const filtering &p) {
  constexpr int side = filtering::side;
  const int n = p.n, pitch = p.pitch;
  device_array<float> dimage(q, p.image), dfilter(q, p.filter), dout(q, size_t(n) * n);
  const float *image = dimage.data(), *filter = dfilter.data();
  float *out = dout.data();

  bench::run("convolution", [&] {
    q.parallel_for(tiles(n, n), [=] FALX_HD(sycl::nd_item<2> item) {
       const int row = item.get_global_id(0), col = item.get_global_id(1);
       if (row >= n || col >= n)
         return;
       float sum = 0;
       for (int y = 0; y < side; ++y)
         for (int x = 0; x < side; ++x)
           sum += filter[y * side + x] * image[(row + y) * pitch + col + x];
       out[row * n + col] = sum;
     }).wait();
  });
  p.check(dout.to_host());
}

static void distances(sycl::queue &q, const point_sets &points) {
  const int n = points.n, m = points.m;
  device_array<float> dp(q, points.p), dr(q, points.q), dout(q, size_t(n) * m);
  const float *p = dp.data(), *r = dr.data();
  float *out = dout.data();

  bench::run("distances", [&] {
    q.parallel_for(sycl::range<2>(n, m), [=] FALX_HD(sycl::id<2> at) {
       const int i = at[0], j = at[1];
       float sum = 0;
       for (int f = 0; f < features; ++f) {
         const float d = p[f * n + i] - r[f * m + j];
         sum += d * d;
       }
       out[i * m + j] = sum;
     }).wait();
  });
  points.check_distances(dout.to_host());
}

static void nearest(sycl::queue &q, const point_sets &points) {
  const int n = points.n, m = points.m;
  device_array<float> dp(q, points.p), dr(q, points.q);
  device_array<int> dout(q, n);
  const float *p = dp.data(), *r = dr.data();
  int *out = dout.data();

  bench::run("nearest", [&] {
    q.parallel_for(sycl::nd_range<1>(n, 256), [=] FALX_HD(sycl::nd_item<1> item) {
       const int i = item.get_global_id(0);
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
     }).wait();
  });
  points.check_nearest(dout.to_host());
}

int main(int argc, char **argv) {
  const sizes size(bench::is_large(argc, argv));
  sycl::queue q{sycl::property::queue::in_order()};
  products(q, product(size.matrix));
  convolution(q, filtering(size.image));
  distances(q, point_sets(size.pairs, size.pairs));
  nearest(q, point_sets(size.points, size.centres));
}
