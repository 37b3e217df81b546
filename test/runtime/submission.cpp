// What a submission costs, what a wait waits for, and what is refused.
#include "support.hpp"

#include <malloc.h>

#include <future>
#include <thread>

using namespace test;
using mock_cuda::call_counts;
using sycl::errc;

namespace {

void expect_only_launches(sycl::queue &queue, const std::function<void()> &submit_one) {
  constexpr int launches = 500;
  for (int n = 0; n < 100; ++n) // Enough to use up what earlier waits on a pooled stream justify.
    submit_one();
  mock_cuda::take_calls();
  const std::optional<std::size_t> before = allocations();
  for (int n = 0; n < launches; ++n)
    submit_one();
  EXPECT_EQ(allocations(), before);
  EXPECT_EQ(mock_cuda::take_calls(), (call_counts{{"cuLaunchKernel", launches}}));
  queue.wait();
}

/// Submits a kernel with work-groups and these attributes. Each `Tag` is a kernel of its own.
template <int Tag>
void launch_groups(sycl::queue &queue, const falx::abi::geometry &shape, falx::abi::attributes asks = {}) {
  const auto nothing = [] {};
  using code = kernel_code<std::remove_const_t<decltype(nothing)>>;
  code::descriptor.kind = falx::abi::kernel_kind::nd_range;
  code::descriptor.dimensions = 2;
  code::compiled.asks = asks;
  queue.submit([&](sycl::handler &cgh) { launch(cgh, nothing, shape); });
}

} // namespace

TEST(steady_state, a_launch_is_one_driver_call_and_no_allocation) {
  sycl::queue queue(gpu(), in_order);
  const pinned count(queue);
  expect_only_launches(queue, [&] { launch(queue, [at = count.get()] { ++*at; }); });
  EXPECT_EQ(*count, 600);
}

TEST(steady_state, so_is_one_that_depends_on_the_last) {
  sycl::queue queue(gpu());
  sycl::event last;
  expect_only_launches(queue, [&] {
    last = queue.submit([&](sycl::handler &cgh) {
      cgh.depends_on(last);
      launch(cgh, [] {});
    });
  });
}

TEST(steady_state, so_is_one_with_buffers_that_came_by_a_copy_stream) {
  sycl::queue queue(gpu());
  const std::vector<int> table(1 << 17, 2);
  int total = 0;
  {
    sycl::buffer input(table);
    sycl::buffer<int> output(&total, 1);
    expect_only_launches(queue, [&] {
      queue.submit([&](sycl::handler &cgh) {
        const sycl::accessor from(input, cgh, sycl::read_only);
        const sycl::accessor to(output, cgh, sycl::read_write);
        launch(cgh, [=] { to[0] += from[100'000]; });
      });
    });
  }
  EXPECT_EQ(total, 1200);
}

TEST(steady_state, so_is_one_with_scratch_memory_whose_counter_starts_at_zero) {
  sycl::queue queue(gpu());
  const pinned zeroes_seen(queue);
  expect_only_launches(queue, [&] {
    queue.submit([&](sycl::handler &cgh) {
      const auto scratch = falx::runtime::scratch(falx::detail::group_of(cgh), 1000);
      launch(cgh, [scratch, seen = zeroes_seen.get()] { *seen += *scratch.counter == 0; });
    });
  });
  EXPECT_EQ(*zeroes_seen, 600);
}

TEST(steady_state, waiting_for_each_launch_adds_one_call) {
  sycl::queue queue(gpu(), in_order);
  const auto round_trip = [&] { launch(queue, [] {}).wait(); };
  round_trip();
  mock_cuda::take_calls();
  round_trip();
  queue.wait();
  EXPECT_EQ(mock_cuda::take_calls(), (call_counts{{"cuLaunchKernel", 1}, {"cuStreamSynchronize", 1}}));
}

TEST(steady_state, a_buffer_made_in_each_turn_reuses_its_memory_without_waiting) {
  sycl::queue queue(gpu());
  for (int turn = 0; turn < 200; ++turn) {
    if (turn == 100)
      mock_cuda::take_calls();
    sycl::buffer<int> temporary(1000);
    queue.submit([&](sycl::handler &cgh) {
      const sycl::accessor values(temporary, cgh, sycl::write_only);
      launch(cgh, [=] { values[0] = turn; });
    });
  }
  EXPECT_EQ(mock_cuda::take_calls(), (call_counts{{"cuLaunchKernel", 100}}));
}

TEST(events, a_held_event_is_waited_for_without_later_work) {
  sycl::queue queue(gpu(), in_order);
  const pinned step(queue);
  const sycl::event first = launch(queue, [at = step.get()] { *at = 1; });
  launch(queue, [at = step.get()] { *at = 2; });
  first.wait();
  EXPECT_EQ(*step, 1);
}

TEST(events, a_wait_that_lacked_a_marker_makes_the_next_one_exact) {
  sycl::queue queue(gpu());
  const pinned step(queue);
  int number = 0;
  sycl::buffer<int> numbers(&number, 1);
  for (int turn = 1; turn <= 2; ++turn) {
    increment(queue, numbers);
    launch(queue, [=, at = step.get()] { *at = turn; });
    const sycl::host_accessor seen(numbers);
  }
  EXPECT_EQ(*step, 1);
}

TEST(events, markers_of_events_that_no_one_waits_for_are_reused) {
  sycl::queue queue(gpu(), {sycl::property::queue::enable_profiling()});
  mock_cuda::take_calls();
  for (int n = 0; n < 5000; ++n)
    launch(queue, [] {});
  EXPECT_LT(mock_cuda::take_calls()["cuEventCreate"], 1000);
  queue.wait();
}

TEST(events, a_pinned_copy_overlaps_kernels_only_on_an_out_of_order_queue) {
  for (const bool ordered : {false, true}) {
    sycl::queue queue(gpu(), ordered ? in_order : sycl::property_list());
    constexpr std::size_t count = 1 << 18;
    const pinned host(queue, count), ran(queue);
    int *device = sycl::malloc_device<int>(count, queue);
    launch(queue, [at = ran.get()] { *at = 1; });
    queue.copy(host.get(), device, count).wait();
    EXPECT_EQ(*ran, ordered);
    sycl::free(device, queue);
  }
}

TEST(events, a_completion_hook_runs_after_the_action_and_before_the_event_ends) {
  sycl::queue queue(gpu());
  int reported = 0;
  queue
      .submit([&](sycl::handler &cgh) {
        falx::runtime::command_group &group = falx::detail::group_of(cgh);
        auto *slot = static_cast<int *>(falx::runtime::scratch(group, 4, falx::runtime::side::host).data);
        falx::runtime::on_completion(group, [&reported, slot] { reported = *slot; });
        launch(cgh, [=] { *slot = 5; });
      })
      .wait();
  EXPECT_EQ(reported, 5);
}

// The driver delivers what kernels print at a wait, and not at a query.
TEST(events, the_driver_is_asked_to_wait_even_after_polling) {
  sycl::queue queue(gpu());
  const sycl::event done = launch(queue, [] {});
  mock_cuda::take_calls();
  while (done.get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete) {
  }
  done.wait();
  EXPECT_EQ(mock_cuda::take_calls()["cuEventSynchronize"], 1);

  for (const bool for_event : {false, true}) {
    const sycl::event last = launch(queue, [] {});
    while (!queue.khr_empty()) {
    }
    for_event ? last.wait() : queue.wait();
    EXPECT_EQ(mock_cuda::take_calls()["cuStreamSynchronize"], 1);
  }
}

TEST(back_pressure, the_submitter_does_not_run_far_ahead_of_host_tasks) {
  sycl::queue queue(cpu(), in_order);
  std::atomic<int> done = 0;
  int furthest = 0;
  for (int n = 1; n <= 60'000; ++n) {
    submit_task(queue, [&] {
      if (++done % 64 == 0)
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    });
    furthest = std::max(furthest, n - done);
  }
  queue.wait();
  EXPECT_LT(furthest, 35'000); // Leaves room for one stall of a busy machine.
}

TEST(back_pressure, a_queue_that_the_submitter_holds_up_takes_any_number) {
  sycl::queue queue(gpu());
  int count = 0;
  {
    sycl::buffer<int> counter(&count, 1);
    const sycl::host_accessor hold(counter);
    for (int n = 0; n < 40'000; ++n)
      increment(queue, counter);
  }
  EXPECT_EQ(count, 40'000);
}

// A sanitizer hides how much memory is taken, so there it is enough that the commands get packed.
#ifdef FALX_SANITIZED
constexpr unsigned many_commands = 12'000;
#else
constexpr unsigned many_commands = 300'000;
#endif

TEST(back_pressure, commands_that_are_held_up_keep_their_order_and_take_little_memory) {
  constexpr unsigned count = many_commands, period = count / 6 + 1;
  const auto step = [](unsigned value, unsigned n) { return value * 31 + n; };
  unsigned expected = 0;
  for (unsigned n = 0; n < count; ++n)
    expected = step(n % period == 0 ? n : expected, n);

  for (sycl::queue queue : {sycl::queue(cpu()), sycl::queue(gpu(), in_order)}) {
    sycl::buffer<unsigned> value(1);
    sycl::event kept;
    {
      const sycl::host_accessor hold(value);
      const std::size_t before = mallinfo2().uordblks;
      for (unsigned n = 0; n < count; ++n) {
        if (n % period == 0)
          queue.submit([&](sycl::handler &cgh) { cgh.fill(sycl::accessor(value, cgh), n); });
        const sycl::event last = queue.submit([&](sycl::handler &cgh) {
          const sycl::accessor state(value, cgh);
          launch(cgh, [=] { state[0] = step(state[0], n); });
        });
        if (n == count / 2)
          kept = last;
      }
      EXPECT_LT(mallinfo2().uordblks, before + (std::size_t{40} << 20));
      EXPECT_EQ(kept.get_info<sycl::info::event::command_execution_status>(),
                sycl::info::event_command_status::submitted);
    }
    kept.wait();
    EXPECT_EQ(sycl::host_accessor(value)[0], expected);
  }
}

TEST(back_pressure, so_do_those_that_wait_only_for_one_host_task) {
  sycl::queue queue(gpu());
  const pinned count(queue, 2);
  std::promise<void> open_first, open_second;
  const sycl::event first = submit_task(queue, [&] { open_first.get_future().wait(); });
  const sycl::event second = submit_task(queue, [&] { open_second.get_future().wait(); });
  const std::size_t before = mallinfo2().uordblks;
  constexpr int held = many_commands / 3 * 2;
  for (int n = 0; n < held; ++n)
    launch(queue, [at = count.get()] { ++*at; }, {first});
  EXPECT_LT(mallinfo2().uordblks, before + (std::size_t{40} << 20));

  // A command that waits for something else is not caught behind them.
  sycl::event other = launch(queue, [at = count.get() + 1] { ++*at; }, {second});
  open_second.set_value();
  other.wait();
  EXPECT_EQ(count.get()[0], 0);
  EXPECT_EQ(count.get()[1], 1);
  open_first.set_value();
  queue.wait();
  EXPECT_EQ(*count, held);
}

TEST(host_tasks, run_side_by_side_and_drop_their_captures_before_they_end) {
  sycl::queue queue(cpu());
  std::promise<void> second_started;
  auto captured = std::make_shared<int>();
  queue.submit(
      [&](sycl::handler &cgh) { cgh.host_task([&, captured] { second_started.get_future().wait(); }); });
  submit_task(queue, [&] { second_started.set_value(); });
  queue.wait();
  EXPECT_EQ(captured.use_count(), 1);
}

TEST(host_tasks, may_hold_the_last_copy_of_a_buffer_that_later_commands_use) {
  sycl::queue queue(gpu());
  std::promise<void> go, written;
  {
    sycl::buffer<int> numbers(std::shared_ptr<int>(new int(0),
                                                   [&](const int *value) {
                                                     EXPECT_EQ(*value, 2);
                                                     delete value;
                                                     written.set_value();
                                                   }),
                              1);
    queue.submit([&](sycl::handler &cgh) {
      const sycl::accessor values(numbers, cgh, sycl::read_write_host_task);
      cgh.host_task([&go, values, numbers] { go.get_future().wait(), ++values[0]; });
    });
    increment(queue, numbers);
  }
  go.set_value();
  written.get_future().wait();
}

TEST(refusals, a_shape_beyond_the_limits_is_named_with_its_numbers) {
  sycl::queue queue(gpu());
  EXPECT_TRUE(
      throws([&] { launch_groups<0>(queue, {{1, 1, 1}, {64, 32, 1}, 0}); }, errc::nd_range,
             "test_kernel cannot have work-groups of 32 x 64 items: on 'Mock GPU 0' its limit is 1024"));
  EXPECT_TRUE(throws([&] { launch_groups<0>(queue, {{1, 1, 1}, {1, 1, 1}, 200'000}); },
                     errc::memory_allocation,
                     "asks for 200000 bytes of local memory, and 'Mock GPU 0' has 101376"));
  EXPECT_TRUE(throws([&] { launch_groups<0>(queue, {{1ULL << 40, 1ULL << 20, 1}, {32, 1, 1}, 0}); },
                     errc::nd_range, "1048576 x 1099511627776 work-groups"));
  launch_groups<0>(queue, {{2, 100'000, 1}, {32, 32, 1}, 100'000});
}

TEST(refusals, so_is_what_the_attributes_ask_for_in_vain) {
  sycl::queue queue(gpu());
  const falx::abi::geometry shape{{1, 1, 1}, {8, 4, 1}, 0};
  EXPECT_TRUE(throws([&] { launch_groups<1>(queue, shape, {{4, 8, 1}, {}, 0, {}, 0, 0}); }, errc::nd_range,
                     "its reqd_work_group_size is 8 x 4"));
  EXPECT_TRUE(throws([&] { launch_groups<2>(queue, shape, {{64, 64, 1}, {}, 0, {}, 0, 0}); },
                     errc::kernel_not_supported, "needs work-groups of 64 x 64 items"));
  EXPECT_TRUE(throws([&] { launch_groups<2>(queue, shape, {{}, {}, 64, {}, 0, 64}); },
                     errc::kernel_not_supported, "needs sub-groups of 64 items"));
  EXPECT_TRUE(throws(
      [&] { launch_groups<2>(queue, shape, {{}, {}, 0, falx::abi::aspect_set(sycl::aspect::cpu), 0, 0}); },
      errc::kernel_not_supported, "needs aspect cpu, which 'Mock GPU 0' does not have"));
}

TEST(refusals, a_group_with_two_actions_does_neither) {
  sycl::queue queue(gpu());
  const pinned value(queue);
  const auto two_actions = [&](sycl::handler &cgh) {
    cgh.fill(value.get(), 1, 1);
    cgh.fill(value.get(), 2, 1);
  };
  EXPECT_TRUE(throws([&] { queue.submit(two_actions); }, errc::invalid, "at most one action"));
  queue.wait();
  EXPECT_EQ(*value, 0);
}

TEST(refusals, a_wrong_pointer_is_named) {
  sycl::queue queue(gpu());
  int on_stack[8] = {};
  int *device = sycl::malloc_device<int>(4, queue);
  EXPECT_TRUE(throws([&] { queue.copy(on_stack, device + 1, 4); }, errc::invalid,
                     "destination of 16 bytes, at offset 4, overruns its USM allocation of 16 bytes"));
  EXPECT_TRUE(throws([&] { queue.memcpy(device, nullptr, 4); }, errc::invalid,
                     "source of 4 bytes is a null pointer"));
  EXPECT_TRUE(throws([&] { sycl::free(on_stack, queue); }, errc::invalid, "no live USM allocation"));
  EXPECT_TRUE(
      throws([&] { sycl::free(device + 2, queue); }, errc::invalid, "8 bytes into the allocation of 16"));
  sycl::free(device, queue);
  EXPECT_TRUE(throws([&] { sycl::free(device, queue); }, errc::invalid, "twice"));
}

TEST(refusals, a_wait_for_the_waiting_thread_ends_and_leaves_the_queue_usable) {
  sycl::queue queue(gpu()), own(cpu());
  submit_task(
      own, [&] { EXPECT_TRUE(throws([&] { own.wait(); }, errc::invalid, "the host task that is waiting")); });
  int count = 0;
  {
    sycl::buffer<int> counter(&count, 1);
    const sycl::host_accessor hold(counter);
    increment(queue, counter);
    EXPECT_TRUE(throws([&] { queue.wait(); }, errc::invalid, "a host accessor of the waiting thread"));
  }
  own.wait();
  EXPECT_EQ(count, 1);
}
