// What the runtime's tests share. The process sees two mock GPUs and the CPU.
#pragma once

#include "test_kernel.hpp"

#include <falx/api/selectors.hpp>
#include <falx/api/usm.hpp>

#include <gtest/gtest.h>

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

/// For the end of the statement of an `EXPECT_EXIT`, which starts in a new process with no backend running.
[[noreturn]] void exit_with_verdict();

} // namespace test
