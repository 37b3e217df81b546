// How the runtime calls the entry of a GPU image.
//
// The entry has two parameters: the closure, and as much of `gpu_arguments` as it uses. A closure that is too
// large for a parameter is in device memory, and the first parameter is its address.
#pragma once

#include <falx/abi/launch.hpp>

#include <cstdint>

namespace falx::abi {

/// The most threads in a block of a range kernel. A one-dimensional variant with several items for each
/// thread needs exactly this many.
inline constexpr std::uint32_t range_block_size = 256;

/// Divides by multiplying (Granlund and Montgomery, 1994): with t the high half of `n * multiplier`, the
/// quotient is `(t + ((n - t) >> first_shift)) >> second_shift`.
struct divider {
  std::uint64_t multiplier_64;
  std::uint32_t multiplier_32;
  std::uint32_t first_shift;
  std::uint32_t second_shift;
  std::uint32_t shift; ///< Their sum: where `t + n` cannot overflow, the quotient is `(t + n) >> shift`.
};

struct gpu_arguments {
  static constexpr int max_dividers = 16;
  static constexpr int max_globals = 64;

  std::uint64_t count[axes];  ///< As in `geometry`.
  std::uint64_t groups[axes]; ///< Work-groups, or the blocks that a range is cut into.
  /// A launch beyond the limits of a grid is made in pieces, and this is where the piece starts. Only a
  /// variant without facts reads it.
  std::uint64_t first_group[axes];
  std::uint32_t local_stride; ///< From the local memory of one work-group of a block to that of the next.
  divider dividers[max_dividers];
  void *globals[max_globals]; ///< The device's copies of `compiled_kernel::globals`.
};

} // namespace falx::abi
