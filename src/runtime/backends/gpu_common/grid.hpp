// Arranges a launch as a grid of blocks of threads. abi/gpu.hpp says what the kernel's entry expects.
#pragma once

#include "backends/gpu_common/device.hpp"

#include <array>

namespace falx::runtime::gpu {

struct grid {
  std::array<std::uint32_t, abi::axes> block;
  std::array<std::uint64_t, abi::axes> groups; ///< Work-groups, or what a range is cut into.
  std::array<std::uint64_t, abi::axes> blocks; ///< Fewer than `groups` if a block has several.
  std::uint32_t local_stride;                  ///< The local memory of one work-group.
  std::uint32_t local_bytes;                   ///< That of one block.

  std::uint32_t threads() const { return block[0] * block[1] * block[2]; }
  std::uint64_t block_count() const { return blocks[0] * blocks[1] * blocks[2]; }
};

/// Where the size of a block is the backend's choice, it has at most `threads` threads: a power of two for a
/// range kernel.
grid arrange(const kernel_launch &launch, const abi::variant &code, std::uint32_t threads,
             const device &target);

abi::divider divider_for(std::uint64_t divisor);

} // namespace falx::runtime::gpu
