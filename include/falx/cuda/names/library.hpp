// What launches need of the runtime API's implementation.
#pragma once

#include <falx/cuda/api/streams.hpp>
#include <falx/cuda/common/base.hpp>
#include <falx/cuda/common/vectors.hpp>

namespace falx::cu {

struct launch_config {
  dim3 grid, block;
  std::size_t shared_bytes;
  cudaStream_t stream;
};

struct kernel_record {
  const void *address;
  void (*call)(const void *address, void **arguments);
  sycl::kernel_id (*id)();
  std::size_t (*shared_bytes)();
  const std::size_t *argument_bytes; ///< It ends with a zero.
  int architecture;                  ///< The value of `__CUDA_ARCH__`.
};

#pragma GCC visibility push(default)
extern __thread const launch_config *current_launch __attribute__((tls_model("initial-exec")));
/// What a launch adds to its dynamic shared memory, so that a kernel can align that.
extern std::size_t shared_padding;

bool add_kernel(const kernel_record &record);
/// Null if the launch is invalid, which sets the last error, or if its stream is being captured.
sycl::queue *queue_for_launch(const launch_config &config);
void capture_launch(const void *kernel, const launch_config &config, void **arguments);
/// For a launch that CUDA allows and SYCL has refused.
void report_launch(const sycl::exception &error);
[[noreturn]] void refuse_plain_call();
#pragma GCC visibility pop

/// The next call of a kernel on this thread is a launch with this configuration.
class launch_scope {
public:
  CU_INLINE launch_scope(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr)
      : config_{grid, block, shared_bytes, stream}, outer_(std::exchange(current_launch, &config_)) {}
  launch_scope(const launch_scope &) = delete;
  CU_INLINE ~launch_scope() { current_launch = outer_; }

private:
  launch_config config_;
  const launch_config *outer_;
};

} // namespace falx::cu
