// Settings, start-up and exit. The runtime reads its settings once, so most of these run in a new process.
#include "support.hpp"

#include <falx/ext/oneapi/device_global.hpp>

#include <falx/api/bundle/kernel_id.hpp>

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <future>
#include <sstream>
#include <thread>

using namespace test;
using sycl::errc;

namespace {

/// As in "1c": the numbers of the mock's GPUs, then "c" for the CPU.
std::string visible_devices() {
  std::string seen;
  for (const sycl::device &device : sycl::device::get_devices())
    seen += device.is_cpu() ? 'c' : device.get_info<sycl::info::device::name>().back();
  return seen;
}

/// Its buffer is destroyed after the driver has shut down, if it is made before the first queue.
struct engine {
  ~engine() {
    numbers.reset();
    std::cerr << "written back: " << value << '\n';
  }
  void start() {
    queue.emplace(gpu());
    increment(*queue, numbers.emplace(&value, 1));
  }

  int value = 1;
  std::optional<sycl::queue> queue;
  std::optional<sycl::buffer<int>> numbers;
};

/// Runs a kernel, a copy and a host task, and returns their result, which is 1000 more than `value`.
int round_trip(int value) {
  sycl::queue queue(cpu(), in_order);
  constexpr std::size_t count = 1 << 20;
  int *values = sycl::malloc_device<int>(count, queue), last = 0;
  queue.fill(values, value - 1, count);
  launch(queue, [=] { ++values[count - 1]; });
  queue.copy(values + count - 1, &last, 1);
  submit_task(queue, [&] { last += 1000; }).wait_and_throw();
  sycl::free(values, queue);
  return last;
}

/// Whether a child that does this and exits succeeds. One that hangs is killed.
[[maybe_unused]] bool succeeds_in_child(const std::function<bool()> &work) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    std::exit(work() ? 0 : 3);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

template <class Function> Function *open_function(void *&library, const char *name) {
  library = dlopen(UNLOADABLE_KERNEL, RTLD_NOW);
  EXPECT_NE(library, nullptr) << dlerror();
  return reinterpret_cast<Function *>(dlsym(library, name));
}

} // namespace

TEST(settings, choose_the_devices_that_a_program_sees) {
  const std::tuple<const char *, const char *, const char *> cases[] = {
      {"FALX_DEVICE", "", "01c"},
      {"FALX_DEVICE", "cuda", "01"},
      {"FALX_DEVICE", "cuda:1", "1"},
      {"ONEAPI_DEVICE_SELECTOR", "*:gpu", "01"},
      {"ONEAPI_DEVICE_SELECTOR", "CUDA:1;opencl:cpu", "1c"},
      {"ONEAPI_DEVICE_SELECTOR", "!cuda:0", "1c"},
      {"ONEAPI_DEVICE_SELECTOR", "level_zero:*", ""},
  };
  for (const auto &[name, value, devices] : cases)
    in_new_process({{name, value}}, [expected = devices] { EXPECT_EQ(visible_devices(), expected); });
}

TEST(settings, that_hide_the_gpus_leave_the_driver_alone) {
  for (const auto &choice : settings{{"FALX_DEVICE", "cpu"}, {"ONEAPI_DEVICE_SELECTOR", "*:cpu"}})
    in_new_process({choice}, [] {
      EXPECT_EQ(visible_devices(), "c");
      EXPECT_EQ(mock_cuda::take_calls(), mock_cuda::call_counts());
    });
}

TEST(settings, that_make_no_sense_or_leave_no_device_are_explained) {
  const std::tuple<const char *, const char *, errc, const char *> cases[] = {
      {"FALX_DEVICE", "gpu", errc::invalid, "FALX_DEVICE=gpu is not valid; the values are cuda, cuda:N, "},
      {"FALX_DEVICE", "cuda:-1", errc::invalid, "is not valid"},
      {"FALX_DEVICE", "cuda:2", errc::runtime, "has devices 0 to 1, all hidden by FALX_DEVICE=cuda:2"},
      {"ONEAPI_DEVICE_SELECTOR", "cuda", errc::invalid, "write terms such as"},
      {"FALX_SHARED_MEMORY", "fast", errc::invalid, "managed and pinned"},
      {"FALX_DISABLE", "spin,huge_pages", errc::invalid, "'huge_pages'; the valid names are all, "},
      {"FALX_TRACE", "/dev/null/trace.json", errc::invalid, "cannot write FALX_TRACE"},
      {"FALX_PROFILE", "yes", errc::invalid, "the valid values are 0 and 1"},
      {"MOCK_CUDA_GPUS", "0", errc::runtime, "CUDA_ERROR_NO_DEVICE"},
      {"MOCK_CUDA_VERSION", "10020", errc::runtime, "too old: it supports CUDA 10.2"},
  };
  for (const auto &each : cases)
    in_new_process({{std::get<0>(each), std::get<1>(each)}}, [&] {
      EXPECT_TRUE(throws([] { sycl::device{sycl::gpu_selector_v}; }, std::get<2>(each), std::get<3>(each)));
    });
}

TEST(settings, that_leave_the_driver_no_addresses_are_named) {
  in_new_process({}, [] {
    mock_cuda::fail("cuInit", mock_cuda::out_of_memory);
    EXPECT_TRUE(throws([] { sycl::device{sycl::gpu_selector_v}; }, errc::runtime, "protect_shadow_gap=0"));
  });
}

TEST(settings, make_shared_memory_pinned) {
  for (const auto &cause : settings{{"FALX_SHARED_MEMORY", "pinned"}, {"MOCK_CUDA_CONCURRENT_ACCESS", "0"}})
    in_new_process({cause}, [] {
      sycl::queue queue(gpu());
      int *shared = sycl::malloc_shared<int>(1, queue);
      EXPECT_EQ(mock_cuda::kind_of(shared), mock_cuda::memory_kind::pinned);
      EXPECT_EQ(sycl::get_pointer_type(shared, queue.get_context()), sycl::usm::alloc::shared);
      queue.prefetch(shared, sizeof(int)).wait();
      sycl::free(shared, queue);
    });
}

TEST(settings, write_a_trace_of_commands_and_their_dependencies) {
  const std::string path = ::testing::TempDir() + "falx \"trace\" " + std::to_string(getpid()) + ".json";
  setenv("TRACE_OF_THE_TEST", path.c_str(), 0); // The new process has another id.
  in_new_process({{"FALX_TRACE", std::getenv("TRACE_OF_THE_TEST")}}, [] {
    sycl::queue queue(gpu());
    int value = 0;
    sycl::buffer<int> number(&value, 1);
    const sycl::event kernel = increment(queue, number);
    queue.submit([&](sycl::handler &cgh) { cgh.depends_on(kernel), cgh.host_task([] {}); }).wait();
    EXPECT_TRUE(throws([&] { kernel.get_profiling_info<sycl::info::event_profiling::command_end>(); },
                       errc::invalid, "enable_profiling"));
  });
  std::ostringstream trace;
  trace << std::ifstream(path).rdbuf();
  std::remove(path.c_str());
  for (const char *part : {R"("name":"test_kernel")", R"("name":"copy 4 bytes")", R"("name":"host task")",
                           R"({"name":"Mock GPU 0"})", R"("ph":"f")", "}]\n"})
    EXPECT_NE(trace.str().find(part), std::string::npos) << part << " is not in " << trace.str();
}

TEST(globals, start_fresh_on_a_gpu_after_a_kernel_that_the_plugin_has_not_seen) {
  static sycl::ext::oneapi::experimental::device_global<int> counter{7};
  sycl::queue on_cpu(cpu());
  launch(on_cpu, [] { counter = 42; }).wait();
  int first = 0;
  sycl::queue(gpu()).memcpy(&first, counter).wait();
  EXPECT_EQ(first, 7);
  on_cpu.memcpy(&first, counter).wait();
  EXPECT_EQ(first, 42);
}

TEST(exit, a_global_buffer_is_written_back_after_the_driver_has_gone) {
  in_new_process(
      {},
      [] {
        static engine global;
        global.start();
      },
      "written back: 2");
}

TEST(exit, from_a_host_task_does_the_same) {
  in_new_process(
      {},
      [] {
        static engine global;
        global.start();
        std::promise<void> submitted;
        global.queue->submit(
            [&](sycl::handler &cgh) { cgh.host_task([&] { submitted.get_future().wait(), std::exit(0); }); });
        submitted.set_value();
        for (;;)
          pause();
      },
      "written back: 2");
}

TEST(exit, data_that_an_earlier_shutdown_took_is_reported) {
  in_new_process(
      {},
      [] {
        static engine global;
        global.start();
        mock_cuda::shut_down();
      },
      "a buffer of 4 bytes was not written back", 1);
}

TEST(exit, a_lost_device_fails_each_wait_and_its_data_is_reported) {
  in_new_process(
      {},
      [] {
        engine local;
        local.start();
        mock_cuda::lose_devices();
        EXPECT_TRUE(throws([&] { local.queue->wait(); }, errc::runtime, "CUDA_ERROR_ILLEGAL_ADDRESS"));
        EXPECT_TRUE(throws([&] { sycl::host_accessor{*local.numbers}; }, errc::runtime,
                           "CUDA_ERROR_ILLEGAL_ADDRESS"));
      },
      "was not written back.*CUDA_ERROR_ILLEGAL_ADDRESS", 1);
}

TEST(exit, an_error_that_no_handler_takes_is_printed_and_ends_the_program) {
  const auto leave_error = [] {
    sycl::queue queue(cpu());
    queue.submit([](sycl::handler &cgh) { cgh.host_task([] { throw std::runtime_error("from the task"); }); })
        .wait();
  };
  EXPECT_DEATH(leave_error(), "no handler for it: from the task");
}

TEST(unloading, a_library_finishes_its_launches_and_takes_its_kernels_with_it) {
  sycl::queue queue(gpu());
  const pinned value(queue);
  const std::size_t kernels = sycl::get_kernel_ids().size(), modules = mock_cuda::live_modules();
  void *library = dlopen(UNLOADABLE_KERNEL, RTLD_NOW);
  ASSERT_NE(library, nullptr) << dlerror();
  EXPECT_GT(sycl::get_kernel_ids().size(), kernels);
  reinterpret_cast<void (*)(sycl::queue &, int *)>(dlsym(library, "store_seven"))(queue, value.get());
  dlclose(library);
  EXPECT_EQ(*value, 7);
  EXPECT_EQ(sycl::get_kernel_ids().size(), kernels);
  EXPECT_EQ(mock_cuda::live_modules(), modules);
}

TEST(unloading, waits_for_the_librarys_commands_however_long_but_for_no_others) {
  sycl::queue queue(gpu(), in_order), other(cpu());
  const pinned value(queue);
  gate unrelated(other);
  submit_task(queue, [] { std::this_thread::sleep_for(std::chrono::seconds(3)); });
  void *library = nullptr;
  open_function<void(sycl::queue &, int *)>(library, "store_seven")(queue, value.get());
  dlclose(library);
  EXPECT_EQ(*value, 7);
  unrelated.open();
  other.wait();
}

TEST(unloading, waits_for_a_host_task_of_a_library_that_launched_no_kernel) {
  sycl::queue queue(cpu());
  int value = 0;
  void *library = nullptr;
  open_function<void(sycl::queue &, int *)>(library, "store_eight_slowly")(queue, &value);
  dlclose(library);
  EXPECT_EQ(value, 8);
}

TEST(unloading, fails_a_command_that_the_unloading_thread_holds_back) {
  std::size_t errors = 0;
  sycl::queue queue(cpu(), [&](const sycl::exception_list &list) { errors += list.size(); }, in_order);
  int value = 0;
  sycl::buffer<int> counter(1);
  {
    const sycl::host_accessor hold(counter);
    increment(queue, counter);
    void *library = nullptr;
    open_function<void(sycl::queue &, int *)>(library, "store_seven")(queue, &value);
    dlclose(library);
  }
  queue.wait_and_throw();
  EXPECT_EQ(errors, 1U);
  EXPECT_EQ(value, 0);
}

TEST(unloading, a_reloaded_library_has_fresh_device_globals) {
  sycl::queue queue(gpu());
  for (int load = 0; load < 2; ++load) {
    void *library = nullptr;
    EXPECT_EQ(open_function<int(sycl::queue &, int)>(library, "exchange_global")(queue, 9), 5);
    dlclose(library);
  }
}

TEST(exit, waits_for_a_long_host_task) {
  in_new_process(
      {},
      [] {
        sycl::queue queue(cpu());
        submit_task(queue, [] {
          std::this_thread::sleep_for(std::chrono::seconds(5));
          std::cerr << "saved\n";
        });
      },
      "saved");
}

TEST(exit, with_a_failure_does_not_wait_for_a_stuck_host_task) {
  in_new_process(
      {},
      [] {
        sycl::queue queue(cpu());
        const gate never_opened(queue);
        std::exit(7);
      },
      "exits with 1 command unfinished", 7);
}

TEST(exit, runs_what_a_global_host_accessor_held_back) {
  in_new_process(
      {},
      [] {
        static std::optional<sycl::buffer<int>> counter;
        static std::optional<sycl::host_accessor<int>> hold;
        sycl::queue queue(cpu(), in_order);
        hold.emplace(counter.emplace(1));
        increment(queue, *counter);
        submit_task(
            queue, [] { std::this_thread::sleep_for(std::chrono::milliseconds(100)), std::cerr << "ran\n"; });
      },
      "ran");
}

TEST(exit, fails_if_commands_can_never_run) {
  in_new_process(
      {},
      [] {
        sycl::queue queue(cpu());
        sycl::buffer<int> counter(1);
        const sycl::host_accessor hold(counter);
        increment(queue, counter);
        std::exit(0);
      },
      "exits with 1 command unfinished", 1);
}

TEST(late_errors, reach_the_handler_of_a_queue_that_is_gone) {
  std::size_t errors = 0;
  std::promise<void> go;
  const auto captured = std::make_shared<int>();
  const auto count = [&errors, captured](const sycl::exception_list &list) { errors += list.size(); };
  const sycl::event done = sycl::queue(cpu(), count).submit([&](sycl::handler &cgh) {
    cgh.host_task([&] { go.get_future().wait(), throw std::runtime_error("late"); });
  });
  go.set_value();
  done.wait_and_throw();
  EXPECT_EQ(errors, 1U);
  EXPECT_EQ(captured.use_count(), 2); // The runtime has let go of its copy of the handler.
}

TEST(late_errors, end_the_program_if_there_is_no_handler_or_no_one_asks) {
  const auto fail_late = [] {
    std::promise<void> go;
    const sycl::event done = sycl::queue(cpu()).submit([&](sycl::handler &cgh) {
      cgh.host_task([&] { go.get_future().wait(), throw std::runtime_error("the results were not saved"); });
    });
    go.set_value();
    done.wait();
    return done;
  };
  EXPECT_DEATH(fail_late().wait_and_throw(), "no handler for it: the results were not saved");
  in_new_process({}, fail_late, "never asked for: the results were not saved", 1);
}

TEST(threads, leave_signals_to_the_program) {
  in_new_process({}, [] {
    round_trip(1);
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
    kill(getpid(), SIGTERM);
    usleep(100'000);
    int got = 0;
    sigwait(&wanted, &got);
    EXPECT_EQ(got, SIGTERM);
  });
}

TEST(threads, use_all_cores_though_the_main_thread_is_pinned) {
  in_new_process({}, [] {
    cpu_set_t all, one, used;
    sched_getaffinity(0, sizeof all, &all);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    sycl::queue queue(cpu());
    submit_task(queue, [&] { sched_getaffinity(0, sizeof used, &used); }).wait();
    EXPECT_TRUE(CPU_EQUAL(&all, &used));
    std::promise<void> ran; // Not waiting for the queue leaves the kernel to the pool.
    launch(queue, [used = &used, ran = &ran] { sched_getaffinity(0, sizeof *used, used), ran->set_value(); });
    ran.get_future().wait();
    queue.wait();
    EXPECT_TRUE(CPU_EQUAL(&all, &used));
  });
}

// A sanitizer does not allow threads in the child of a process that has several.
#ifndef FALX_SANITIZED
TEST(fork, a_child_can_use_the_cpu_once_all_commands_are_done) {
  in_new_process({}, [] {
    for (int turn = 0; turn < 20; ++turn) {
      EXPECT_EQ(round_trip(75), 1075);
      EXPECT_TRUE(succeeds_in_child([] { return round_trip(150) == 1150; }));
    }
  });
}

TEST(fork, otherwise_the_child_is_told_and_can_exit) {
  for (const bool in_kernel : {false, true})
    in_new_process({}, [=] {
      sycl::queue queue(cpu());
      std::atomic<bool> go = false;
      const auto wait = [go = &go] {
        while (!*go)
          usleep(1000);
      };
      const sycl::event running = in_kernel ? launch(queue, wait) : submit_task(queue, wait);
      EXPECT_TRUE(succeeds_in_child([&] {
        return throws([&] { running.wait(); }, errc::runtime, "forked") &&
               throws([&] { queue.wait(); }, errc::runtime, "forked") &&
               throws([] { round_trip(1); }, errc::runtime, "forked");
      }));
      go = true;
      queue.wait();
    });
}
#endif
