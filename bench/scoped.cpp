// Two kernels of barrier.cpp in scoped parallelism, under the same names.
#include <sycl/sycl.hpp>

#include "device_array.hpp"
#include "problems.hpp"

using problem::group_size;
using problem::tile;

static void matmul(sycl::queue &q, const problem::matmul &p) {
  const size_t n = p.n;
  device_array<float> da(q, p.a), db(q, p.b), dc(q, n * n);
  const float *a = da.data(), *b = db.data();
  float *c = dc.data();

  const auto multiply = [=] FALX_HD(sycl::s_group<2> g) {
    sycl::memory_environment(
        g, sycl::require_local_mem<float[tile][tile]>(), sycl::require_local_mem<float[tile][tile]>(),
        sycl::require_private_mem<float>(0), [&](auto &ta, auto &tb, auto &sum) {
          for (size_t base = 0; base < n; base += tile) {
            sycl::distribute_items_and_wait(g, [&](sycl::s_item<2> it) {
              const size_t y = it.get_local_id(g, 0), x = it.get_local_id(g, 1);
              ta[y][x] = a[it.get_global_id(0) * n + base + x];
              tb[y][x] = b[(base + y) * n + it.get_global_id(1)];
            });
            sycl::distribute_items_and_wait(g, [&](sycl::s_item<2> it) {
              float total = sum(it);
              for (int k = 0; k < tile; ++k)
                total += ta[it.get_local_id(g, 0)][k] * tb[k][it.get_local_id(g, 1)];
              sum(it) = total;
            });
          }
          sycl::distribute_items(g, [&](sycl::s_item<2> it) { c[it.get_global_linear_id()] = sum(it); });
        });
  };
  bench::run("matmul", [&] {
    q.parallel(sycl::range<2>(n / tile, n / tile), sycl::range<2>(tile, tile), multiply).wait();
  });
  p.check(dc.to_host());
}

// One sum for each work-group. The first halves the active items at every step, and the second asks the
// group.
static void reduce(sycl::queue &q, const problem::sequence &p) {
  device_array<int> din(q, p.in), dsums(q, p.groups);
  const int *in = din.data();
  int *sums = dsums.data();

  const auto tree = [=] FALX_HD(sycl::s_group<1> g) {
    sycl::local_memory_environment<int[group_size]>(g, [&](auto &scratch) {
      sycl::distribute_items_and_wait(
          g, [&](sycl::s_item<1> it) { scratch[it.get_local_id(g, 0)] = in[it.get_global_id(0)]; });
      for (size_t stride = group_size / 2; stride > 0; stride /= 2)
        sycl::distribute_items_and_wait(g, [&](sycl::s_item<1> it) {
          if (const size_t l = it.get_local_id(g, 0); l < stride)
            scratch[l] += scratch[l + stride];
        });
      sycl::single_item(g, [&] { sums[g[0]] = scratch[0]; });
    });
  };
  bench::run("tree_reduce",
             [&] { q.parallel(sycl::range<1>(p.groups), sycl::range<1>(group_size), tree).wait(); });
  p.check_group_sums("tree_reduce", dsums.to_host());

  const auto collective = [=] FALX_HD(sycl::s_group<1> g) {
    sycl::private_memory_environment<int>(g, [&](auto &value) {
      sycl::distribute_items(g, [&](sycl::s_item<1> it) { value(it) = in[it.get_global_id(0)]; });
      const int sum = sycl::reduce_over_group(g, value, sycl::plus<>());
      sycl::single_item(g, [&] { sums[g[0]] = sum; });
    });
  };
  q.fill(sums, 0, p.groups);
  bench::run("shuffle_reduce",
             [&] { q.parallel(sycl::range<1>(p.groups), sycl::range<1>(group_size), collective).wait(); });
  p.check_group_sums("shuffle_reduce", dsums.to_host());
}

int main(int argc, char **argv) {
  const bool large = bench::is_large(argc, argv);
  sycl::queue q{sycl::property::queue::in_order()};
  matmul(q, problem::matmul(large));
  reduce(q, problem::sequence(large));
}
