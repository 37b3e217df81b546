// Launches that are held, fused, replayed or overlapped, and copies that are staged.
#include "support.hpp"

#include <falx/ext/cuda.hpp>
#include <falx/ext/oneapi/graph/command_graph.hpp>

#include <random>
#include <thread>

using namespace test;

namespace {

const settings eager = {{"FALX_BATCHING", "always"}};

/// A range kernel as the plugin would describe it. With `Rotates`, an item reads its neighbour's element.
template <bool Rotates> struct blend {
  unsigned *to;
  const unsigned *from;
  unsigned count, salt;

  void run(std::uint64_t first, std::uint64_t last) const {
    for (std::uint64_t item = first; item < last; ++item)
      to[item] = 3 * to[item] + from[(item + Rotates) % count] + salt;
  }
  void operator()() const { run(0, count); }

  sycl::event submit(sycl::queue &queue) const {
    [[maybe_unused]] static const bool is_described = describe();
    return queue.submit([&](sycl::handler &cgh) { launch(cgh, *this, {{count, 1, 1}, {1, 1, 1}, 0}); });
  }

  static bool describe() {
    using code = kernel_code<blend>;
    static constexpr falx::abi::slot slots[] = {{offsetof(blend, to), 8, 0}, {offsetof(blend, from), 8, 0}};
    static constexpr falx::abi::offset_term own{sizeof(unsigned), 0, {}};
    static constexpr falx::abi::reach reaches[] = {
        {0, true, sizeof(unsigned), 1, UINT64_MAX, &own},
        {1, false, Rotates ? 0 : sizeof(unsigned), 1, UINT64_MAX, &own}};
    code::compiled.slots = slots;
    code::compiled.reaches = reaches;
    code::compiled.slot_count = code::compiled.reach_count = 2;
    code::compiled.has_effects = falx::abi::effects::elementwise;
    code::descriptor.kind = falx::abi::kernel_kind::range;
    code::descriptor.portable = [](const void *closure, const falx::abi::geometry * /*shape*/,
                                   std::uint64_t first, std::uint64_t last,
                                   const falx::abi::cpu_worker * /*worker*/) {
      static_cast<const blend *>(closure)->run(first, last);
    };
    return true;
  }
};

/// One thread's part of a random program. It names no dependencies between its kernels, even on an
/// out-of-order queue, since those have always run in order.
void run_random_commands(std::vector<sycl::queue> &queues, unsigned seed) {
  constexpr unsigned arrays = 5, size = 48, commands = 300;
  std::mt19937 random(seed);
  sycl::queue *queue = &queues.front();
  sycl::event kept;
  std::vector<unsigned *> real(arrays);
  std::vector model(arrays, std::vector<unsigned>(size));
  for (unsigned *&array : real)
    std::fill_n(array = sycl::malloc_host<unsigned>(size, *queue), size, 0);

  for (unsigned step = 0; step < commands; ++step) {
    const unsigned to = random() % arrays, from = (to + 1 + random() % (arrays - 1)) % arrays;
    const unsigned count = random() % 3 == 0 ? 1 : size / 2, shift = random() % 4 == 0 ? random() % count : 0;
    const auto both = [&](auto kernel) {
      decltype(kernel){model[to].data() + shift, model[from].data(), count, step}();
      return decltype(kernel){real[to] + shift, real[from], count, step}.submit(*queue);
    };
    switch (random() % 24) {
    case 0:
      queue->wait();
      queue = &queues[random() % queues.size()];
      break;
    case 1:
      both(blend<false>()).wait();
      ASSERT_EQ(real[to][shift], model[to][shift]) << "seed " << seed << ", step " << step;
      break;
    case 2:
      queue->copy(real[from], real[to], size);
      model[to] = model[from];
      break;
    case 3:
      queue->fill(real[to] + shift, step, count);
      std::fill_n(model[to].begin() + shift, count, step);
      break;
    case 4:
      for (const sycl::event last = both(blend<true>());
           last.get_info<sycl::info::event::command_execution_status>() !=
           sycl::info::event_command_status::complete;)
        std::this_thread::yield();
      break;
    case 5:
      for (int repeat = 0; repeat < 40; ++repeat)
        both(blend<true>());
      break;
    case 6:
      kept = both(blend<false>());
      break;
    case 7:
      kept.wait();
      break;
    case 8:
      both(blend<true>());
      break;
    default:
      both(blend<false>());
    }
  }
  queue->wait();
  for (unsigned array = 0; array < arrays; ++array) {
    EXPECT_EQ(std::vector(real[array], real[array] + size), model[array]) << "seed " << seed;
    sycl::free(real[array], *queue);
  }
}

void run_random_programs() {
  const char *wanted = std::getenv("FALX_TEST_SEEDS");
  for (const sycl::device &device : {gpu(), cpu()})
    for (unsigned seed = 0; seed < (wanted ? std::stoul(wanted) : 10); ++seed) {
      std::vector<sycl::queue> queues = {sycl::queue(device), sycl::queue(device, in_order),
                                         sycl::queue(device)};
      std::vector<std::thread> threads;
      for (unsigned thread = 0; thread <= seed % 3; ++thread)
        threads.emplace_back([&, thread] { run_random_commands(queues, 10 * seed + thread); });
      for (std::thread &thread : threads)
        thread.join();
    }
}

/// Launches a kernel 400 times, with new arguments if `salt` is not zero. Returns the driver's calls.
mock_cuda::call_counts repeat(sycl::queue &queue, unsigned salt) {
  const pinned<unsigned> value(queue, 2);
  unsigned model[2] = {};
  for (unsigned step = 0; step < 400; ++step) {
    blend<true>{value.get(), value.get() + 1, 1, 1 + salt * step}.submit(queue);
    blend<true>{model, model + 1, 1, 1 + salt * step}();
  }
  queue.wait();
  EXPECT_EQ(*value, model[0]);
  return mock_cuda::take_calls();
}

} // namespace

TEST(batching, random_programs_give_the_same_results_with_each_feature_on_and_off) {
  for (const char *off : {"", "batching", "fusion", "overlap"})
    in_new_process({eager[0], {"FALX_DISABLE", off}, {"FALX_THREADS", "3"}}, run_random_programs);
  in_new_process({{"FALX_BATCHING", "shared"}}, run_random_programs);
}

TEST(batching, a_repeating_run_is_replayed_and_only_new_arguments_are_patched) {
  in_new_process(eager, [] {
    sycl::queue queue(gpu(), in_order);
    mock_cuda::call_counts calls = repeat(queue, 0);
    EXPECT_GT(calls["cuGraphLaunch"], 0);
    EXPECT_LT(calls["cuLaunchKernel"], 300);
    EXPECT_EQ(calls["cuGraphExecKernelNodeSetParams"], 0);
    EXPECT_GT(repeat(queue, 1)["cuGraphExecKernelNodeSetParams"], 0);
  });
}

TEST(batching, only_events_that_are_still_kept_get_markers) {
  in_new_process(eager, [] {
    sycl::queue queue(gpu(), in_order);
    const pinned<unsigned> values(queue, 3);
    const blend<true> first{values.get(), values.get() + 2, 1, 1},
        later{values.get() + 1, values.get() + 2, 1, 1};
    sycl::event latest = first.submit(queue), kept = first.submit(queue);
    for (int step = 0; step < 20; ++step)
      latest = later.submit(queue);
    kept.wait();
    EXPECT_EQ(values.get()[0], 4U);
    EXPECT_EQ(values.get()[1], 0U); // The mock runs only what is waited for.
    EXPECT_LT(mock_cuda::take_calls()["cuEventRecord"], 10);
  });
}

TEST(batching, nothing_is_held_where_other_code_could_notice) {
  const auto expect_plain = [](bool exposes) {
    sycl::queue queue(gpu(), in_order);
    if (exposes)
      sycl::get_native<sycl::backend::cuda>(queue);
    EXPECT_EQ(repeat(queue, 0)["cuLaunchKernel"], 400);
  };
  in_new_process({}, [&] { expect_plain(false); }); // This program links the driver.
  in_new_process(eager, [&] { expect_plain(true); });
  in_new_process({eager[0], {"FALX_DISABLE", "batching"}}, [&] { expect_plain(false); });
}

TEST(batching, a_command_graph_is_replayed_even_beside_other_code) {
  namespace ext = sycl::ext::oneapi::experimental;
  for (const bool is_in_order : {true, false}) {
    sycl::queue queue = is_in_order ? sycl::queue(gpu(), in_order) : sycl::queue(gpu());
    const pinned<unsigned> value(queue, 2);
    unsigned model[2] = {};
    ext::command_graph graph(queue);
    graph.begin_recording(queue);
    for (unsigned step = 0; step < 10; ++step) {
      blend<true>{value.get(), value.get() + 1, 1, step}.submit(queue);
      queue.ext_oneapi_submit_barrier();
    }
    graph.end_recording();
    const auto runnable = graph.finalize();
    for (int run = 0; run < 6; ++run) {
      queue.wait();
      mock_cuda::take_calls();
      queue.ext_oneapi_graph(runnable);
      for (unsigned step = 0; step < 10; ++step)
        blend<true>{model, model + 1, 1, step}();
    }
    mock_cuda::call_counts calls = mock_cuda::take_calls(); // Nothing is still held.
    EXPECT_EQ(calls["cuGraphLaunch"], 1);
    EXPECT_EQ(calls["cuLaunchKernel"], 0);
    queue.wait();
    EXPECT_EQ(*value, model[0]);
  }
}

TEST(batching, held_launches_start_without_a_further_call) {
  in_new_process(eager, [] {
    sycl::queue queue(gpu(), in_order);
    const pinned<unsigned> value(queue, 2);
    for (int step = 0; step < 3; ++step)
      blend<true>{value.get(), value.get() + 1, 1, 1}.submit(queue);
    while (mock_cuda::pending_operations() < 3)
      std::this_thread::yield();
    queue.wait();
    EXPECT_EQ(*value, 13U);
  });
}

TEST(batching, launches_are_made_one_by_one_if_no_graph_can_be_built) {
  in_new_process(eager, [] {
    sycl::queue queue(gpu(), in_order);
    mock_cuda::fail("cuGraphInstantiateWithFlags", mock_cuda::out_of_memory, 0, 1000);
    EXPECT_EQ(repeat(queue, 0)["cuLaunchKernel"], 400);
  });
}

TEST(batching, the_failure_of_a_held_launch_is_thrown_by_the_next_call) {
  in_new_process(eager, [] {
    sycl::queue queue(gpu(), in_order);
    const pinned<unsigned> value(queue, 2);
    const blend<true> kernel{value.get(), value.get() + 1, 1, 1};
    kernel.submit(queue);
    mock_cuda::fail("cuLaunchKernel", mock_cuda::out_of_memory);
    kernel.submit(queue);
    EXPECT_TRUE(throws([&] { queue.wait(); }, sycl::errc::memory_allocation, "launching the kernel"));
    kernel.submit(queue).wait();
    EXPECT_EQ(*value, 4U);
  });
}

TEST(batching, a_bad_setting_is_refused) {
  in_new_process({{"FALX_BATCHING", "often"}},
                 [] { EXPECT_TRUE(throws([] { gpu(); }, sycl::errc::invalid, "alone, shared and always")); });
}

TEST(overlap, only_independent_kernels_overtake) {
  const auto overtakes = [](unsigned second_offset) {
    sycl::queue queue(gpu());
    const pinned<unsigned> values(queue, 8), inputs(queue, 4);
    blend<false>{values.get(), inputs.get(), 4, 1}.submit(queue);
    blend<false>{values.get() + second_offset, inputs.get(), 4, 1}.submit(queue).wait();
    const bool first_has_run = *values != 0; // The mock runs only what is waited for.
    queue.wait();
    EXPECT_EQ(*values, 1U);
    return !first_has_run;
  };
  in_new_process({}, [&] {
    EXPECT_TRUE(overtakes(4));
    EXPECT_FALSE(overtakes(3));
  });
  in_new_process({}, [&] { // The next queue gets the stream of this one.
    sycl::get_native<sycl::backend::ext_oneapi_cuda>(sycl::queue(gpu()));
    EXPECT_TRUE(overtakes(4));
  });
  in_new_process({{"FALX_DISABLE", "overlap"}}, [&] { EXPECT_FALSE(overtakes(4)); });
}

TEST(staging, large_copies_of_ordinary_memory_go_in_chunks) {
  const auto is_staged = [] {
    sycl::queue queue(gpu(), in_order);
    std::vector<unsigned> data((17 << 20) / sizeof(unsigned) + 3), back(data.size());
    unsigned *on_device = sycl::malloc_device<unsigned>(data.size(), queue);
    for (unsigned round = 0; round < 3; ++round) {
      for (std::size_t index = 0; index < data.size(); index += 1021)
        data[index] = index + round;
      data.back() = round;
      queue.copy(data.data(), on_device, data.size());
      queue.copy(on_device, back.data(), data.size()).wait();
      EXPECT_TRUE(data == back);
    }
    sycl::free(on_device, queue);
    return mock_cuda::take_calls()["cuMemcpyAsync"] > 6;
  };
  in_new_process(
      {}, [&] { EXPECT_EQ(is_staged(), cpu().get_info<sycl::info::device::max_compute_units>() > 1); });
  in_new_process({{"FALX_DISABLE", "staged-copies"}}, [&] { EXPECT_FALSE(is_staged()); });
}
