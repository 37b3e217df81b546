// An owning array in device memory, for the SYCL programs.
#pragma once

#include <sycl/sycl.hpp>

#ifndef SYCL_IMPLEMENTATION_FALX // Falx's nvcc flow needs kernels annotated.
#define FALX_HD
#define FALX_GPU
#endif

#include <new>
#include <vector>

template <class T> class device_array {
public:
  device_array(sycl::queue &q, size_t n) : q_(q), n_(n), data_(sycl::malloc_device<T>(n, q)) {
    if (!data_)
      throw std::bad_alloc();
    q_.memset(data_, 0, n * sizeof(T)).wait();
  }
  device_array(sycl::queue &q, const std::vector<T> &host) : device_array(q, host.size()) {
    q_.memcpy(data_, host.data(), n_ * sizeof(T)).wait();
  }
  device_array(const device_array &) = delete;
  device_array &operator=(const device_array &) = delete;
  ~device_array() { sycl::free(data_, q_); }

  T *data() const { return data_; }
  std::vector<T> to_host() const {
    std::vector<T> host(n_);
    q_.memcpy(host.data(), data_, n_ * sizeof(T)).wait();
    return host;
  }

private:
  sycl::queue &q_;
  size_t n_;
  T *data_;
};
