// Launches a kernel on one GPU: picks the variant, and makes the one driver call.
#pragma once

#include "backends/cuda/grid.hpp"
#include "backends/cuda/image.hpp"
#include "core/devices/backend.hpp"

namespace falx::runtime::cuda {

class gpu_kernel final : public loaded_kernel {
public:
  gpu_kernel(gpu &device, const abi::kernel_descriptor &kernel);

  std::uint32_t resident_groups(std::uint32_t group_size, std::uint32_t local_bytes) override;

  void launch(const kernel_launch &launch, CUstream_st *stream);

private:
  struct choice {
    entry *variant;
    grid shape;
  };

  choice choose(const kernel_launch &launch);
  bool pays(const choice &coarse);
  void run(const choice &chosen, const kernel_launch &launch, CUstream_st *stream);
  void run_grid(const choice &chosen, const kernel_launch &launch, void *closure_parameter,
                CUstream_st *stream);

  gpu &device_;
  image image_;
  std::vector<entry *> candidates_; ///< The image's entries that the user's settings allow.
  std::vector<void *> globals_;
};

} // namespace falx::runtime::cuda
