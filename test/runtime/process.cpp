// Settings, start-up and exit. The runtime reads its settings once, so most of these run in a new process.
#include "support.hpp"

#include <falx/api/bundle/kernel_id.hpp>

#include <dlfcn.h>
#include <unistd.h>

#include <fstream>
#include <future>
#include <sstream>

using namespace test;
using sycl::errc;
using ::testing::ExitedWithCode;

namespace {

using settings = std::vector<std::pair<const char *, std::string>>;

void in_new_process(const settings &environment, const std::function<void()> &work, const char *output = "") {
  EXPECT_EXIT(
      {
        for (const auto &[name, value] : environment)
          setenv(name, value.c_str(), 1);
        work();
        exit_with_verdict();
      },
      ExitedWithCode(0), output);
}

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
      {"FALX_DEVICE", "gpu", errc::invalid, "FALX_DEVICE=gpu is not valid; the values are cuda, cuda:N, cpu"},
      {"FALX_DEVICE", "cuda:-1", errc::invalid, "is not valid"},
      {"FALX_DEVICE", "cuda:2", errc::runtime, "has devices 0 to 1, all hidden by FALX_DEVICE=cuda:2"},
      {"ONEAPI_DEVICE_SELECTOR", "cuda", errc::invalid, "write terms such as"},
      {"FALX_SHARED_MEMORY", "fast", errc::invalid, "managed and pinned"},
      {"FALX_DISABLE", "spin,huge_pages", errc::invalid, "'huge_pages'; the valid names are all, "},
      {"FALX_TRACE", "/dev/null/trace.json", errc::invalid, "cannot write FALX_TRACE"},
      {"MOCK_CUDA_GPUS", "0", errc::runtime, "CUDA_ERROR_NO_DEVICE"},
      {"MOCK_CUDA_VERSION", "10020", errc::runtime, "too old: it supports CUDA 10.2"},
  };
  for (const auto &each : cases)
    in_new_process({{std::get<0>(each), std::get<1>(each)}}, [&] {
      EXPECT_TRUE(throws([] { sycl::device{sycl::gpu_selector_v}; }, std::get<2>(each), std::get<3>(each)));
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
      "a buffer of 4 bytes was not written back");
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
      "was not written back.*CUDA_ERROR_ILLEGAL_ADDRESS");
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
