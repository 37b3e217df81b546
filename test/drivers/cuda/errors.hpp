// The failures that the mock reports, or can be made to.
#pragma once

// Each entry is an enumerator, its number, the driver's name and the driver's text.
#define FALX_MOCK_CUDA_ERRORS(X)                                                                             \
  X(invalid_value, 1, CUDA_ERROR_INVALID_VALUE, "invalid argument")                                          \
  X(out_of_memory, 2, CUDA_ERROR_OUT_OF_MEMORY, "out of memory")                                             \
  X(no_device, 100, CUDA_ERROR_NO_DEVICE, "no CUDA-capable device is detected")                              \
  X(no_binary_for_gpu, 209, CUDA_ERROR_NO_BINARY_FOR_GPU,                                                    \
    "no kernel image is available for execution on the device")                                              \
  X(invalid_ptx, 218, CUDA_ERROR_INVALID_PTX, "a PTX JIT compilation failed")                                \
  X(unsupported_ptx_version, 222, CUDA_ERROR_UNSUPPORTED_PTX_VERSION,                                        \
    "the provided PTX was compiled with an unsupported toolchain")                                           \
  X(not_found, 500, CUDA_ERROR_NOT_FOUND, "named symbol not found")                                          \
  X(illegal_address, 700, CUDA_ERROR_ILLEGAL_ADDRESS, "an illegal memory access was encountered")            \
  X(failed_assertion, 710, CUDA_ERROR_ASSERT, "device-side assert triggered")                                \
  X(misaligned_address, 716, CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned address")                            \
  X(launch_failed, 719, CUDA_ERROR_LAUNCH_FAILED, "unspecified launch failure")                              \
  X(not_supported, 801, CUDA_ERROR_NOT_SUPPORTED, "operation not supported")

namespace mock_cuda {

enum error : int {
#define FALX_ENUMERATOR(name, number, ...) name = number,
  FALX_MOCK_CUDA_ERRORS(FALX_ENUMERATOR)
#undef FALX_ENUMERATOR
};

} // namespace mock_cuda
