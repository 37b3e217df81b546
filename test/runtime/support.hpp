// What the runtime's tests share. The process sees two mock GPUs and the CPU.
#pragma once

#include "test_kernel.hpp"

#include <falx/api/devices/selectors.hpp>
#include <falx/api/memory/usm.hpp>

#include <gtest/gtest.h>

#include <future>
#include <optional>

namespace test {

inline const sycl::property_list in_order{sycl::property::queue::in_order()};

inline sycl::device gpu(std::size_t index = 0) {
  return sycl::device::get_devices(sycl::info::device_type::gpu).at(index);
}
inline sycl::device cpu() { return sycl::device(sycl::cpu_selector_v); }

/// Zeroed USM that the host can reach, freed at the end of the scope.
template <class T = int> class pinned {
public:
  explicit pinned(const sycl::queue &queue, std::size_t count = 1)
      : queue_(queue), data_(sycl::malloc_host<T>(count, queue)) {
    std::fill_n(data_, count, T{});
  }
  pinned(const pinned &) = delete;
  pinned &operator=(const pinned &) = delete;
  ~pinned() { sycl::free(data_, queue_); }

  T *get() const { return data_; }
  T &operator*() const { return *data_; }

private:
  sycl::queue queue_;
  T *data_;
};

/// Whether `work` throws a `sycl::exception` with this code, and these words in its message.
::testing::AssertionResult throws(const std::function<void()> &work, sycl::errc code,
                                  const std::string &words);

/// Calls of `operator new` by this thread outside the mock; nothing under a sanitizer, which has its own.
std::optional<std::size_t> allocations();
/// What those calls have asked for; zero under a sanitizer.
std::size_t allocated_bytes();

using settings = std::vector<std::pair<const char *, std::string>>;

/// The runtime reads its settings once. The process must print `output`, and exit with `status`.
void in_new_process(const settings &environment, const std::function<void()> &work, const char *output = "",
                    int status = 0);

inline sycl::event submit_task(sycl::queue &queue, const std::function<void()> &task) {
  return queue.submit([&](sycl::handler &cgh) { cgh.host_task(task); });
}

/// A host task that holds back what depends on it until it is opened.
struct gate {
  /// `also` may add requirements to the task.
  explicit gate(
      sycl::queue &queue, const std::function<void(sycl::handler &)> &also = [](sycl::handler &) {})
      : event(queue.submit([&](sycl::handler &cgh) {
          also(cgh);
          cgh.host_task([signal = opened.get_future().share()] { signal.wait(); });
        })) {}

  void open() { opened.set_value(); }

  std::promise<void> opened;
  const sycl::event event;
};

} // namespace test
