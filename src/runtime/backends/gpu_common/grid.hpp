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
  std::uint64_t full_blocks; ///< Those that have all the work-groups that the variant is made for.
  bool is_possible;          ///< False if a reshaped variant cannot cover this launch with one grid.

  std::uint32_t threads() const { return block[0] * block[1] * block[2]; }
  std::uint64_t block_count() const { return blocks[0] * blocks[1] * blocks[2]; }
};

/// Where the size of a block is the backend's choice, it has at most `threads` threads: a power of two for a
/// range kernel.
grid arrange(const kernel_launch &launch, const abi::variant &code, std::uint32_t threads,
             const device &target);

inline bool is_coarse(const abi::variant &code) {
  return code.groups_per_block[0] * code.groups_per_block[1] * code.groups_per_block[2] > 1;
}

/// Whether the variant's blocks are other than the launch's work-groups.
inline bool is_reshaped(const abi::variant &code) { return is_coarse(code) || code.regroups; }

/// Whether the variant may be slower than a plain one, although it assumes as much.
inline bool is_contender(const abi::variant &code) {
  return is_reshaped(code) || code.bets_on != abi::bet::none;
}

/// Whether the variant's inspector accepts the launch.
bool suits(const abi::variant &code, const kernel_launch &launch, const grid &shape);

/// Writes all but `first_group` and `globals`.
void fill_arguments(abi::gpu_arguments &arguments, const abi::variant &code, const kernel_launch &launch,
                    const grid &shape);

} // namespace falx::runtime::gpu
