#pragma once

#include "../common/base.hpp"

#include <string>

// Status codes. SYCL throws, and CU_TRY turns that into a code for a caller that checks one.

#ifdef CU_RUNTIME_API
#define CU_TRY(...) cudaError_t(falx::cu::attempt([&] { __VA_ARGS__; }))
#else
#define CU_TRY(...) falx::cu::attempt([&] { __VA_ARGS__; })
#endif

namespace falx::cu {

/// The numbers are CUDA's.
enum status : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  invalid_configuration = 9,
  insufficient_driver = 35,
  no_device = 100,
  invalid_device = 101,
  not_ready = 600,
  launch_failure = 719,
  not_supported = 801,
  unknown_error = 999,
};

struct failure {
  status pending = success; ///< Until get_last_error takes it.
  status code = success;
  std::string message;
};

inline failure &last_failure() {
  thread_local auto *const last = new failure; // Static destructors may still need it.
  return *last;
}

inline status record(status code, const char *message) {
  last_failure() = {code, code, message};
  return code;
}

inline status record(const sycl::exception &error) {
  return record(error.code() == sycl::errc::memory_allocation ? out_of_memory
                : error.code() == sycl::errc::nd_range        ? invalid_configuration
                : error.code() == sycl::errc::invalid         ? invalid_value
                                                              : unknown_error,
                error.what());
}

template <class Work> status attempt(Work &&work) {
  try {
    work();
    return success;
  } catch (const sycl::exception &error) {
    return record(error);
  }
}

inline status peek_last_error() { return last_failure().pending; }
inline status get_last_error() { return std::exchange(last_failure().pending, success); }

inline const char *describe(status code) {
  if (code == success)
    return "no error";
  if (code == last_failure().code)
    return last_failure().message.c_str();
  return code == not_ready ? "device not ready" : "error";
}

/// Programs compare these with CUDA's.
inline const char *name_of(status code) {
  static constexpr std::pair<status, const char *> names[] = {
      {success, "cudaSuccess"},
      {invalid_value, "cudaErrorInvalidValue"},
      {out_of_memory, "cudaErrorMemoryAllocation"},
      {invalid_configuration, "cudaErrorInvalidConfiguration"},
      {insufficient_driver, "cudaErrorInsufficientDriver"},
      {no_device, "cudaErrorNoDevice"},
      {invalid_device, "cudaErrorInvalidDevice"},
      {not_ready, "cudaErrorNotReady"},
      {launch_failure, "cudaErrorLaunchFailure"},
      {not_supported, "cudaErrorNotSupported"}};
  for (const auto &[known, name] : names)
    if (known == code)
      return name;
  return "cudaErrorUnknown";
}

/// Stands for a call that only tuned CUDA.
inline status ignore_hint() { return success; }

} // namespace falx::cu
