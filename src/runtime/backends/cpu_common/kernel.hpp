// A kernel on the CPU: which of its entries runs a launch, and in what pieces.
#pragma once

#include "backends/cpu_common/machine.hpp"
#include "backends/cpu_common/task.hpp"

namespace falx::runtime::cpu {

class kernel final : public loaded_kernel {
public:
  kernel(const abi::kernel_descriptor &descriptor, const device_specs &specs, instruction_set isa);

  std::uint32_t resident_groups(std::uint32_t /*group_size*/, std::uint32_t /*local_bytes*/) override {
    return threads_;
  }

  task prepare(const kernel_launch &launch);

private:
  const abi::variant *choose_variant(const kernel_launch &launch) const;
  std::uint64_t grain(const kernel_launch &launch, std::uint64_t count, bool vectorised) const;

  std::uint32_t threads_;
  std::vector<const abi::variant *> variants_; ///< Those that this processor can run, the best first.
  cost_estimate cost_;
};

} // namespace falx::runtime::cpu
