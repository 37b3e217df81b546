// What every call of the API shares: the layer that it stands on, and how a failure becomes a status.
#pragma once

#ifndef CU_ARCH
#define CU_ARCH 750 // Each kernel says its own.
#define CU_VERSION 12080
#endif

#include <falx/cuda/api/errors.hpp>
#include <falx/cuda/host/status.hpp>

namespace falx::cu {

/// Fails the current call with a status that SYCL has no code for.
struct refusal {
  cudaError_t status;
};

inline void require(bool holds, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!holds)
    throw refusal{otherwise};
}

/// For one call of the API within another.
inline void require_success(cudaError_t status) { require(status == cudaSuccess, status); }

/// Runs the body of a call, and keeps a failure as the thread's last error.
template <class Work> cudaError_t api_call(Work &&work) {
  try {
    return cudaError_t(attempt(work));
  } catch (const refusal &reason) {
    return cudaError_t(record(status(reason.status), ""));
  }
}

inline bool is_nvidias(const sycl::device &asked) {
  return asked.get_backend() == sycl::backend::ext_oneapi_cuda;
}

/// State that static destructors may still need.
template <class T> T &lasting() {
  static T *const state = new T;
  return *state;
}

} // namespace falx::cu
