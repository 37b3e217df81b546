// An array that both the host and kernels can use, on any device.
#pragma once

#include <sycl/sycl.hpp>

template <class T> class host_array {
public:
  host_array(sycl::queue &q, std::size_t size, const T &value = T())
      : queue_(q), size_(size), data_(sycl::malloc_host<T>(size, q)) {
    std::uninitialized_fill_n(data_, size, value);
  }
  host_array(const host_array &) = delete;
  host_array &operator=(const host_array &) = delete;
  ~host_array() { sycl::free(data_, queue_); }

  T *data() const { return data_; }

  /// Both wait for the queue.
  std::vector<T> values() {
    queue_.wait_and_throw();
    return {data_, data_ + size_};
  }
  T operator[](std::size_t index) { return values()[index]; }

private:
  sycl::queue &queue_;
  std::size_t size_;
  T *data_;
};

/// `{f(0), ..., f(size - 1)}`
template <class F> auto tabulate(std::size_t size, F f) {
  std::vector<decltype(f(0))> values;
  values.reserve(size);
  for (std::size_t i = 0; i < size; ++i)
    values.push_back(f(static_cast<int>(i)));
  return values;
}
