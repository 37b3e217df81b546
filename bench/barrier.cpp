// Kernels that cooperate through local memory, barriers and sub-groups.
#include <sycl/sycl.hpp>

#include "device_array.hpp"
#include "problems.hpp"

using problem::bins;
using problem::group_size;
using problem::tile;

static sycl::nd_range<2> tiles(size_t n) { return {sycl::range<2>(n, n), sycl::range<2>(tile, tile)}; }
static sycl::nd_range<1> groups(size_t count) {
  return {sycl::range<1>(count * group_size), sycl::range<1>(group_size)};
}

static void matmul(sycl::queue &q, const problem::matmul &p) {
  const size_t n = p.n;
  device_array<float> da(q, p.a), db(q, p.b), dc(q, n * n);
  const float *a = da.data(), *b = db.data();
  float *c = dc.data();

  bench::run("matmul", [&] {
    q.submit([&](sycl::handler &h) {
       sycl::local_accessor<float, 2> ta(sycl::range<2>(tile, tile), h), tb(sycl::range<2>(tile, tile), h);
       h.parallel_for(tiles(n), [=] FALX_HD(sycl::nd_item<2> it) {
         const size_t row = it.get_global_id(0), col = it.get_global_id(1);
         const size_t y = it.get_local_id(0), x = it.get_local_id(1);
         float sum = 0;
         for (size_t base = 0; base < n; base += tile) {
           ta[y][x] = a[row * n + base + x];
           tb[y][x] = b[(base + y) * n + col];
           sycl::group_barrier(it.get_group());
           for (int k = 0; k < tile; ++k)
             sum += ta[y][k] * tb[k][x];
           sycl::group_barrier(it.get_group());
         }
         c[row * n + col] = sum;
       });
     }).wait();
  });
  p.check(dc.to_host());
}

// One sum for each work-group, halving the active work-items at every step.
static void tree_reduce(sycl::queue &q, const problem::sequence &p, const int *in) {
  device_array<int> dsums(q, p.groups);
  int *sums = dsums.data();

  bench::run("tree_reduce", [&] {
    q.submit([&](sycl::handler &h) {
       sycl::local_accessor<int, 1> scratch(sycl::range<1>(group_size), h);
       h.parallel_for(groups(p.groups), [=] FALX_HD(sycl::nd_item<1> it) {
         const size_t l = it.get_local_id(0);
         scratch[l] = in[it.get_global_id(0)];
         for (size_t stride = group_size / 2; stride > 0; stride /= 2) {
           sycl::group_barrier(it.get_group());
           if (l < stride)
             scratch[l] += scratch[l + stride];
         }
         if (l == 0)
           sums[it.get_group(0)] = scratch[0];
       });
     }).wait();
  });
  p.check_group_sums("tree_reduce", dsums.to_host());
}

// Inclusive Hillis-Steele scan within each work-group.
static void scan(sycl::queue &q, const problem::sequence &p, const int *in) {
  device_array<int> dout(q, p.n);
  int *out = dout.data();

  bench::run("scan", [&] {
    q.submit([&](sycl::handler &h) {
       sycl::local_accessor<int, 1> scratch(sycl::range<1>(group_size), h);
       h.parallel_for(groups(p.groups), [=] FALX_HD(sycl::nd_item<1> it) {
         const size_t l = it.get_local_id(0), i = it.get_global_id(0);
         scratch[l] = in[i];
         for (size_t offset = 1; offset < group_size; offset *= 2) {
           sycl::group_barrier(it.get_group());
           const int before = l >= offset ? scratch[l - offset] : 0;
           sycl::group_barrier(it.get_group());
           scratch[l] += before;
         }
         out[i] = scratch[l];
       });
     }).wait();
  });
  p.check_scan(dout.to_host());
}

static void transpose(sycl::queue &q, const problem::image &p, const float *in) {
  const size_t n = p.n;
  device_array<float> dout(q, n * n);
  float *out = dout.data();

  bench::run("transpose", [&] {
    q.submit([&](sycl::handler &h) {
       // The extra column avoids bank conflicts.
       sycl::local_accessor<float, 2> block(sycl::range<2>(tile, tile + 1), h);
       h.parallel_for(tiles(n), [=] FALX_HD(sycl::nd_item<2> it) {
         const size_t y = it.get_local_id(0), x = it.get_local_id(1);
         const size_t y0 = it.get_group(0) * tile, x0 = it.get_group(1) * tile;
         block[y][x] = in[(y0 + y) * n + x0 + x];
         sycl::group_barrier(it.get_group());
         out[(x0 + y) * n + y0 + x] = block[x][y];
       });
     }).wait();
  });
  p.check_transpose(dout.to_host());
}

// Each work-group counts in local memory, then adds its counts to the global ones.
static void histogram(sycl::queue &q, const problem::sequence &p, const int *in) {
  using local_count = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                                       sycl::access::address_space::local_space>;
  using global_count = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                        sycl::access::address_space::global_space>;
  static_assert(bins == group_size, "one work-item for each bin");
  const size_t n = p.n;
  device_array<unsigned> dcounts(q, bins);
  unsigned *counts = dcounts.data();

  bench::run("histogram", [&] {
    q.memset(counts, 0, bins * sizeof(unsigned));
    q.submit([&](sycl::handler &h) {
       sycl::local_accessor<unsigned, 1> local(sycl::range<1>(bins), h);
       h.parallel_for(groups(p.histogram_groups), [=] FALX_HD(sycl::nd_item<1> it) {
         const size_t l = it.get_local_id(0);
         local[l] = 0;
         sycl::group_barrier(it.get_group());
         for (size_t i = it.get_global_id(0); i < n; i += it.get_global_range(0))
           local_count(local[in[i]]).fetch_add(1u);
         sycl::group_barrier(it.get_group());
         global_count(counts[l]).fetch_add(local[l]);
       });
     }).wait();
  });
  p.check_histogram(dcounts.to_host());
}

// Five-point stencil; the work-items on the edge of a tile also load its halo.
static void stencil2d(sycl::queue &q, const problem::image &p, const float *in) {
  const size_t n = p.n;
  device_array<float> dout(q, n * n);
  float *out = dout.data();

  bench::run("stencil2d", [&] {
    q.submit([&](sycl::handler &h) {
       sycl::local_accessor<float, 2> t(sycl::range<2>(tile + 2, tile + 2), h);
       h.parallel_for(tiles(n), [=] FALX_HD(sycl::nd_item<2> it) {
         const size_t row = it.get_global_id(0), col = it.get_global_id(1), i = row * n + col;
         const size_t y = it.get_local_id(0) + 1, x = it.get_local_id(1) + 1;
         t[y][x] = in[i];
         if (y == 1)
           t[0][x] = row > 0 ? in[i - n] : 0.0f;
         if (y == tile)
           t[tile + 1][x] = row + 1 < n ? in[i + n] : 0.0f;
         if (x == 1)
           t[y][0] = col > 0 ? in[i - 1] : 0.0f;
         if (x == tile)
           t[y][tile + 1] = col + 1 < n ? in[i + 1] : 0.0f;
         sycl::group_barrier(it.get_group());
         out[i] = 0.5f * t[y][x] + 0.125f * (t[y - 1][x] + t[y + 1][x] + t[y][x - 1] + t[y][x + 1]);
       });
     }).wait();
  });
  p.check_stencil(dout.to_host());
}

// The sum arrives in the first work-item. Works for any power-of-two sub-group size.
FALX_HD static int shuffle_sum(sycl::sub_group sg, int value) {
  for (unsigned offset = sg.get_local_linear_range() / 2; offset > 0; offset /= 2)
    value += sycl::shift_group_left(sg, value, offset);
  return value;
}

// One sum for each work-group: every sub-group reduces, then the first one combines.
static void shuffle_reduce(sycl::queue &q, const problem::sequence &p, const int *in) {
  device_array<int> dsums(q, p.groups);
  int *sums = dsums.data();

  bench::run("shuffle_reduce", [&] {
    q.submit([&](sycl::handler &h) {
       sycl::local_accessor<int, 1> partial(sycl::range<1>(group_size), h);
       h.parallel_for(groups(p.groups), [=] FALX_HD(sycl::nd_item<1> it) {
         const sycl::sub_group sg = it.get_sub_group();
         const unsigned lane = sg.get_local_linear_id(), index = sg.get_group_linear_id();
         int sum = shuffle_sum(sg, in[it.get_global_id(0)]);
         if (lane == 0)
           partial[index] = sum;
         sycl::group_barrier(it.get_group());
         if (index == 0) {
           sum = 0;
           for (unsigned k = lane; k < sg.get_group_linear_range(); k += sg.get_local_linear_range())
             sum += partial[k];
           sum = shuffle_sum(sg, sum);
           if (lane == 0)
             sums[it.get_group(0)] = sum;
         }
       });
     }).wait();
  });
  p.check_group_sums("shuffle_reduce", dsums.to_host());
}

int main(int argc, char **argv) {
  const bool large = bench::is_large(argc, argv);
  sycl::queue q{sycl::property::queue::in_order()};
  const problem::sequence sequence(large);
  const problem::image image(large);
  const device_array<int> numbers(q, sequence.in);
  const device_array<float> pixels(q, image.in);

  matmul(q, problem::matmul(large));
  tree_reduce(q, sequence, numbers.data());
  scan(q, sequence, numbers.data());
  transpose(q, image, pixels.data());
  histogram(q, sequence, numbers.data());
  stencil2d(q, image, pixels.data());
  shuffle_reduce(q, sequence, numbers.data());
}
