// Arranges a launch as a CUDA grid. abi/gpu.hpp says what the kernel's entry expects.
#pragma once

#include <falx/abi/kernel.hpp>

#include <array>

namespace falx::runtime::cuda {

inline constexpr std::array<std::uint64_t, abi::axes> max_grid = {(1U << 31) - 1, 65535, 65535};

struct grid {
  std::array<std::uint32_t, abi::axes> block;
  std::array<std::uint64_t, abi::axes> groups; ///< Work-groups, or what a range is cut into.
  std::array<std::uint64_t, abi::axes> blocks; ///< Fewer than `groups` if a block has several.
  std::uint32_t local_stride;                  ///< The local memory of one work-group.
  std::uint32_t shared_bytes;                  ///< That of one block.

  std::uint32_t threads() const { return block[0] * block[1] * block[2]; }
  std::uint64_t block_count() const { return blocks[0] * blocks[1] * blocks[2]; }
};

/// A block of a range kernel has at most `range_threads` threads, a power of two.
grid arrange(const abi::kernel_descriptor &kernel, const abi::geometry &shape, const abi::variant &code,
             std::uint32_t range_threads, std::uint32_t multiprocessors);

abi::divider divider_for(std::uint64_t divisor);

} // namespace falx::runtime::cuda
