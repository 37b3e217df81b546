// A stand-in for libamdhip64.so.
//
// HIP is CUDA's interface under other names. So its devices, memory, streams and events are those of a
// private copy of the mock of CUDA, whose variables apply here too (see mock_cuda.hpp), and only its kernels
// are its own.
//
//   MOCK_HIP_ARCHITECTURE (gfx942) is that of every GPU.
#pragma once

#include "backends/hip/driver.hpp"
#include "machine.hpp"

namespace falx::runtime::hip {

extern "C" {
#define FALX_DECLARE(member, symbol, ...) status symbol(__VA_ARGS__);
FALX_HIP_FUNCTIONS(FALX_DECLARE)
FALX_NEWER_HIP_FUNCTIONS(FALX_DECLARE)
#undef FALX_DECLARE
const char *hipGetErrorName(status failure);
const char *hipGetErrorString(status failure);
}

inline constexpr int mock_shared_bytes = 64 << 10;

std::string mock_architecture();

/// The context of the thread's current device, which it makes current.
CUctx_st *enter_device();

/// Both number their errors alike.
inline status from_cuda(cuda::status result) { return status{static_cast<int>(result)}; }
inline CUstream_st *to_cuda(ihipStream_t *stream) { return reinterpret_cast<CUstream_st *>(stream); }

/// An entry point that has no twin.
template <class Body> status on_device(const char *function, const Body &body) {
  enter_device();
  return from_cuda(mock_cuda::call(function, mock_cuda::needs::context, body));
}

} // namespace falx::runtime::hip
