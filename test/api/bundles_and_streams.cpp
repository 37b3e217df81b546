// Kernel bundles, specialization constants and streams.
#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <set>
#include <sstream>

namespace {

using namespace sycl;

template <int N> constexpr specialization_id<int> numbered(N);
constexpr specialization_id<std::array<long, 5>> large(std::array<long, 5>{1, 2, 3, 4, 5});
constexpr specialization_id<int> unread(0);

/// There are more constants than the closure has places for.
template <int... N> struct summing_kernel {
  static void set_all(handler &cgh) { (cgh.set_specialization_constant<numbered<N>>(100 * N), ...); }
  void operator()(kernel_handler constants) const {
    out[0] = (constants.get_specialization_constant<numbered<N>>() + ...);
    out[1] = constants.get_specialization_constant<large>()[4];
  }
  long *out;
};
using summing = summing_kernel<1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20>;

class constants : public testing::Test {
protected:
  void TearDown() override { free(out, q); }

  template <class Prepare> std::pair<long, long> run(Prepare prepare) {
    q.submit([&](handler &cgh) { prepare(cgh), cgh.single_task(summing{out}); }).wait();
    return {out[0], out[1]};
  }

  queue q;
  long *out = malloc_host<long>(2, q);
};

TEST_F(constants, belong_to_one_command_group) {
  EXPECT_EQ(run([](handler &cgh) {
              summing::set_all(cgh);
              cgh.set_specialization_constant<large>({0, 0, 0, 0, -7});
              EXPECT_EQ(cgh.get_specialization_constant<numbered<3>>(), 300);
            }),
            std::pair(21000L, -7L));
  EXPECT_EQ(run([](handler &) {}), std::pair(210L, 5L));
}

TEST_F(constants, are_fixed_when_a_bundle_is_compiled) {
  auto input = get_kernel_bundle<summing, bundle_state::input>(q.get_context());
  input.set_specialization_constant<numbered<20>>(0);
  const auto linked = link(compile(input));
  input.set_specialization_constant<numbered<20>>(1);
  EXPECT_EQ(run([&](handler &cgh) { cgh.use_kernel_bundle(linked); }), std::pair(190L, 5L));
  EXPECT_TRUE(linked.has_specialization_constant<large>());
  EXPECT_FALSE(linked.has_specialization_constant<unread>());
  EXPECT_THROW(run([&](handler &cgh) { cgh.use_kernel_bundle(linked), summing::set_all(cgh); }), exception);
}

TEST_F(constants, reach_only_kernels_of_the_bundle_in_use) {
  const auto none = get_kernel_bundle<bundle_state::executable>(q.get_context(), std::vector<kernel_id>{});
  EXPECT_THROW(run([&](handler &cgh) { cgh.use_kernel_bundle(none); }), exception);
  EXPECT_THROW(none.get_kernel<summing>(), exception);
  EXPECT_THROW(get_kernel_id<class never_launched>(), exception);

  const auto all = get_kernel_bundle<bundle_state::executable>(q.get_context());
  EXPECT_EQ(join<bundle_state::executable>({none, all, all}), all);
  EXPECT_NE(std::string(get_kernel_id<summing>().get_name()).find("summing_kernel"), std::string::npos);
  EXPECT_GE(all.get_kernel<summing>().get_info<info::kernel_device_specific::work_group_size>(q.get_device()),
            1U);
}

#ifdef FALX_FLOW_COMPILER
TEST(kernel, that_requires_a_size_beyond_32_bits_is_not_supported) {
  constexpr std::size_t size = std::size_t{1} << 32;
  try {
    queue().parallel_for(nd_range<1>(size, size), [](nd_item<1>) [[sycl::reqd_work_group_size(size)]] {});
    ADD_FAILURE() << "it was accepted";
  } catch (const exception &error) {
    EXPECT_EQ(error.code(), errc::kernel_not_supported);
  }
}
#endif

template <class Group> std::string printed_by(Group group) {
  testing::internal::CaptureStdout();
  queue().submit(group).wait();
  return testing::internal::GetCapturedStdout();
}

TEST(stream, formats_as_the_standard_library_does_until_a_flush) {
  EXPECT_EQ(printed_by([](handler &cgh) {
              const stream out(256, 128, cgh);
              cgh.single_task([=] {
                out << hex << showbase << -1 << ' ' << short{-1} << oct << ' ' << 8U << endl;
                out << 255 << showpos << fixed << setprecision(2) << setw(7) << 1.5F << half(-2) << flush;
                out << " a long literal " << true << 1e-7 << int2(1, 2).swizzle<1, 0>() << id(3, 4);
              });
            }),
            "0xffffffff 0xffff 010\n255  +1.50  -2.00 a long literal 11e-07{2, 1}{3, 4}");
}

TEST(stream, keeps_a_line_whole_across_a_barrier) {
  std::istringstream text(printed_by([](handler &cgh) {
    const stream out(4096, 32, cgh);
    cgh.parallel_for(nd_range<2>({8, 10}, {4, 5}), [=](nd_item<2> it) {
      out << it.get_global_linear_id() << " is ";
      group_barrier(it.get_group());
      out << it.get_global_linear_id() << endl;
    });
  }));
  std::multiset<std::string> lines, expected;
  for (std::string line; std::getline(text, line);)
    lines.insert(line);
  for (int i = 0; i < 80; ++i)
    expected.insert(std::to_string(i) + " is " + std::to_string(i));
  EXPECT_EQ(lines, expected);
}

TEST(stream, says_so_when_it_overflows) {
  testing::internal::CaptureStderr();
  const std::string text = printed_by([](handler &cgh) {
    const stream out(16, 16, cgh);
    cgh.parallel_for(10000, [=](id<1>) { out << 'x'; });
  });
  EXPECT_NE(testing::internal::GetCapturedStderr().find("overflowed"), std::string::npos);
  EXPECT_GE(text.size(), 16U);
}

TEST(stream, fails_when_it_cannot_hold_what_its_size_promises) {
  std::size_t errors = 0;
  queue q([&](const exception_list &all) { errors += all.size(); });
  if (!q.get_device().is_cpu())
    GTEST_SKIP() << "the limit is the same on every device, and the mock is slow";
  q.submit([](handler &cgh) {
    const stream out(std::size_t{1} << 30, 16, cgh);
    cgh.single_task([=] {
      for (int i = 0; i < 9'000'000; ++i)
        out << setw(1);
    });
  });
  q.wait_and_throw();
  EXPECT_EQ(errors, 1U);
}

} // namespace
