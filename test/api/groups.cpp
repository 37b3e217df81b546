// Index spaces, work-groups, sub-groups, their algorithms and extensions, and atomics.
#include "host_array.hpp"

#include <gtest/gtest.h>

namespace {

using namespace sycl;

template <class T, memory_scope Scope = memory_scope::device>
using relaxed = atomic_ref<T, memory_order::relaxed, Scope>;

static_assert(id<2>(7, 9) % range<2>(4, 5) * 2 - 1 == id<2>(5, 7) && (3 < range<2>(3, 4)) == range<2>(0, 1));
static_assert(id<1>(3) * 0.5 == 1.5 && id<1>(3) == 3 && "abcd"[id<1>(2)] == 'c');
static_assert(!std::is_convertible_v<id<2>, std::size_t> && !std::is_constructible_v<range<2>, int>);

/// A kernel notes the lines of its failed checks here.
class checks {
public:
  explicit checks(host_array<int> &failed_line) : line_(failed_line.data()) {}
  void operator()(bool holds, int line = __builtin_LINE()) const {
    if (!holds)
      *line_ = line;
  }

private:
  int *line_;
};

class groups : public testing::Test {
protected:
  void TearDown() override { EXPECT_EQ(failed_line[0], 0); }

  queue q{property::queue::in_order()};
  host_array<int> failed_line{q, 1};
};

TEST_F(groups, RangeKernelsVisitEachIdOnceWhateverTheShapeAndOffset) {
  for (const range<3> extent :
       {range<3>(1, 1, 1), range<3>(3, 67, 5), range<3>(2, 3, 1001), range<3>(900, 2, 1)}) {
    host_array<int> seen(q, extent.size());
    q.submit([&](handler &cgh) {
      cgh.parallel_for(extent, id<3>(1, 2, 3), [=, out = seen.data()](item<3> it) {
        out[it.get_linear_id()] += int(((it[0] - 1) * extent[1] + it[1] - 2) * extent[2] + it[2] - 3) + 1;
      });
    });
    EXPECT_EQ(seen.values(), tabulate(extent.size(), [](int i) { return i + 1; }));
  }
}

TEST_F(groups, ABadNdRangeIsRefusedAndAnEmptyOneRunsNothing) {
  const checks check(failed_line);
  const auto launch = [&](std::size_t global, std::size_t local) {
    try {
      q.parallel_for(nd_range<1>(global, local), [=](nd_item<1>) { check(false); });
      return errc::success;
    } catch (const exception &error) {
      return static_cast<errc>(error.code().value());
    }
  };
  EXPECT_EQ(launch(10, 4), errc::nd_range);
  EXPECT_EQ(launch(10, 0), errc::nd_range);
  EXPECT_EQ(launch(1UL << 33, 1UL << 33), errc::nd_range);
  EXPECT_EQ(launch(0, 4), errc::success);
  EXPECT_EQ(launch(0, 0), errc::success);
}

TEST_F(groups, ItemsKnowTheirPlaceBeforeAndAfterABarrier) {
  const checks check(failed_line);
  const nd_range<3> shape({4, 6, 14}, {2, 3, 7}, {5, 0, 1});
  host_array<int> mirrored(q, 336);
  q.submit([&](handler &cgh) {
    const local_accessor<int> shared(42, cgh);
    cgh.parallel_for(shape, [=, out = mirrored.data()](nd_item<3> it) {
      const std::size_t local = it.get_local_linear_id();
      shared[local] = int(it.get_group_linear_id() * 42 + local);
      group_barrier(it.get_group(), memory_scope::device);
      const sub_group sg = it.get_sub_group();
      check(sg.get_group_linear_id() * sg.get_max_local_range()[0] + sg.get_local_linear_id() == local);
      const std::size_t width = sg.get_max_local_range()[0];
      check(width == 32 || (width == 64 && falx::on_hip()));
      check(sg.get_local_linear_range() == (local < 42 / width * width ? width : 42 % width));
      check(it.get_nd_range() == shape && khr::this_group<3>() == it.get_group());
      check(khr::this_nd_item<3>().get_global_id() == it.get_global_id());
      check(khr::get_member_item(khr::work_group(it.get_group())).linear_id() == local);
      out[it.get_group_linear_id() * 42 + 41 - local] = shared[41 - local];
    });
  });
  EXPECT_EQ(mirrored.values(), tabulate(336, [](int i) { return i; }));
}

TEST_F(groups, ItemsMayReturnBeforeABarrier) {
  host_array<int> out(q, 128);
  q.parallel_for(nd_range<1>(128, 64), [out = out.data()](nd_item<1> it) {
    auto &shared = *ext::oneapi::group_local_memory_for_overwrite<int[64]>(it.get_group());
    const std::size_t l = it.get_local_id(0);
    if (l < 3 || l > 60)
      return;
    shared[l] = int(l);
    it.barrier();
    out[it.get_global_id(0)] = shared[63 - l];
  });
  EXPECT_EQ(out.values(), tabulate(128, [](int i) { return i % 64 < 3 || i % 64 > 60 ? 0 : 63 - i % 64; }));
}

/// Has no default constructor, an odd size, and no identity.
struct span_of_ids {
  span_of_ids(int first, int last) : first(short(first)), last(short(last)), count(1) {}
  short first, last, count;
};

template <class Group> void check_algorithms(Group g, const checks &check) {
  const int i = int(g.get_local_linear_id()), n = int(g.get_local_linear_range());
  const auto join = [](span_of_ids a, span_of_ids b) {
    a.first = std::min(a.first, b.first);
    a.last = std::max(a.last, b.last);
    a.count = short(a.count + b.count);
    return a;
  };
  check(reduce_over_group(g, i - 5, minimum<>()) == -5);
  check(reduce_over_group(g, i, 0.5, plus<>()) == 0.5 * n * (n - 1) + 0.5);
  const span_of_ids all = reduce_over_group(g, span_of_ids(i, i), join);
  check(all.first == 0 && all.last == n - 1 && all.count == n);
  check(inclusive_scan_over_group(g, i, plus<>()) == i * (i + 1) / 2);
  check(exclusive_scan_over_group(g, i, 7, plus<>()) == i * (i - 1) / 2 + 7);
  check(group_broadcast(g, span_of_ids(i, -i), n / 2).last == -(n / 2));
  check(any_of_group(g, i == n - 1) && !all_of_group(g, i != n / 2));
}

TEST_F(groups, AlgorithmsHoldInFullAndPartialGroupsForAnyType) {
  const checks check(failed_line);
  for (const std::size_t size : {1, 7, 32, 77, 256})
    q.parallel_for(nd_range<1>(2 * size, size), [=](nd_item<1> it) {
      check_algorithms(it.get_group(), check);
      if (it.get_sub_group().get_group_linear_id() % 2 == 0) // Sub-groups need not agree.
        check_algorithms(it.get_sub_group(), check);
    });
}

TEST_F(groups, ShufflesAndBallotsReachOtherLanes) {
  const checks check(failed_line);
  q.parallel_for(nd_range<1>(40, 40), [=](nd_item<1> it) {
    const sub_group sg = it.get_sub_group();
    const unsigned lane = sg.get_local_linear_id(), size = sg.get_local_linear_range();
    const double left = shift_group_left(sg, 0.5 * lane, 3), right = shift_group_right(sg, 0.5 * lane);
    check(lane + 3 >= size || left == 0.5 * (lane + 3));
    check(lane == 0 || right == 0.5 * (lane - 1));
    check(permute_group_by_xor(sg, char(lane), 5) == char(lane ^ 5));
    check(select_from_group(sg, lane, size - 1 - lane) == size - 1 - lane);
    ext::oneapi::sub_group_mask odd = ext::oneapi::group_ballot(sg, lane % 2 == 1);
    check(odd.count() == size / 2 && odd.find_high() == size - 1);
    odd.reset_low();
    check((odd >> 1).find_low() == 2);
  });
}

TEST_F(groups, JointAlgorithmsCoverRangesOfAnyLength) {
  const checks check(failed_line);
  for (const int count : {0, 5, 200}) {
    host_array<int> ones(q, 200, 1), sums(q, 400);
    q.parallel_for(nd_range<1>(48, 48), [=, in = ones.data(), out = sums.data()](nd_item<1> it) {
      const group<1> g = it.get_group();
      check(joint_reduce(g, in, in + count, 3, plus<>()) == count + 3);
      check(joint_all_of(it.get_sub_group(), in, in + count, [](int x) { return x == 1; }));
      check(joint_inclusive_scan(g, in, in + count, out, plus<>()) == out + count);
      joint_exclusive_scan(g, in, in + count, out + 200, 10, plus<>());
    });
    EXPECT_EQ(sums.values(), tabulate(400, [&](int i) {
                return i % 200 >= count ? 0 : i < 200 ? i + 1 : i - 190;
              }));
  }
}

TEST_F(groups, EachCallOfGroupLocalMemoryIsAnObjectThatGroupsCanCopyTo) {
  const checks check(failed_line);
  host_array<int> data(q, 30, 4);
  q.parallel_for(nd_range<1>(8, 8), [=, data = data.data()](nd_item<1> it) {
    auto &first = *ext::oneapi::group_local_memory<int[10]>(it.get_group(), 1, 2);
    auto &second = *ext::oneapi::group_local_memory<int[10]>(it.get_group());
    const decorated_global_ptr<int> global(data);
    it.async_work_group_copy(decorated_local_ptr<int>(second), global, 10, 3).wait();
    check(first[1] == 2 && first[9] == 0 && second[9] == 4);
    it.wait_for(it.async_work_group_copy(global, decorated_local_ptr<int>(first), 2, 29));
  });
  EXPECT_EQ(data.values(), tabulate(30, [](int i) { return i == 0 ? 1 : i == 29 ? 2 : 4; }));
}

TEST_F(groups, HierarchicalKernelsKeepPrivateMemoryBetweenItemLoops) {
  host_array<int> out(q, 36);
  q.submit([&](handler &cgh) {
    cgh.parallel_for_work_group(range<2>(3, 1), range<2>(4, 3), [out = out.data()](group<2> g) {
      private_memory<int, 2> visits(g);
      int items = 0;
      g.parallel_for_work_item([&](h_item<2> it) { visits(it) = 0; });
      g.parallel_for_work_item(range<2>(4, 4), [&](h_item<2> it) { ++visits(it); });
      items += 100;
      g.parallel_for_work_item(
          [&](h_item<2> it) { out[it.get_global().get_linear_id()] = items + visits(it); });
    });
  });
  EXPECT_EQ(out.values(), tabulate(36, [](int i) { return i % 3 == 0 ? 102 : 101; }));
}

TEST_F(groups, AtomicsLoseNoUpdate) {
  struct totals {
    int count, least;
    unsigned most;
    unsigned long long bits;
    float sum;
    double swapped;
    short *cursor;
  };
  static short somewhere[5000];
  totals result{0, 0, 0, 0, 0, 0, somewhere};
  {
    buffer<totals> shared(&result, 1);
    q.submit([&](handler &cgh) {
      const accessor all(shared, cgh);
      cgh.parallel_for(range<1>(5000), [=](int i) {
        totals &t = all[0];
        ++relaxed<int>(t.count);
        relaxed<int>(t.least).fetch_min(-i);
        relaxed<unsigned>(t.most).fetch_max(unsigned(i) << 19);
        relaxed<unsigned long long>(t.bits) |= 1ULL << i % 60;
        relaxed<float>(t.sum) -= 0.5F;
        relaxed<short *>(t.cursor)++;
        const relaxed<double> swapped(t.swapped);
        for (double old = swapped; !swapped.compare_exchange_weak(old, old + 2, memory_order::acq_rel);) {
        }
      });
    });
  }
  EXPECT_EQ(std::tie(result.count, result.least, result.most, result.bits, result.sum, result.swapped),
            std::tuple(5000, -4999, 4999U << 19, (1ULL << 60) - 1, -2500.0F, 10000.0));
  EXPECT_EQ(result.cursor, somewhere + 5000);
}

TEST_F(groups, AnItemThatSpinsOnAFiberLetsLaterItemsRun) {
  if (q.get_backend() != backend::cpu)
    GTEST_SKIP() << "only the CPU promises this";
  host_array<int> turns(q, 3);
  q.parallel_for(nd_range<1>(3 * 40, 40), [turns = turns.data()](nd_item<1> it) {
    const atomic_ref<int, memory_order::acq_rel, memory_scope::work_group> turn(turns[it.get_group(0)]);
    // Without a sub-group function, the plugin would run the items one after the other.
    const int mine = 39 - select_from_group(it.get_sub_group(), int(it.get_local_id(0)),
                                            it.get_sub_group().get_local_id());
    while (turn.load() != mine) {
    }
    turn.store(mine + 1);
  });
  EXPECT_EQ(turns.values(), std::vector(3, 40));
}

TEST_F(groups, AKernelWithReductionsMayAskTheDeviceForItsGroup) {
  host_array<int> sum(q, 1);
  q.parallel_for(nd_range<2>({50, 8}, {1, 4}), reduction(sum.data(), plus<>()), [](nd_item<2>, auto &total) {
    total += int(ext::oneapi::this_work_item::get_nd_item<2>().get_global_linear_id());
  });
  EXPECT_EQ(sum[0], 400 * 399 / 2);
}

TEST_F(groups, ScopedKernelsShareMemoryAndNestTheirGroups) {
  const checks check(failed_line);
  for (const int width : {5, 64}) {
    host_array<int> out(q, 6 * width), leaves(q, 1);
    q.parallel(
        range<2>(3, 1), range<2>(2, width), reduction(leaves.data(), plus<>()),
        [=, out = out.data()](auto g, auto &leaf_count) {
          memory_environment(
              g, require_local_mem<int[2][64]>(7), require_private_mem<int>(1), [&](auto &tile, auto &mine) {
                distribute_items_and_wait(g, [&](s_item<2> it) {
                  tile[it.get_local_id(g, 0)][it.get_local_id(g, 1)] += int(it.get_global_linear_id());
                });
                check(reduce_over_group(g, mine, plus<>()) == 2 * width && all_of_group(g, mine));
                check(joint_reduce(g, tile[0], tile[0] + 2, minimum<>()) == 7 + int(g[0]) * 2 * width);
                distribute_groups_and_wait(g, [&](auto part) {
                  check(reduce_over_group(part, mine, plus<>()) ==
                        int(part.get_logical_local_linear_range()));
                  distribute_groups(part, [&](auto leaf) { single_item(leaf, [&] { ++leaf_count; }); });
                });
                exclusive_scan_over_group(g, mine, mine, plus<>());
                check(group_broadcast(g, mine, 6) == 6);
                distribute_items(g, [&](s_item<2> it) {
                  check(mine(it) == int(it.get_innermost_local_linear_id()));
                  out[it.get_global_linear_id()] = tile[1 - it.get_local_id(g, 0)][it.get_local_id(g, 1)];
                });
              });
        });
    EXPECT_EQ(out.values(),
              tabulate(6 * width, [&](int i) { return 7 + (i / width % 2 == 0 ? i + width : i - width); }));
    EXPECT_EQ(leaves[0], 6 * width);
  }
}

} // namespace
