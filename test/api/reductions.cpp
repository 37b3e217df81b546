// Reductions of every form, and what streams of commands rely on the device for.
#include "host_array.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <thread>

namespace {

using namespace sycl;

const property::reduction::initialize_to_identity from_identity;

TEST(reductions, CoverRangesOfAnySizeWithOrWithoutTheOldValue) {
  queue q;
  for (const std::size_t n : {0, 1, 33, 4097, 3000001}) {
    host_array<double> sum(q, 1, 0.5);
    host_array<int> most(q, 1, INT_MAX);
    q.parallel_for(range<1>(n), reduction(sum.data(), plus<>()),
                   reduction(most.data(), maximum<>(), from_identity),
                   [](id<1> i, auto &total, auto &largest) {
                     total += double(i);
                     largest.combine(int(i));
                   });
    EXPECT_EQ(sum[0], 0.5 * double(n) * (double(n) - 1) + 0.5);
    EXPECT_EQ(most[0], n == 0 ? INT_MIN : int(n) - 1);
  }
}

TEST(reductions, ArraysSmallAndLargeCountEveryItemOfThreeDimensions) {
  queue q;
  for (const range<3> extent : {range<3>(3, 7, 1000), range<3>(500, 42, 1), range<3>(2, 0, 2)}) {
    host_array<int> few(q, 3, 5), many(q, 100, 5), vast(q, 7000, 5);
    q.parallel_for(extent, reduction(span<int, 3>(few.data(), 3), plus<>()),
                   reduction(span<int, 100>(many.data(), 100), plus<>(), from_identity),
                   reduction(span<int, 7000>(vast.data(), 7000), bit_xor<>()),
                   [](item<3> it, auto &a, auto &b, auto &c) {
                     const std::size_t i = it.get_linear_id();
                     a[i % 3] += 1;
                     ++b[i % 100];
                     c[i % 7000] ^= 8;
                   });
    const int n = int(extent.size());
    EXPECT_EQ(few.values(), std::vector(3, 5 + n / 3));
    EXPECT_EQ(many.values(), std::vector(100, n / 100));
    EXPECT_EQ(vast.values(), std::vector(7000, n == 0 ? 5 : 13));
  }
}

struct candidate {
  candidate(int cost, int where) : cost(cost), where(where) {}
  int cost, where;
};

const auto cheaper = [](candidate a, candidate b) { return a.cost < b.cost ? a : b; };

TEST(reductions, NeedNoIdentityAndLeaveTheVariableAloneIfNothingComes) {
  queue q;
  for (const int first : {700, 5000}) {
    candidate best(9999, -1);
    {
      buffer<candidate> variable(&best, 1);
      q.submit([&](handler &cgh) {
        cgh.parallel_for(range<1>(5000), reduction(variable, cgh, cheaper), [=](int i, auto &choice) {
          if (i >= first)
            choice.combine({i + 1, i});
        });
      });
    }
    EXPECT_EQ(best.where, first == 700 ? 700 : -1);
  }
}

TEST(reductions, RefuseWhatTheyCannotDo) {
  queue q;
  candidate best(0, 0);
  buffer<int> two(2);
  EXPECT_THROW(reduction(&best, cheaper, from_identity), exception);
  EXPECT_THROW(q.submit([&](handler &cgh) { reduction(two, cgh, plus<>()); }), exception);
}

TEST(reductions, WorkGroupsKeepTheirIdsLocalMemoryAndBarriers) {
  queue q;
  for (const std::size_t rows : {0, 1, 3001}) {
    host_array<long> sum(q, 1, 9);
    q.submit([&](handler &cgh) {
      const local_accessor<long> ids(6, cgh);
      cgh.parallel_for(nd_range<2>({2 * rows, 9}, {2, 3}),
                       reduction(
                           sum.data(), 0, [](long a, long b) { return a + b; }, from_identity),
                       [=](nd_item<2> it, auto &total) {
                         ids[it.get_local_linear_id()] = long(it.get_global_linear_id());
                         group_barrier(it.get_group());
                         total.combine(ids[5 - it.get_local_linear_id()]);
                       });
    });
    EXPECT_EQ(sum[0], long(18 * rows * (18 * rows - 1) / 2));
  }
}

TEST(streams, ThousandsOfLaunchesOfChangingCostStayInOrder) {
  queue q{property::queue::in_order()};
  constexpr std::size_t size = 1 << 16;
  host_array<unsigned> state(q, size);
  unsigned *data = malloc_device<unsigned>(size, q), first = 1, last = 1;
  q.fill(data, 1U, size);
  for (unsigned k = 0; k < 3000; ++k) {
    const std::array<unsigned, 200> addends{k};
    const bool whole = k % 100 == 99;
    q.parallel_for(range<1>(whole ? size : 70), [=](id<1> i) { data[i] = 3 * data[i] + addends[0]; });
    first = 3 * first + k;
    last = whole ? 3 * last + k : last;
  }
  q.copy(data, state.data(), size);
  EXPECT_EQ(state.values(), tabulate(size, [&](int i) { return i < 70 ? first : last; }));
  free(data, q);
}

TEST(streams, QueuesOfSeveralThreadsWaitForEachOther) {
  const auto ping_pong = [] {
    constexpr std::size_t size = 3 << 18;
    using triple = std::array<char, 3>;
    queue queues[] = {queue(property::queue::in_order()), queue(property::queue::in_order())};
    host_array<triple> result(queues[0], size);
    auto *data = malloc_device<triple>(size, queues[0]);
    event last = queues[0].fill(data, triple{1, 2, 3}, size);
    for (int k = 1; k <= 8; ++k)
      last = queues[k % 2].parallel_for(range<1>(size / 64), last, [=](id<1> i) { ++data[64 * i][1]; });
    queues[0].copy(data, result.data(), size);
    EXPECT_TRUE(result.values() ==
                tabulate(size, [](int i) { return triple{1, char(i % 64 == 0 ? 10 : 2), 3}; }));
    free(data, queues[0]);
  };
  std::thread other(ping_pong), third(ping_pong);
  ping_pong();
  other.join();
  third.join();
}

TEST(streams, WorkFinishesThoughNobodyWaitsForIt) {
  queue q;
  host_array<int> ones(q, 100000);
  const event done = q.parallel_for(range<1>(100000), [out = ones.data()](id<1> i) { out[i] = 1; });
  while (done.get_info<info::event::command_execution_status>() != info::event_command_status::complete)
    std::this_thread::yield();
  EXPECT_EQ(std::accumulate(ones.data(), ones.data() + 100000, 0), 100000);
}

} // namespace
