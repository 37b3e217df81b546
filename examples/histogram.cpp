// Counts how often each byte occurs: with a plain kernel, and with one tuned for work-groups.
#include <sycl/sycl.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

constexpr std::size_t bins = 256;

template <sycl::memory_scope Scope>
using counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, Scope>;
using device_counter = counter<sycl::memory_scope::device>;
using group_counter = counter<sycl::memory_scope::work_group>;

void count_plainly(sycl::queue &queue, const std::uint8_t *bytes, std::size_t n, unsigned *counts) {
  queue.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { ++device_counter(counts[bytes[i]]); });
}

void count_in_groups(sycl::queue &queue, const std::uint8_t *bytes, std::size_t n, unsigned *counts) {
  const std::size_t groups = 8 * queue.get_device().get_info<sycl::info::device::max_compute_units>();
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<unsigned> group_counts(bins, handler);
    handler.parallel_for(sycl::nd_range<1>(groups * bins, bins), [=](sycl::nd_item<1> item) {
      const std::size_t bin = item.get_local_id(0);
      group_counts[bin] = 0;
      sycl::group_barrier(item.get_group());
      for (std::size_t i = item.get_global_id(0); i < n; i += item.get_global_range(0))
        ++group_counter(group_counts[bytes[i]]);
      sycl::group_barrier(item.get_group());
      device_counter(counts[bin]) += group_counts[bin];
    });
  });
}

int main() {
  constexpr std::size_t n = 1'000'003;
  std::vector<std::uint8_t> input(n);
  std::vector<unsigned> expected(bins), found(bins);
  for (std::size_t i = 0; i < n; ++i)
    ++expected[input[i] = i * i % 251];

  sycl::queue queue{sycl::property::queue::in_order()};
  auto *bytes = sycl::malloc_device<std::uint8_t>(n, queue);
  auto *counts = sycl::malloc_device<unsigned>(bins, queue);
  queue.copy(input.data(), bytes, n);

  int right = 0;
  for (const auto count : {count_plainly, count_in_groups}) {
    queue.fill(counts, 0U, bins);
    count(queue, bytes, n, counts);
    queue.copy(counts, found.data(), bins).wait_and_throw();
    right += found == expected;
  }
  sycl::free(bytes, queue);
  sycl::free(counts, queue);
  std::printf("%d of 2 histograms are right\n", right);
  return right == 2 ? 0 : 1;
}
