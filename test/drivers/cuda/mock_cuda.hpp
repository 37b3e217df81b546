// A stand-in for libcuda.so.1, and the means to question and upset it.
//
// Memory is the host's. Work on a stream runs as late as the driver's rules allow, and only when something
// asks for it, so a missing dependency gives a wrong result instead of a rare race. PTX is interpreted,
// and machine code is refused. Any program runs on the mock if LD_LIBRARY_PATH names its folder.
//
//   MOCK_CUDA_GPUS (1), MOCK_CUDA_VERSION (13000), MOCK_CUDA_ARCHITECTURE (90) and
//     MOCK_CUDA_CONCURRENT_ACCESS (1) describe the machine.
//   MOCK_CUDA_SEED (0) changes the order in which lanes, warps and blocks run.
//   MOCK_CUDA_WORK_CLOCK=1 makes the time between events a measure of the work that kernels executed.
//   MOCK_CUDA_LOG names a file that gains a line for each entry loaded, each launch, each graph and each
//   violation.
#pragma once

#include "errors.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace mock_cuda {

inline constexpr std::size_t memory_bytes = std::size_t{256} << 20;

/// What a test passes in place of PTX.
struct image {
  char mark[8] = "mock";
  std::size_t closure_bytes;
  void (*run)(const void *closure);
};

using call_counts = std::map<std::string, int>;

/// How often each function was called since this was last asked.
call_counts take_calls();

/// Calls that a real driver would refuse or that would be undefined, since this was last asked.
std::vector<std::string> take_violations();

/// Makes `times` calls of a function fail, after `skip` that do not.
void fail(const std::string &function, error result, int skip = 0, int times = 1);
void stop_failing();

/// Leaves this thread with no current context, as a new thread is.
void leave_context();

/// From now on every call that touches a GPU fails, as after a kernel's fault.
void lose_devices();
/// What the driver's own exit handler does.
void shut_down();

enum class memory_kind { pageable, device, pinned, managed };
memory_kind kind_of(const void *address);
/// -1 for pageable memory.
int gpu_of(const void *address);
std::size_t live_allocations();
std::size_t live_modules();

int priority_of(void *stream);
/// Operations that are enqueued and have not run.
std::size_t pending_operations();
/// For a kernel: where it runs.
int running_gpu();

/// Whether this thread is in the mock, whose allocations are not the runtime's.
bool is_inside();

} // namespace mock_cuda
