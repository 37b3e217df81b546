// Queues, events, host tasks, USM and device_global, on whichever device there is.
#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <future>
#include <numeric>

namespace {

namespace experimental = sycl::ext::oneapi::experimental;
using ints = std::vector<int>;
using host_ints = std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::host>>;

experimental::device_global<int> total;
experimental::device_global<const int[3],
                            decltype(experimental::properties(experimental::host_access_read,
                                                              experimental::device_image_scope))>
    primes{2, 3, 5};

TEST(queue, shortcuts_take_one_event_or_several_and_any_spelling_of_a_range) {
  sycl::queue queue;
  host_ints values(6, queue);
  int *data = values.data();
  const sycl::event filled = queue.fill(data, 1, 6);
  const sycl::event left = queue.parallel_for(3, filled, [=](sycl::id<1> i) { data[i] += 10; });
  std::vector<sycl::event> both{left, queue.memset(data + 3, 0, 3 * sizeof(int), {filled})};
  const sycl::event last =
      queue.parallel_for({2, 3}, both, [=](sycl::item<2> i) { data[i.get_linear_id()] += 5; });
  queue.single_task({left, last}, [=] { data[5] = -1; }).wait();
  EXPECT_EQ(ints(values.begin(), values.end()), (ints{16, 16, 16, 5, 5, -1}));
}

TEST(queue, large_copies_and_kernels_keep_their_dependencies_across_streams) {
  constexpr std::size_t count = 1 << 20, parts = 4, each = count / parts;
  sycl::queue queue;
  host_ints values(count, queue);
  std::iota(values.begin(), values.end(), 0);
  int *device = sycl::malloc_device<int>(count, queue);
  for (std::size_t first = 0; first < count; first += each) {
    const sycl::event in = queue.copy(&values[first], device + first, each);
    const sycl::event doubled =
        queue.parallel_for(each, in, [=](sycl::id<1> i) { device[first + i[0]] *= 2; });
    queue.copy(device + first, &values[first], each, doubled);
  }
  queue.ext_oneapi_submit_barrier().wait();
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i)
    wrong += values[i] != 2 * static_cast<int>(i);
  EXPECT_EQ(wrong, 0U);
  sycl::free(device, queue);
}

TEST(queue, a_barrier_holds_back_later_commands_behind_a_host_task) {
  sycl::queue queue;
  host_ints value(1, queue);
  std::promise<void> go;
  queue.submit([&](sycl::handler &cgh) { cgh.host_task([&] { go.get_future().wait(), value[0] = 4; }); });
  queue.ext_oneapi_submit_barrier();
  const sycl::event kernel = queue.single_task([at = value.data()] { *at *= 10; });
  EXPECT_EQ(kernel.get_info<sycl::info::event::command_execution_status>(),
            sycl::info::event_command_status::submitted);
  EXPECT_FALSE(queue.khr_empty());
  go.set_value();
  queue.wait();
  EXPECT_EQ(value[0], 40);
  EXPECT_TRUE(queue.khr_empty());
}

TEST(event, times_of_an_in_order_queue_follow_each_other) {
  namespace profiling = sycl::info::event_profiling;
  sycl::queue queue({sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()});
  host_ints values(1000, queue);
  const std::vector<sycl::event> events{
      queue.fill(values.data(), 1, values.size()),
      queue.parallel_for(values.size(), [at = values.data()](sycl::id<1> i) { ++at[i]; })};
  std::uint64_t previous_end = 0;
  for (const sycl::event &event : events) {
    const std::uint64_t start = event.get_profiling_info<profiling::command_start>();
    EXPECT_LE(event.get_profiling_info<profiling::command_submit>(), start);
    EXPECT_LE(start, event.get_profiling_info<profiling::command_end>());
    EXPECT_LE(previous_end, event.get_profiling_info<profiling::command_end>());
    previous_end = event.get_profiling_info<profiling::command_end>();
  }
}

TEST(usm, fills_with_a_pattern_of_any_size_at_any_address) {
  using pattern = std::array<char, 7>;
  sycl::queue queue(sycl::property::queue::in_order{});
  char *device = sycl::malloc_device<char>(1 + 100 * sizeof(pattern), queue);
  std::vector<pattern> seen(100);
  queue.fill(device + 1, pattern{"abcdef"}, seen.size());
  queue.memcpy(seen.data(), device + 1, seen.size() * sizeof(pattern)).wait();
  EXPECT_EQ(seen, std::vector<pattern>(100, pattern{"abcdef"}));
  sycl::free(device, queue);
}

TEST(target, on_cuda_is_true_only_in_a_kernel_on_a_gpu) {
  sycl::queue queue;
  host_ints seen(1, queue);
  queue.single_task([at = seen.data()] { *at = falx::on_cuda() ? 1234567 : 7654321; }).wait();
  EXPECT_EQ(seen[0], queue.get_backend() == sycl::backend::cuda ? 1234567 : 7654321);
  EXPECT_FALSE(falx::on_cuda());
}

TEST(device_global, is_shared_by_kernels_and_copies_and_has_its_initial_value) {
  static_assert(decltype(primes)::has_property<experimental::device_image_scope_key>());
  static_assert(decltype(primes)::get_property<experimental::host_access_key>() ==
                experimental::host_access_read);
  sycl::queue queue(sycl::property::queue::in_order{});
  int value = 100;
  queue.copy(&value, total);
  queue.single_task([] { total = total + primes[0] + primes[2]; });
  queue.single_task([] { total.get() *= primes[1]; });
  queue.memcpy(&value, total).wait();
  EXPECT_EQ(value, 321);
}

TEST(enqueue_functions, launch_with_scratch_memory_between_profiling_tags) {
  sycl::queue queue{sycl::property::queue::in_order()};
  host_ints values(8, queue);
  int *data = values.data();
  const sycl::event start = experimental::submit_profiling_tag(queue);
  experimental::fill(queue, data, 10, 8);
  const experimental::launch_config config(
      sycl::nd_range<1>(8, 4),
      experimental::properties{experimental::work_group_scratch_size(4 * sizeof(int))});
  const auto reverse = [=](sycl::nd_item<1> item) {
    auto *scratch = static_cast<int *>(experimental::get_work_group_scratch_memory());
    scratch[item.get_local_id(0)] = int(item.get_global_id(0));
    item.barrier();
    data[item.get_global_id(0)] += scratch[3 - item.get_local_id(0)];
  };
  experimental::nd_launch(queue, config, reverse);
  experimental::single_task(queue, [=] { data[0] *= falx::is_device() ? -1 : 1; });
  const sycl::event stop = experimental::submit_profiling_tag(queue);
  queue.submit([&](sycl::handler &cgh) { cgh.host_task([] { EXPECT_FALSE(falx::is_device()); }); }).wait();
  EXPECT_EQ(ints(values.begin(), values.end()), (ints{-13, 12, 11, 10, 17, 16, 15, 14}));
  using time = sycl::info::event_profiling::command_end;
  EXPECT_LT(start.get_profiling_info<time>(), stop.get_profiling_info<time>());

  const auto with_an_accessor = [&](sycl::handler &cgh) {
    const sycl::local_accessor<int> other(1, cgh);
    experimental::nd_launch(cgh, config, reverse);
  };
  EXPECT_THROW(queue.submit(with_an_accessor), sycl::exception);
}

TEST(queue, may_promise_to_discard_its_events_unless_it_profiles) {
  const sycl::ext::oneapi::property::queue::discard_events discard;
  EXPECT_TRUE(sycl::queue(discard).has_property<sycl::ext::oneapi::property::queue::discard_events>());
  EXPECT_THROW(sycl::queue({discard, sycl::property::queue::enable_profiling()}), sycl::exception);
}

TEST(device, aligns_sub_buffers_for_the_largest_type) {
  EXPECT_GE(sycl::device().get_info<sycl::info::device::mem_base_addr_align>(),
            8 * sizeof(sycl::vec<std::int64_t, 16>));
}

TEST(device, names_its_architecture) {
  const sycl::device device;
  const experimental::architecture named = device.get_info<experimental::info::device::architecture>();
  EXPECT_EQ(named == experimental::architecture::x86_64, device.is_cpu());
  const bool is_amd = device.get_backend() == sycl::backend::ext_oneapi_hip;
  EXPECT_EQ(device.ext_oneapi_architecture_is(experimental::arch_category::amd_gpu), is_amd);
  EXPECT_EQ(named >= experimental::architecture::nvidia_gpu_sm_70,
            device.get_backend() == sycl::backend::cuda || is_amd);
}

} // namespace
