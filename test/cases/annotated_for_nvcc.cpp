// Kernels of every kind, annotated for nvcc. The program passes in every flow and on every device.
#include <sycl/sycl.hpp>

// Under nvcc, the names of `sycl` must stay out of the global namespace, where CUDA has its own vectors.
namespace cases {

using namespace sycl;

int failures = 0;

template <class T, class Wanted> void expect(const char *what, const std::vector<T> &got, Wanted wanted) {
  for (int i = 0; i < int(got.size()); ++i)
    if (!(got[i] == wanted(i))) {
      std::printf("%s: element %d is %g, not %g\n", what, i, double(got[i]), double(wanted(i)));
      ++failures;
      return;
    }
}

/// Runs `launch(pointer)` over zeroed device memory, and returns what it leaves there.
template <class T, class Launch> std::vector<T> result_of(queue &q, std::size_t size, Launch launch) {
  std::vector<T> result(size);
  T *data = malloc_device<T>(size, q);
  q.copy(result.data(), data, size);
  launch(data);
  q.copy(data, result.data(), size).wait_and_throw();
  free(data, q);
  return result;
}

void ranges_and_buffers(queue &q) {
  std::vector<int> values(3 * 70000 * 2, 1);
  {
    buffer<int, 3> data(values.data(), range<3>(3, 70000, 2));
    const accessor placeholder(data);
    q.submit([&](handler &cgh) {
      cgh.require(placeholder);
      cgh.parallel_for(data.get_range(),
                       [=] FALX_HD(item<3> it) { placeholder[it] += int(it.get_linear_id()); });
    });
    q.submit([&](handler &cgh) {
      const accessor all(data, cgh);
      const std::array<int, 1000> large{-1};
      cgh.single_task([=] FALX_HD() { all[0][0][0] = large[0] + large[all[0][0][0]]; });
    });
  }
  expect<int>("range", values, [](int i) { return i == 0 ? -1 : i + 1; });
}

void math(queue &q) {
  const auto launch = [&](float *out) {
    q.parallel_for(range<1>(100), [=] FALX_HD(id<1> i) {
      const auto x = float(i);
      const sycl::float2 turn(sycl::sin(x), sycl::cos(x));
      const sycl::half narrow = sycl::half(x) * sycl::half(0.5F);
      out[i] =
          sycl::rint(sycl::length(turn) * sycl::exp(sycl::log(x + 1)) * sycl::rsqrt(0.25F) + 2 * narrow) +
          float(sycl::popcount(7U) + sycl::clz(1U) + sycl::ctz(short(0)) - sycl::ctz(1L << 16) +
                sycl::lgamma(1.0F) + sycl::pow(2.0, 3.0));
    });
  };
  expect<float>("math", result_of<float>(q, 100, launch), [](int i) { return float(3 * i + 44); });
}

/// That of a kernel which asks for none.
int sub_group_size(const queue &q) {
  const auto sizes = q.get_device().get_info<info::device::sub_group_sizes>();
  return int(*std::max_element(sizes.begin(), sizes.end()));
}

void groups_and_atomics(queue &q) {
  const auto launch = [&](int *out) {
    q.submit([&](handler &cgh) {
      const local_accessor<int> shared(75, cgh);
      cgh.parallel_for(nd_range<2>({15, 15}, {5, 15}), [=] FALX_HD(nd_item<2> it) {
        const group<2> g = it.get_group();
        const sub_group sg = it.get_sub_group();
        const int l = int(it.get_local_linear_id());
        shared[l] = exclusive_scan_over_group(g, 2, plus<>());
        group_barrier(g);
        const double lanes = reduce_over_group(sg, 1.0, plus<>());
        const int first = select_from_group(sg, l, 0), most = reduce_over_group(g, l, maximum<>());
        const atomic_ref<int, memory_order::acq_rel, memory_scope::device> sum(out[l]);
        sum += shared[74 - l] + int(lanes) + first + most + any_of_group(sg, l == 70);
      });
    });
  };
  expect<int>("groups", result_of<int>(q, 75, launch), [lanes = sub_group_size(q)](int l) {
    return 3 * (2 * (74 - l) + (l < 64 ? lanes : 12) + l / lanes * lanes + 74);
  });
}

void reductions(queue &q) {
  const auto launch = [&](double *out) {
    const auto sum = reduction(out, plus<>());
    const auto bins = reduction(span<double, 40>(out + 1, 40), plus<>());
    using sum_reducer = falx::reducer_of<decltype(sum)>;
    using bins_reducer = falx::reducer_of<decltype(bins)>;
    q.parallel_for(range<1>(4000000), sum, bins,
                   [] FALX_HD(id<1> i, sum_reducer & total, bins_reducer & counts) {
                     total += 0.5;
                     counts[i % 40] += 1;
                   });
    q.parallel_for(nd_range<1>(640000, 64), sum,
                   [] FALX_HD(nd_item<1> it, sum_reducer & total) { total += double(it.get_group(0)); });
    if (q.get_device().is_gpu())
      q.parallel_for(range<2>(300, 7), sum,
                     [] FALX_GPU(auto it, auto &total) { total += double(it[1]) - 3; });
  };
  expect<double>("reductions", result_of<double>(q, 41, launch),
                 [](int i) { return i == 0 ? 2e6 + 64 * 49995000.0 : 1e5; });
}

void scoped_and_hierarchical(queue &q) {
  const auto launch = [&](int *out) {
    q.parallel(range<1>(4), range<1>(64), [=] FALX_HD(s_group<1> g) {
      memory_environment(g, require_local_mem<int[64]>(), require_private_mem<int>(1),
                         [&](auto &shared, auto &one) {
                           distribute_items_and_wait(g, [&](s_item<1> it) {
                             shared[it.get_local_id(g, 0)] = int(it.get_global_id(0));
                           });
                           distribute_groups(g, [&](auto part) {
                             const int size = reduce_over_group(part, one, plus<>());
                             distribute_items(part, [&](s_item<1> it) {
                               out[it.get_global_id(0)] = shared[63 - it.get_local_id(g, 0)] + size;
                             });
                           });
                         });
    });
    q.submit([&](handler &cgh) {
      cgh.parallel_for_work_group(range<1>(8), range<1>(32), [=] FALX_HD(group<1> g) {
        g.parallel_for_work_item([&](h_item<1> it) { out[it.get_global_id(0)] *= 2; });
      });
    });
  };
  expect<int>("scoped", result_of<int>(q, 256, launch),
              [lanes = sub_group_size(q)](int i) { return 2 * ((i ^ 63) + lanes); });
}

} // namespace cases

int main() {
  using namespace cases;
  queue q{property::queue::in_order()};
  for (const auto test : {ranges_and_buffers, math, groups_and_atomics, reductions, scoped_and_hierarchical})
    test(q);
  return failures;
}
