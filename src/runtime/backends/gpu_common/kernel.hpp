// Launches a kernel on one GPU: picks the variant, and makes the one driver call.
#pragma once

#include "backends/gpu_common/grid.hpp"
#include "backends/gpu_common/image.hpp"
#include "backends/gpu_common/stream.hpp"

namespace falx::runtime::gpu {

class kernel final : public loaded_kernel {
public:
  kernel(device &target, const abi::kernel_descriptor &descriptor);

  std::uint32_t resident_groups(std::uint32_t group_size, std::uint32_t local_bytes) override;

  void launch(const kernel_launch &launch, stream &target);

private:
  struct choice {
    entry *variant;
    grid shape;
  };

  bool is_allowed(const abi::variant &code) const;
  choice choose(const kernel_launch &launch);
  bool pays(const choice &coarse);
  void run_grid(const choice &chosen, const kernel_launch &launch, void *closure_parameter, stream &target);

  device &device_;
  loaded_image image_;
  const std::string
      forced_; ///< The one variant to use wherever its facts hold, for comparing it with others.
  const bool may_start_early_;
  std::vector<entry *> candidates_; ///< The image's entries that the user's settings allow.
};

} // namespace falx::runtime::gpu
