#include "backends/gpu_common/grid.hpp"

#include "core/support/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

namespace falx::runtime::gpu {
namespace {

/// The least power of two that covers `count`, but no more than `limit`.
std::uint32_t cover(std::uint64_t count, std::uint32_t limit) {
  return std::bit_ceil(static_cast<std::uint32_t>(std::min<std::uint64_t>(count, limit)));
}

std::array<std::uint32_t, abi::axes> range_block(const abi::geometry &shape, std::uint32_t threads,
                                                 const device &target) {
  // A sub-group takes a piece of a row, so its accesses coalesce; the rest of the block takes the
  // neighbouring rows, which share cache lines and tend to branch alike.
  std::array<std::uint32_t, abi::axes> block = {cover(shape.count[0], target.lanes()), 1, 1};
  const auto room = [&](int axis) { return threads / (block[0] * block[1] * block[2] / block[axis]); };
  block[1] = cover(shape.count[1], room(1));
  block[2] = cover(shape.count[2], std::min(room(2), target.specs.max_local[2]));
  block[0] = cover(shape.count[0], room(0));
  return block;
}

/// The items in a work-group of a hierarchical kernel.
std::uint64_t hierarchical_size(const kernel_launch &launch) {
  const std::span sizes(static_cast<const std::size_t *>(launch.closure), launch.kernel.dimensions);
  return std::reduce(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies<>());
}

} // namespace

grid arrange(const kernel_launch &launch, const abi::variant &code, std::uint32_t threads,
             const device &target) {
  const abi::kernel_descriptor &kernel = launch.kernel;
  const abi::geometry &shape = launch.shape;
  grid result = {{shape.local[0], shape.local[1], shape.local[2]},
                 {shape.count[0], shape.count[1], shape.count[2]},
                 {},
                 0,
                 0};
  const std::uint32_t copies = code.items_per_thread;
  if (kernel.kind == abi::kernel_kind::range) {
    // A short range gets small blocks, so that every compute unit has some.
    const std::uint64_t items = shape.count[0] * shape.count[1] * shape.count[2];
    while (threads > target.lanes() && items < std::uint64_t{2} * target.specs.compute_units * threads)
      threads /= 2;
    result.block = copies > 1 && kernel.dimensions == 1 ? std::array{abi::range_block_size, 1U, 1U}
                                                        : range_block(shape, threads, target);
    for (int axis = 0; axis < abi::axes; ++axis)
      result.groups[axis] = ((shape.count[axis] - 1) >> std::countr_zero(result.block[axis])) + 1;
  }
  if (code.shares_groups)
    result.block = {
        static_cast<std::uint32_t>(std::clamp<std::uint64_t>(hierarchical_size(launch), 1, threads)), 1, 1};
  result.blocks = result.groups;
  result.local_bytes = code.fixed_bytes + shape.local_bytes;
  if (copies > 1) {
    result.blocks[0] = result.groups[0] / copies + result.groups[0] % copies;
    result.local_stride =
        divide_up(result.local_bytes, abi::local_memory_alignment) * abi::local_memory_alignment;
    result.local_bytes = copies * result.local_stride;
  }
  return result;
}

abi::divider divider_for(std::uint64_t divisor) {
  // A kernel that divides by zero is wrong anyway, and one that tests for it first never uses the result.
  divisor = std::max<std::uint64_t>(divisor, 1);
  const auto shift = static_cast<std::uint32_t>(std::bit_width(divisor - 1));
  const __uint128_t excess = (__uint128_t{1} << shift) - divisor;
  const auto scaled = static_cast<std::uint64_t>((excess << 64) / divisor);
  const std::uint32_t first_shift = std::min(shift, 1U);
  return {scaled + 1, static_cast<std::uint32_t>(scaled >> 32) + 1, first_shift, shift - first_shift, shift};
}

} // namespace falx::runtime::gpu
