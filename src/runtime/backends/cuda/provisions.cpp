#include "backends/cuda/provisions.hpp"

#include "backends/cuda/driver.hpp"
#include "backends/gpu_common/provisions.hpp"
#include "core/schedule/stops.hpp"

#include <mutex>

namespace falx::runtime::cuda {
namespace {

constinit std::mutex limits_mutex;

/// The program's own CUDA code shares the limits, so none is ever lowered.
status raise_limit(context_limit which, std::size_t bytes) {
  const std::scoped_lock lock(limits_mutex);
  std::size_t present = 0;
  const status asked = driver.query_limit(&present, which);
  return asked != status::success || present >= bytes ? asked : driver.set_limit(which, bytes);
}

} // namespace

void provide_for(context &owner, const abi::compiled_kernel &kernel) {
  if (const std::optional<std::size_t> bytes = gpu::heap_bytes())
    check(raise_limit(context_limit::heap_bytes, *bytes), "making the heap that FALX_GPU_HEAP_MB asks for");
  if (kernel.stop_count == 0)
    return;
  learn_stops(kernel);
  if (owner.has_stop_cells) // compute-sanitizer would report the refusal to map them again.
    return;
  // Memory of the driver's own would be gone after `cudaDeviceReset`, and at exit, when it is still read.
  const std::span cells = stop_cells();
  if (const status result = driver.register_host(cells.data(), cells.size_bytes(), host_portable_and_mapped);
      result != status::already_registered)
    check(result, "mapping the memory in which kernels report that they stopped");
  owner.has_stop_cells = true;
}

void provide_stack(const abi::kernel_descriptor &kernel, std::uint32_t frame_bytes) {
  const std::size_t bytes = gpu::stack_bytes(kernel, frame_bytes);
  if (const status result = raise_limit(context_limit::stack_bytes, bytes); result != status::success)
    gpu::refuse_stack(kernel, bytes, describe(result));
}

} // namespace falx::runtime::cuda
