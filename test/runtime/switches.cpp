// Each name in FALX_DISABLE turns off what it says. Those of the checker and of coarsening are tested with
// them.
#include "support.hpp"

#include <falx/abi/runtime/launch_shape.hpp>

#include <malloc.h>

#include <thread>

using namespace test;

namespace {

/// `is_on` does some work, checks its result, and says whether the optimisation showed.
void expect_switch(const char *name, const std::function<bool()> &is_on) {
  in_new_process({{"FALX_DISABLE", ""}}, [&] { EXPECT_TRUE(is_on()); });
  in_new_process({{"FALX_DISABLE", name}}, [&] { EXPECT_FALSE(is_on()); });
}

/// Launches a kernel whose first variant has a fact and may start early. Returns whether one did.
bool starts_early() {
  int runs = 0;
  const auto count = [at = &runs] { ++*at; };
  using code = kernel_code<std::remove_const_t<decltype(count)>>;
  static const falx::abi::fact few{falx::abi::fact::kind::count_below, 0, 2};
  static falx::abi::variant variants[] = {code::variant, code::variant};
  variants[0].symbol = "test_fast";
  variants[0].facts = &few;
  variants[0].fact_count = 1;
  variants[0].waits_for_previous = true;
  code::compiled.variants = variants;
  code::compiled.variant_count = 2;
  sycl::queue queue(gpu());
  launch(queue, count).wait();
  EXPECT_EQ(runs, 1);
  return mock_cuda::take_calls()["cuLaunchKernelEx"] != 0;
}

} // namespace

TEST(switches, early_launch) { expect_switch("early-launch", starts_early); }
TEST(switches, variants) { expect_switch("variants", starts_early); }
TEST(switches, all) { expect_switch("all", starts_early); }

TEST(switches, lazy_markers) {
  expect_switch("lazy-markers", [] {
    sycl::queue queue(gpu());
    sycl::buffer<int> counter(1);
    for (int n = 0; n < 3; ++n)
      increment(queue, counter);
    return mock_cuda::take_calls()["cuEventRecord"] == 0;
  });
}

TEST(switches, copy_streams) {
  expect_switch("copy-streams", [] {
    sycl::queue queue(gpu());
    std::vector<int> data(1 << 17, 1);
    sycl::buffer numbers(data);
    increment(queue, numbers);
    const bool has_two_streams = mock_cuda::take_calls()["cuStreamWaitEvent"] != 0;
    EXPECT_EQ(sycl::host_accessor(numbers)[9], 2);
    return has_two_streams;
  });
}

TEST(switches, memory_pool) {
  expect_switch("memory-pool", [] {
    sycl::queue queue(gpu());
    for (int n = 0; n < 3; ++n) {
      sycl::buffer<int> temporary(1);
      increment(queue, temporary);
    }
    return mock_cuda::take_calls()["cuMemAlloc_v2"] == 1;
  });
}

TEST(switches, slabs) {
  expect_switch("slabs", [] {
    const sycl::queue queue(gpu());
    std::vector<void *> blocks(8);
    for (void *&block : blocks)
      block = sycl::malloc_device(1 << 20, queue);
    for (void *block : blocks)
      sycl::free(block, queue);
    EXPECT_EQ(mock_cuda::live_allocations(), 0U);
    return mock_cuda::take_calls()["cuMemAlloc_v2"] < 8;
  });
}

TEST(switches, in_place_buffers) {
  expect_switch("in-place-buffers", [] {
    sycl::queue queue(cpu());
    int value = 0;
    sycl::buffer<int> number(&value, 1);
    increment(queue, number).wait();
    EXPECT_EQ(sycl::host_accessor(number)[0], 1);
    return value == 1;
  });
}

TEST(switches, preloading) {
  expect_switch("preloading", [] {
    const auto nothing = [] {};
    using code = kernel_code<std::remove_const_t<decltype(nothing)>>;
    static falx::abi::variant machine_code = code::variant;
    machine_code.runs_on = falx::abi::target::cubin;
    machine_code.architecture = 90;
    code::compiled.variants = &machine_code;
    sycl::queue queue(gpu());
    const bool is_loaded = mock_cuda::live_modules() == 1;
    launch(queue, nothing).wait();
    return is_loaded;
  });
}

TEST(switches, fold_groups) {
  expect_switch("fold-groups", [] {
    const auto nothing = [] {};
    falx::runtime::work_split split{};
    sycl::queue(gpu()).submit([&](sycl::handler &cgh) {
      split =
          falx::runtime::split_groups(falx::detail::group_of(cgh), kernel_code<decltype(nothing)>::descriptor,
                                      {{100'000, 1, 1}, {32, 1, 1}, 0}, 4);
    });
    EXPECT_GE(split.groups * split.share, 100'000U);
    return split.share > 1;
  });
}

TEST(switches, huge_pages) {
  expect_switch("huge-pages", [] {
    const sycl::queue queue(cpu());
    std::vector<void *> arrays(8);
    for (void *&array : arrays)
      array = sycl::malloc_device(5 << 19, queue);
    const bool are_on_huge_pages = std::all_of(arrays.begin(), arrays.end(), [](const void *array) {
      return reinterpret_cast<std::uintptr_t>(array) % (2 << 20) < 256 << 10;
    });
    for (void *array : arrays)
      sycl::free(array, queue);
    return are_on_huge_pages;
  });
}

// Whether a thread spins shows only in its time. Without it, every hand-over must still wake a sleeper.
TEST(switches, spin) {
  in_new_process({{"FALX_DISABLE", "spin,tiny"}, {"FALX_THREADS", "3"}}, [] {
    sycl::queue queue(cpu());
    std::atomic<int> runs = 0;
    for (int n = 1; n <= 300; ++n) {
      launch(queue, [at = &runs] { ++*at; });
      while (n % 2 == 0 && runs != n)
        std::this_thread::yield();
      queue.wait();
      EXPECT_EQ(runs, n);
    }
  });
}

#ifndef FALX_SANITIZED // Under a sanitizer no kernel is tiny, and the allocator is its own.
TEST(switches, tiny) {
  expect_switch("tiny", [] {
    sycl::queue queue(cpu());
    static thread_local bool is_submitting = false;
    bool ran_inside = false;
    const auto look = [seen = &ran_inside] { *seen = *seen || is_submitting; };
    kernel_code<std::remove_const_t<decltype(look)>>::compiled.has_loops = false;
    for (int n = 0; n < 1000; ++n) {
      is_submitting = true;
      const sycl::event done = launch(queue, look);
      is_submitting = false;
      done.wait();
    }
    return ran_inside;
  });
}

TEST(switches, packing) {
  expect_switch("packing", [] {
    sycl::queue queue(cpu(), in_order);
    int count = 0;
    gate closed(queue);
    const std::size_t before = mallinfo2().uordblks;
    for (int n = 0; n < 100'000; ++n)
      launch(queue, [at = &count] { ++*at; });
    const std::size_t held_bytes = mallinfo2().uordblks - before;
    closed.open();
    queue.wait();
    EXPECT_EQ(count, 100'000);
    return held_bytes < std::size_t{30} << 20;
  });
}
#endif
