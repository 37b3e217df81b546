// An owning array in device memory, and error checking, for the CUDA twins.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

// Waits for the kernels launched so far.
inline void finish() {
  check(cudaGetLastError());
  check(cudaStreamSynchronize(0));
}

inline unsigned blocks(size_t n, unsigned block_size) { return unsigned((n + block_size - 1) / block_size); }

template <class T> class device_array {
public:
  explicit device_array(size_t n) : n_(n) {
    check(cudaMalloc(&data_, n * sizeof(T)));
    check(cudaMemset(data_, 0, n * sizeof(T)));
  }
  explicit device_array(const std::vector<T> &host) : device_array(host.size()) {
    check(cudaMemcpy(data_, host.data(), n_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  device_array(const device_array &) = delete;
  device_array &operator=(const device_array &) = delete;
  ~device_array() { cudaFree(data_); }

  T *data() const { return data_; }
  std::vector<T> to_host() const {
    std::vector<T> host(n_);
    check(cudaMemcpy(host.data(), data_, n_ * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
  }

private:
  size_t n_;
  T *data_ = nullptr;
};
