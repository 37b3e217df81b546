// Buffers that move, the kinds of USM, native handles, and a driver that fails.
#include "support.hpp"

#include "entry_points.hpp"

#include <falx/ext/cuda.hpp>
#include <falx/ext/oneapi/device_global.hpp>
#include <falx/ext/oneapi/queue_hints.hpp>

#include <numeric>

using namespace test;
using sycl::errc;
constexpr sycl::backend cuda = sycl::backend::cuda;

namespace {

int copies() { return mock_cuda::take_calls()["cuMemcpyAsync"]; }

void read(sycl::queue &queue, sycl::buffer<int> &numbers) {
  queue.submit([&](sycl::handler &cgh) {
    const sycl::accessor values(numbers, cgh, sycl::read_only);
    launch(cgh, [=] { EXPECT_EQ(mock_cuda::gpu_of(&values[0]), mock_cuda::running_gpu()); });
  });
}

/// Collects the messages of a queue's asynchronous errors.
sycl::async_handler noting(std::string &messages) {
  return [&messages](const sycl::exception_list &errors) {
    for (const std::exception_ptr &error : errors)
      try {
        std::rethrow_exception(error);
      } catch (const std::exception &known) {
        messages += known.what();
      }
  };
}

} // namespace

TEST(buffers, move_between_gpus_directly_and_only_when_stale) {
  sycl::queue first(gpu(0)), second(gpu(1)), host(cpu());
  std::vector<int> data(100, 0);
  {
    sycl::buffer numbers(data);
    copies();
    increment(first, numbers);
    increment(second, numbers);
    EXPECT_EQ(copies(), 2);
    read(first, numbers);
    read(second, numbers);
    read(first, numbers);
    EXPECT_EQ(copies(), 1);
    increment(host, numbers).wait();
    EXPECT_EQ(copies(), 1);
  }
  EXPECT_EQ(copies(), 0);
  EXPECT_EQ(data, std::vector<int>(100, 3));
}

TEST(buffers, are_not_copied_in_for_no_init_nor_out_if_only_read) {
  sycl::queue queue(gpu());
  std::vector<int> input(8, 1), output(8);
  copies();
  {
    sycl::buffer from(input), to(output);
    queue.submit([&](sycl::handler &cgh) {
      cgh.copy(sycl::accessor(from, cgh, sycl::read_only),
               sycl::accessor(to, cgh, sycl::write_only, sycl::no_init));
    });
  }
  EXPECT_EQ(copies(), 3);
  EXPECT_EQ(output, input);
}

TEST(buffers, a_host_accessor_holds_back_only_its_own_sub_buffer) {
  sycl::queue queue(gpu());
  std::vector<int> data(4, 0);
  {
    sycl::buffer whole(data);
    sycl::buffer<int> left(whole, 0, 2), right(whole, 2, 2);
    const sycl::host_accessor held(left), again(left);
    increment(queue, right).wait();
    increment(queue, whole);
    held[0] = 10, again[1] = 20;
  }
  EXPECT_EQ(data, (std::vector{11, 21, 2, 2}));
}

TEST(buffers, boxes_of_different_shapes_are_copied_and_filled_in_linear_order) {
  for (const sycl::device &device : {gpu(), cpu()}) {
    sycl::queue queue(device);
    std::vector<int> cube(4 * 4 * 4), sheet(5 * 5, -1);
    std::iota(cube.begin(), cube.end(), 0);
    {
      sycl::buffer<int, 3> from(cube.data(), {4, 4, 4});
      sycl::buffer<int, 2> to(sheet.data(), {5, 5});
      queue.submit([&](sycl::handler &cgh) {
        cgh.copy(sycl::accessor(from, cgh, sycl::range(2, 3, 2), sycl::id(1, 1, 1), sycl::read_only),
                 sycl::accessor(to, cgh, sycl::range(4, 3), sycl::id(1, 1), sycl::write_only));
      });
      queue.submit([&](sycl::handler &cgh) {
        cgh.fill(sycl::accessor(from, cgh, sycl::range(2, 3, 2), sycl::id(1, 1, 1), sycl::write_only), -7);
      });
    }
    EXPECT_EQ(sheet, (std::vector{-1, -1, -1, -1, -1, -1, 21, 22, 25, -1, -1, 26, 29,
                                  30, -1, -1, 37, 38, 41, -1, -1, 42, 45, 46, -1}));
    for (int n = 0; n < 64; ++n)
      EXPECT_EQ(cube[n], std::count(sheet.begin(), sheet.end(), n) != 0 ? -7 : n);
  }
}

TEST(usm, each_kind_is_the_drivers_and_is_known_to_its_context_alone) {
  const sycl::queue queue(gpu(1));
  const sycl::context other(gpu(1));
  using mock = mock_cuda::memory_kind;
  for (const auto &[kind, backing] : {std::pair{sycl::usm::alloc::device, mock::device},
                                      {sycl::usm::alloc::host, mock::pinned},
                                      {sycl::usm::alloc::shared, mock::managed}}) {
    const std::size_t before = mock_cuda::live_allocations();
    char *bytes = sycl::aligned_alloc<char>(4096, 10, queue, kind);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes) % 4096, 0U);
    EXPECT_EQ(mock_cuda::kind_of(bytes), backing);
    EXPECT_EQ(sycl::get_pointer_type(bytes + 9, queue.get_context()), kind);
    EXPECT_EQ(sycl::get_pointer_type(bytes + 10, queue.get_context()), sycl::usm::alloc::unknown);
    EXPECT_EQ(sycl::get_pointer_type(bytes, other), sycl::usm::alloc::unknown);
    EXPECT_EQ(sycl::get_pointer_device(bytes, queue.get_context()),
              gpu(kind == sycl::usm::alloc::host ? 0 : 1));
    sycl::free(bytes, queue);
    EXPECT_EQ(mock_cuda::live_allocations(), before);
  }
}

TEST(usm, too_much_is_refused_but_not_for_the_sake_of_the_pool) {
  sycl::queue queue(gpu(1));
  EXPECT_EQ(sycl::malloc_device(2 * mock_cuda::memory_bytes, queue), nullptr);
  EXPECT_EQ(sycl::malloc_device<int>(SIZE_MAX / 2, queue), nullptr);
  EXPECT_EQ(sycl::malloc_shared(2 * mock_cuda::memory_bytes, queue), nullptr);
  sycl::buffer<int> huge(mock_cuda::memory_bytes);
  EXPECT_TRUE(throws([&] { read(queue, huge); }, errc::memory_allocation,
                     "no room for 1073741824 bytes on 'Mock GPU 1'"));
  {
    sycl::buffer<int> pooled(mock_cuda::memory_bytes / 64);
    read(queue, pooled);
  }
  void *nearly_all = sycl::malloc_device(mock_cuda::memory_bytes - 4096, queue);
  EXPECT_NE(nearly_all, nullptr);
  sycl::free(nearly_all, queue);
}

sycl::ext::oneapi::experimental::device_global<int[2]> pair_of_numbers{3, 4};

TEST(usm, each_gpu_has_its_own_device_global_with_the_initial_value) {
  sycl::queue first(gpu(0), in_order), second(gpu(1), in_order);
  const int nine = 9;
  std::vector<int> seen(4);
  first.copy(&nine, pair_of_numbers, 1, 1);
  first.copy(pair_of_numbers, seen.data()).wait();
  second.copy(pair_of_numbers, seen.data() + 2).wait();
  EXPECT_EQ(seen, (std::vector{3, 9, 3, 4}));
  EXPECT_TRUE(
      throws([&] { first.copy(&nine, pair_of_numbers, 1, 2); }, errc::invalid, "device_global of 8 bytes"));
}

TEST(usm, what_the_cpu_does_to_a_device_global_does_not_reach_a_gpu) {
  static sycl::ext::oneapi::experimental::device_global<int[3]> numbers{0, 4, 0};
  const int changed[] = {1, 2, 3};
  std::vector<int> seen(3, -1);
  sycl::queue(cpu()).copy(changed, numbers).wait();
  sycl::queue(gpu()).copy(numbers, seen.data()).wait();
  EXPECT_EQ(seen, (std::vector{0, 4, 0}));
}

TEST(usm, an_impossible_allocation_is_null) {
  for (const sycl::queue &queue : {sycl::queue(gpu()), sycl::queue(cpu())})
    for (const sycl::usm::alloc kind :
         {sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared})
      EXPECT_EQ(sycl::malloc(std::size_t{1} << 50, queue, kind), nullptr);
}

TEST(usm, round_sizes_lie_closely_but_never_touch) {
  const sycl::queue queue(gpu());
  const std::size_t live = mock_cuda::live_allocations();
  for (const std::size_t bytes : {1 << 20, 2 << 20}) {
    std::vector<char *> starts(64);
    for (char *&start : starts)
      start = sycl::malloc_device<char>(bytes, queue);
    EXPECT_LT(mock_cuda::live_allocations(), live + 10); // The driver rounds each of these up.
    std::sort(starts.begin(), starts.end());
    std::size_t least = SIZE_MAX;
    for (std::size_t n = 1; n < starts.size(); ++n)
      least = std::min<std::size_t>(least, starts[n] - starts[n - 1]);
    EXPECT_GT(least, bytes);
    EXPECT_LE(least, bytes + 512);
    for (char *start : starts)
      sycl::free(start, queue);
    EXPECT_EQ(mock_cuda::live_allocations(), live);
  }
}

TEST(failures, machine_code_that_the_driver_refuses_falls_back_to_ptx) {
  const auto refuse = [](const char *function, int error, auto store) {
    using code = kernel_code<decltype(store)>;
    static const mock_cuda::image machine_code{"mock", sizeof store, [](const void *) { ADD_FAILURE(); }};
    static falx::abi::variant variants[] = {code::variant, code::variant};
    variants[0].runs_on = falx::abi::target::cubin;
    variants[0].architecture = 90;
    variants[0].code = &machine_code;
    sycl::queue queue(gpu());
    code::compiled.variants = variants;
    code::compiled.variant_count = 2;
    const std::size_t modules = mock_cuda::live_modules();
    mock_cuda::fail(function, static_cast<mock_cuda::error>(error));
    launch(queue, store).wait();
    EXPECT_EQ(mock_cuda::live_modules(), modules + 1);
  };
  int runs = 0;
  refuse("cuModuleLoadDataEx", 200, [at = &runs] { ++*at; });
  refuse("cuModuleLoadDataEx", 209, [at = &runs] { ++*at; });
  refuse("cuModuleGetFunction", 209, [at = &runs] { ++*at; });
  EXPECT_EQ(runs, 3);
}

TEST(failures, a_refused_launch_throws_and_changes_nothing) {
  sycl::queue queue(gpu());
  int count = 0;
  {
    sycl::buffer<int> counter(&count, 1);
    for (const char *function : {"cuMemcpyAsync", "cuLaunchKernel"}) {
      mock_cuda::fail(function, mock_cuda::invalid_value);
      EXPECT_TRUE(throws([&] { increment(queue, counter); }, errc::runtime,
                         "invalid argument (CUDA_ERROR_INVALID_VALUE)"));
    }
    increment(queue, counter);
  }
  EXPECT_EQ(count, 1);
}

TEST(failures, a_rectangle_that_the_driver_refuses_is_copied_by_rows) {
  sycl::queue queue(gpu());
  int whole[3][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10, 11}};
  std::array<int, 4> corner{};
  sycl::buffer<int, 2> table(&whole[0][0], {3, 4});
  mock_cuda::take_calls();
  mock_cuda::fail("cuMemcpy2DAsync_v2", mock_cuda::invalid_value);
  queue
      .submit([&](sycl::handler &cgh) {
        cgh.copy(sycl::accessor(table, cgh, sycl::range(2, 2), sycl::id(1, 2), sycl::read_only),
                 corner.data());
      })
      .wait();
  EXPECT_EQ(mock_cuda::take_calls()["cuMemcpy2DAsync_v2"], 1);
  EXPECT_EQ(corner, (std::array{6, 7, 10, 11}));
}

TEST(failures, a_large_closure_needs_no_memory_pool) {
  sycl::queue queue(gpu());
  const pinned last(queue);
  std::array<int, 2000> large{};
  large.back() = 7;
  const std::size_t live = mock_cuda::live_allocations();
  mock_cuda::fail("cuMemAllocAsync", mock_cuda::not_supported);
  launch(queue, [large, at = last.get()] { *at = large.back(); }).wait();
  EXPECT_EQ(*last, 7);
  EXPECT_EQ(mock_cuda::live_allocations(), live);
}

TEST(failures, a_driver_too_old_for_the_kernel_says_so) {
  sycl::queue queue(gpu());
  mock_cuda::fail("cuModuleLoadDataEx", mock_cuda::unsupported_ptx_version);
  EXPECT_TRUE(throws([&] { launch(queue, [] {}); }, errc::build, "update the NVIDIA driver"));
}

TEST(failures, those_of_deferred_commands_and_write_backs_reach_the_handler) {
  std::string messages;
  sycl::queue queue(gpu(), noting(messages));
  int count = 0;
  {
    sycl::buffer<int> counter(&count, 1);
    {
      const sycl::host_accessor hold(counter);
      increment(queue, counter);
      mock_cuda::fail("cuLaunchKernel", mock_cuda::invalid_value);
    }
    queue.wait_and_throw();
    EXPECT_NE(messages.find("launching the kernel test_kernel"), std::string::npos) << messages;
    mock_cuda::fail("cuMemcpyAsync", mock_cuda::illegal_address);
  }
  queue.throw_asynchronous();
  EXPECT_NE(messages.find("a buffer of 4 bytes was not written back"), std::string::npos) << messages;
}

// Fails each call of each function in turn. The result is right, or someone was told.
TEST(failures, no_single_failing_call_goes_unnoticed_or_hangs) {
  const auto work = [](std::string &messages) {
    std::vector<int> data(1 << 17, 0);
    try {
      sycl::queue first(gpu(0), noting(messages), {sycl::property::queue::enable_profiling()});
      sycl::queue second(gpu(1), noting(messages)), host(cpu(), noting(messages));
      sycl::buffer numbers(data);
      for (sycl::queue *queue : {&first, &second, &host, &first})
        increment(*queue, numbers);
    } catch (const sycl::exception &error) {
      messages += error.what();
    }
    return data.back();
  };
  std::string messages;
  mock_cuda::take_calls();
  ASSERT_EQ(work(messages), 4);
  for (const auto &[function, calls] : mock_cuda::take_calls())
    for (int skip = 0; skip < std::min(calls, 6); ++skip) {
      messages.clear();
      mock_cuda::fail(function, mock_cuda::out_of_memory, skip);
      EXPECT_TRUE(work(messages) == 4 || !messages.empty()) << function << " after " << skip;
      mock_cuda::stop_failing();
    }
  mock_cuda::take_violations(); // A failure to set the context is only found by the call that needs it.
}

TEST(interop, native_work_is_finished_before_what_depends_on_it) {
  for (const bool on_host : {true, false}) {
    sycl::queue queue(gpu(1)), host(cpu());
    int value = 0;
    {
      sycl::buffer<int> number(&value, 1);
      queue.submit([&](sycl::handler &cgh) {
        const sycl::accessor place(number, cgh, sycl::write_only);
        const auto store = [=](const sycl::interop_handle &native) {
          CUctx_st *current = nullptr;
          cuCtxGetCurrent(&current);
          EXPECT_EQ(current, native.get_native_context<cuda>());
          EXPECT_EQ(native.get_native_device<cuda>(), 1);
          cuMemsetD32Async(reinterpret_cast<void *>(native.get_native_mem<cuda>(place)), 41, 1,
                           native.get_native_queue<cuda>());
        };
        on_host ? cgh.host_task(store) : cgh.ext_codeplay_enqueue_native_command(store);
      });
      increment(host, number);
    }
    EXPECT_EQ(value, 42);
  }
}

TEST(interop, a_chain_of_native_commands_never_waits) {
  sycl::queue queue(gpu());
  const pinned value(queue);
  mock_cuda::take_calls();
  for (unsigned n = 1; n <= 10; ++n)
    queue.submit([&](sycl::handler &cgh) {
      cgh.ext_codeplay_enqueue_native_command([n, at = value.get()](const sycl::interop_handle &native) {
        cuMemsetD32Async(at, n, 1, native.get_native_queue<cuda>());
      });
    });
  EXPECT_EQ(*value, 0);
  queue.wait();
  EXPECT_EQ(*value, 10);
}

TEST(interop, a_native_command_may_be_the_first_to_ask_for_the_queues_stream) {
  sycl::queue queue(gpu());
  const pinned value(queue);
  queue.submit([&](sycl::handler &cgh) {
    cgh.ext_codeplay_enqueue_native_command([queue, at = value.get()](const sycl::interop_handle &) {
      cuMemsetD32Async(at, 7, 1, sycl::get_native<cuda>(queue));
    });
  });
  queue.wait();
  EXPECT_EQ(*value, 7);
}

TEST(interop, a_queue_of_high_priority_shares_no_stream_with_ordinary_ones) {
  const auto priority_with = [](const sycl::property_list &properties) {
    return mock_cuda::priority_of(
        sycl::get_native<sycl::backend::ext_oneapi_cuda>(sycl::queue(gpu(), properties)));
  };
  for (int round = 0; round < 2; ++round) {
    EXPECT_LT(priority_with({sycl::ext::oneapi::property::queue::priority_high()}), 0);
    EXPECT_EQ(priority_with({}), 0);
  }
}

TEST(interop, sycl_objects_are_made_over_the_users_own) {
  const sycl::device device = sycl::make_device<cuda>(1);
  EXPECT_EQ(device, gpu(1));
  CUctx_st *primary = sycl::get_native<cuda>(sycl::context(device));
  const sycl::context context = sycl::make_context<cuda>(primary);
  EXPECT_EQ(context.get_devices(), std::vector{device});

  CUstream_st *producer = nullptr, *consumer = nullptr;
  CUevent_st *produced = nullptr;
  void *memory = nullptr;
  cuCtxSetCurrent(primary);
  cuStreamCreateWithPriority(&producer, 0, 0), cuStreamCreateWithPriority(&consumer, 0, 0);
  cuEventCreate(&produced, 0);
  cuMemAlloc_v2(&memory, 3 * sizeof(int));
  cuMemsetD32Async(memory, 5, 3, producer), cuEventRecord(produced, producer);
  {
    sycl::queue queue = sycl::make_queue<cuda>(consumer, device.get_platform().khr_get_default_context());
    sycl::queue host(cpu());
    EXPECT_EQ(queue.get_device(), device);
    EXPECT_EQ(sycl::get_native<cuda>(queue), consumer);
    sycl::buffer<int> numbers = sycl::make_buffer<cuda, int>(
        reinterpret_cast<std::uintptr_t>(memory), context, sycl::make_event<cuda>(produced, context));
    EXPECT_EQ(numbers.size(), 3U);
    const sycl::event done = increment(queue, numbers);
    cuEventSynchronize(sycl::get_native<cuda>(done));
    EXPECT_EQ(static_cast<int *>(memory)[2], 6);
    increment(host, numbers);
  }
  EXPECT_EQ(static_cast<int *>(memory)[2], 7);
  cuMemFree_v2(memory);
}

TEST(interop, the_default_stream_is_that_of_the_queues_gpu) {
  const sycl::context context(gpu(1));
  sycl::queue queue = sycl::make_queue<cuda>(nullptr, context);
  const pinned where(queue);
  launch(queue, [] {}).wait();
  cuCtxSetCurrent(sycl::get_native<cuda>(sycl::context(gpu(0))));
  launch(queue, [at = where.get()] { *at = mock_cuda::running_gpu(); }).wait();
  EXPECT_EQ(*where, 1);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how CUDA defines it.
  auto *const per_thread = reinterpret_cast<CUstream_st *>(2);
  EXPECT_TRUE(throws([&] { sycl::make_queue<cuda>(per_thread, context); }, errc::invalid,
                     "per-thread default stream"));
  mock_cuda::leave_context();
}

TEST(interop, the_users_current_context_is_left_as_it_was) {
  CUctx_st *own = sycl::get_native<cuda>(sycl::context(gpu(1))), *current = nullptr;
  sycl::queue queue(gpu(0));
  const pinned count(queue);
  const auto count_once = [&] { launch(queue, [at = count.get()] { ++*at; }).wait(); };
  count_once();
  cuCtxSetCurrent(own);
  count_once();
  cuCtxGetCurrent(&current);
  EXPECT_EQ(current, own);
  EXPECT_EQ(*count, 2);
}

TEST(interop, so_is_it_by_native_commands_and_make_event) {
  const sycl::context context(gpu(0));
  sycl::queue queue(context, gpu(0));
  CUevent_st *native = sycl::get_native<cuda>(launch(queue, [] {}));
  CUctx_st *const other = sycl::get_native<cuda>(sycl::context(gpu(1))), *current = nullptr;
  for (CUctx_st *own : {other, sycl::get_native<cuda>(context), static_cast<CUctx_st *>(nullptr)}) {
    cuCtxSetCurrent(own);
    queue.submit([&](sycl::handler &cgh) {
      cgh.ext_codeplay_enqueue_native_command([=](const sycl::interop_handle &) { cuCtxSetCurrent(other); });
    });
    cuCtxGetCurrent(&current);
    EXPECT_EQ(current, own);
  }
  cuCtxSetCurrent(other);
  sycl::make_event<cuda>(native, context).wait();
  cuCtxGetCurrent(&current);
  EXPECT_EQ(current, other);
}

TEST(interop, the_cpu_has_no_cuda_handles) {
  std::string messages;
  sycl::queue queue(cpu(), noting(messages));
  EXPECT_TRUE(throws([&] { sycl::get_native<cuda>(queue); }, errc::backend_mismatch, "its backend is cpu"));
  EXPECT_TRUE(throws([] { sycl::make_device<cuda>(7); }, errc::invalid, "native device 7"));
  queue.submit([](sycl::handler &cgh) {
    cgh.host_task([](const sycl::interop_handle &native) { native.get_native_queue<cuda>(); });
  });
  queue.wait_and_throw();
  EXPECT_NE(messages.find("no native handles of cuda"), std::string::npos);
}
