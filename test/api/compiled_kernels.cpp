// What the plugin must keep right while it specialises a kernel. Each launch is large enough for every
// variant; on a GPU, FALX_CUDA_VARIANT picks one.
#include "host_array.hpp"

#include <gtest/gtest.h>

#include <complex>
#include <numeric>
#include <optional>

namespace {

/// Device memory, filled with `0, 1, 2, ...`.
class counting_array {
public:
  counting_array(sycl::queue &q, std::size_t size)
      : queue_(q), size_(size), data_(sycl::malloc_device<int>(size, q)) {
    q.copy(tabulate(size, [](int i) { return i; }).data(), data_, size).wait();
  }
  counting_array(const counting_array &) = delete;
  counting_array &operator=(const counting_array &) = delete;
  ~counting_array() { sycl::free(data_, queue_); }

  int *data() const { return data_; }
  std::vector<int> values() {
    std::vector<int> result(size_);
    queue_.copy(data_, result.data(), size_).wait_and_throw();
    return result;
  }

private:
  sycl::queue &queue_;
  std::size_t size_;
  int *data_;
};

class compiled_kernels : public testing::Test {
protected:
  sycl::queue q{sycl::property::queue::in_order()};
};

TEST_F(compiled_kernels, a_range_of_any_length_reaches_each_item_once) {
  for (const int n : {1, 255, 1025, 4099, 300007}) {
    counting_array array(q, n + 1);
    q.parallel_for(sycl::range<1>(n),
                   [p = array.data()](std::size_t i) { p[i] = p[i] % 3 == 0 ? -p[i] : p[i] + 7; });
    EXPECT_EQ(array.values(), tabulate(n + 1, [&](int i) { return i == n       ? i
                                                                  : i % 3 == 0 ? -i
                                                                               : i + 7; }))
        << n;
  }
}

TEST_F(compiled_kernels, overlapping_and_misaligned_pointers_give_the_serial_result) {
  constexpr int n = 5003;
  const auto step = [](int *to, const int *from, std::size_t i) {
    to[4 * i] = from[4 * i] + from[4 * i + 1];
    to[4 * i + 1] = from[4 * i] + from[4 * i + 2];
  };
  for (const bool overlap : {false, true})
    for (const int skew : {0, 1}) {
      counting_array a(q, 4 * n + 1), b(q, 4 * n + 1);
      int *to = a.data() + skew;
      const int *from = (overlap ? a : b).data() + skew;
      std::vector<int> want = a.values(), other = want;
      for (int i = 0; i < n; ++i)
        step(want.data() + skew, (overlap ? want : other).data() + skew, i);
      q.parallel_for(sycl::range<1>(n), [=](std::size_t i) { step(to, from, i); });
      EXPECT_EQ(a.values(), want) << overlap << skew;
    }
}

/// Reverses a tile through `__restrict` pointers, with a branch that differs between work-groups.
void reverse_tile(sycl::nd_item<1> item, int *__restrict data, int *__restrict tile, int *__restrict bias) {
  const std::size_t me = item.get_local_id(0), i = item.get_global_id(0);
  if (me == 0)
    *bias = item.get_group(0) % 3 == 0 ? data[i] : 1;
  tile[me] = data[i];
  sycl::group_barrier(item.get_group());
  data[i] = tile[item.get_local_range(0) - 1 - me] + *bias;
}

TEST_F(compiled_kernels, work_groups_keep_their_own_local_memory) {
  for (const int groups : {1, 7, 8, 43})
    for (const int size : {5, 64}) {
      counting_array array(q, groups * size);
      q.submit([&](sycl::handler &cgh) {
        const sycl::local_accessor<int> tile(size, cgh), bias(1, cgh);
        cgh.parallel_for(
            sycl::nd_range<1>(groups * size, size),
            [=, p = array.data()](sycl::nd_item<1> item) { reverse_tile(item, p, &tile[0], &bias[0]); });
      });
      EXPECT_EQ(array.values(), tabulate(groups * size, [&](int i) {
                  const int first = i / size * size;
                  return first + size - 1 - i % size + (i / size % 3 == 0 ? first : 1);
                }));
    }
}

template <class T> void check_division(sycl::queue &q) {
  using limits = std::numeric_limits<T>;
  const std::vector<T> samples = {1,
                                  2,
                                  3,
                                  7,
                                  641,
                                  65537,
                                  T(-2),
                                  T(-7),
                                  limits::max(),
                                  limits::max() - 1,
                                  limits::max() / 2 + 1,
                                  limits::max() / 2 + 2,
                                  T(limits::min() + 2),
                                  limits::max() / 3};
  const std::size_t n = samples.size();
  host_array<T> results(q, 3 * n);
  T *out = results.data(), *in = out + 2 * n;
  std::copy(samples.begin(), samples.end(), in);
  in[0] = limits::min();
  for (const T divisor : samples) {
    q.parallel_for(sycl::range<1>(n), [=](std::size_t i) {
       out[2 * i] = in[i] / divisor;
       out[2 * i + 1] = in[i] % (divisor / 2 + 5);
     }).wait();
    for (std::size_t i = 0; i < n; ++i) {
      EXPECT_EQ(out[2 * i], in[i] / divisor) << in[i] << " / " << divisor;
      EXPECT_EQ(out[2 * i + 1], in[i] % (divisor / 2 + 5)) << in[i] << " % " << divisor;
    }
  }
}

TEST_F(compiled_kernels, division_by_a_captured_value_is_exact) {
  check_division<std::int32_t>(q);
  check_division<std::uint32_t>(q);
  check_division<std::int64_t>(q);
  check_division<std::uint64_t>(q);
}

TEST_F(compiled_kernels, a_closure_may_be_larger_than_a_kernel_parameter) {
  std::array<int, 2000> table = {};
  std::iota(table.rbegin(), table.rend(), 0);
  counting_array array(q, table.size());
  q.parallel_for(sycl::range<1>(table.size()),
                 [=, p = array.data()](std::size_t i) { p[i] = table.at(p[i]); });
  EXPECT_EQ(array.values(), std::vector<int>(table.begin(), table.end()));
}

TEST_F(compiled_kernels, items_of_a_hierarchical_kernel_share_the_variables_of_their_group) {
  constexpr int groups = 9, size = 70;
  counting_array array(q, groups * size + 1);
  q.submit([&](sycl::handler &cgh) {
    cgh.parallel_for_work_group(
        sycl::range<1>(groups), sycl::range<1>(size), [=, p = array.data()](sycl::group<1> group) {
          int chosen = 0;
          sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> counter(
              p[groups * size]);
          const bool counted = counter.fetch_add(1) >= groups * size;
          for (int round = 0; round < 2; ++round) {
            group.parallel_for_work_item([&](sycl::h_item<1> item) {
              if (item.get_local_id(0) == size - 1)
                chosen += p[item.get_global_id(0)];
            });
            chosen += counted ? 1 : 0;
          }
          group.parallel_for_work_item([&](sycl::h_item<1> item) { p[item.get_global_id(0)] = chosen; });
        });
  });
  EXPECT_EQ(array.values(), tabulate(groups * size + 1, [](int i) {
              return i == groups * size ? i + groups : 2 * (i / size * size + size);
            }));
}

TEST_F(compiled_kernels, a_hierarchical_kernel_may_wait_for_a_group_copy) {
  constexpr int size = 33;
  counting_array array(q, size);
  q.submit([&](sycl::handler &cgh) {
    const sycl::local_accessor<int> tile(size, cgh);
    cgh.parallel_for_work_group(
        sycl::range<1>(1), sycl::range<1>(size), [=, p = array.data()](sycl::group<1> group) {
          using sycl::access::decorated;
          const auto source =
              sycl::address_space_cast<sycl::access::address_space::global_space, decorated::yes>(p);
          group.wait_for(group.async_work_group_copy(tile.get_multi_ptr<decorated::yes>(), source, size));
          group.parallel_for_work_item(
              [&](sycl::h_item<1> item) { p[item.get_local_id(0)] = tile[size - 1 - item.get_local_id(0)]; });
        });
  });
  EXPECT_EQ(array.values(), tabulate(size, [](int i) { return size - 1 - i; }));
}

TEST_F(compiled_kernels, the_standard_library_works_in_a_kernel) {
  using complex = std::complex<double>;
  const auto compute = [](complex z, complex *out) {
    const complex results[] = {z * z,
                               1.0 / z,
                               std::exp(z),
                               std::log(z),
                               std::sqrt(z),
                               std::pow(z, z),
                               std::sin(z),
                               std::cos(z),
                               std::tan(z),
                               std::asin(z),
                               std::acos(z),
                               std::atan(z),
                               std::asinh(z),
                               std::acosh(z),
                               std::atanh(z),
                               std::abs(z),
                               std::fmod(1e17, z.real()),
                               std::get<0>(std::tuple(std::optional(z).value(), 1))};
    std::memcpy(out, results, sizeof results);
  };
  constexpr std::size_t count = 18;
  host_array<complex> results(q, count);
  for (const complex z : {complex(0.3, 0.4), complex(-2.5, 1.5), complex(-3, -0.0)}) {
    q.single_task([=, out = results.data()] { compute(z, out); }).wait();
    complex want[count];
    compute(z, want);
    for (std::size_t i = 0; i < count; ++i)
      EXPECT_LE(std::abs(results.data()[i] - want[i]), 1e-13 * std::abs(want[i])) << z << " function " << i;
  }
}

#ifdef FALX_FLOW_COMPILER
struct declared_apart {
  [[sycl::reqd_work_group_size(4)]] void operator()(sycl::nd_item<1> /*item*/) const;
};
void declared_apart::operator()(sycl::nd_item<1> /*item*/) const {}

TEST_F(compiled_kernels, attributes_count_on_the_kernel_and_not_on_what_it_calls) {
  EXPECT_NO_THROW(q.parallel_for(sycl::nd_range<1>(8, 4), declared_apart()));
  EXPECT_THROW(q.parallel_for(sycl::nd_range<1>(8, 8), declared_apart()), sycl::exception);
  EXPECT_NO_THROW(
      q.parallel_for(sycl::nd_range<1>(8, 8), [](sycl::nd_item<1> item) { declared_apart()(item); }));
  const auto square = [](sycl::nd_item<2>)
                          [[sycl::reqd_work_group_size(2, 3), sycl::reqd_sub_group_size(32)]] {};
  EXPECT_NO_THROW(q.parallel_for(sycl::nd_range<2>({6, 6}, {2, 3}), square));
  EXPECT_THROW(q.parallel_for(sycl::nd_range<2>({6, 6}, {3, 2}), square), sycl::exception);
  q.wait();
}
#endif

} // namespace
