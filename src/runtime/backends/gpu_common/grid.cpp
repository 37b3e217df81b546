#include "backends/gpu_common/grid.hpp"

#include "backends/gpu_common/provisions.hpp"
#include "core/schedule/stops.hpp"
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
  const std::uint32_t row = target.traits.prefers_long_rows ? threads : target.lanes();
  std::array<std::uint32_t, abi::axes> block = {cover(shape.count[0], row), 1, 1};
  const auto room = [&](int axis) { return threads / (block[0] * block[1] * block[2] / block[axis]); };
  block[1] = cover(shape.count[1], room(1));
  block[2] = cover(shape.count[2], std::min(room(2), target.specs.max_local[2]));
  block[0] = cover(shape.count[0], room(0));
  return block;
}

/// A small launch gets small blocks, so that every compute unit has some.
std::uint32_t spread_over_units(std::uint64_t items, std::uint32_t threads, const device &target) {
  while (threads > target.lanes() && items < std::uint64_t{2} * target.specs.compute_units * threads)
    threads /= 2;
  return threads;
}

/// The compiler's gpu/reshape/regroup.cpp is the other side.
void regroup(grid &shape, const abi::geometry &launch, const abi::variant &code, std::uint32_t threads,
             const device &target) {
  const std::uint64_t row = launch.count[0] * group_size(launch);
  threads = cover(row, spread_over_units(item_count(launch), threads, target));
  shape.block = {code.block[0] != 0 ? code.block[0] : threads, 1, 1};
  shape.blocks[0] = divide_up(row, shape.block[0]);
  shape.is_possible =
      row + shape.block[0] <= INT32_MAX && (code.block[0] == 0 || group_size(launch) == target.lanes());
}

/// The items in a work-group of a hierarchical kernel.
std::uint64_t hierarchical_size(const kernel_launch &launch) {
  const std::span sizes(static_cast<const std::size_t *>(launch.closure), launch.kernel.dimensions);
  return std::reduce(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies<>());
}

/// The work-groups that are left over get a block each, behind the full blocks of the last coarsened axis.
/// The compiler's gpu/reshape/dispatch.cpp is the other side.
void gather_groups(grid &shape, const abi::variant &code, const device &target) {
  int last = 0, coarsened_axes = 0;
  std::uint64_t all_groups = 1, groups_in_full_blocks = 1, blocks_in_row = 1;
  for (int axis = 0; axis < abi::axes; ++axis) {
    if (code.groups_per_block[axis] == 1)
      continue;
    if (coarsened_axes++ != 0)
      blocks_in_row = shape.blocks[last];
    last = axis;
    shape.blocks[axis] = shape.groups[axis] / code.groups_per_block[axis];
    all_groups *= shape.groups[axis];
    groups_in_full_blocks *= shape.blocks[axis] * code.groups_per_block[axis];
  }
  shape.full_blocks = shape.block_count();
  const std::uint64_t left_over = all_groups - groups_in_full_blocks;
  shape.blocks[last] += divide_up(left_over, std::max<std::uint64_t>(blocks_in_row, 1));
  shape.is_possible = blocks_in_row != 0 && left_over <= INT32_MAX &&
                      (coarsened_axes == 1 || shape.blocks[last] < abi::coarse_block_limit) &&
                      std::ranges::equal(shape.blocks, target.specs.max_groups, std::less_equal());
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

/// The first part of the arguments is what the inspector reads.
bool inspect(abi::gpu_arguments &arguments, const abi::variant &code, const kernel_launch &launch,
             const grid &shape, std::uint64_t *divisors) {
  std::ranges::copy(launch.shape.count, arguments.count);
  std::ranges::copy(shape.groups, arguments.groups);
  std::ranges::copy(launch.shape.local, arguments.local);
  arguments.local_stride = shape.local_stride;
  return !code.inspect || code.inspect(launch.closure, &arguments, shape.block.data(), divisors);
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
                 0,
                 0,
                 true};
  if (kernel.kind == abi::kernel_kind::range) {
    result.block = range_block(shape, spread_over_units(item_count(shape), threads, target), target);
    if (code.block[0] != 0)
      std::ranges::copy(code.block, result.block.begin());
    for (int axis = 0; axis < abi::axes; ++axis)
      result.groups[axis] = ((shape.count[axis] - 1) >> std::countr_zero(result.block[axis])) + 1;
  }
  if (code.shares_groups)
    result.block = {
        static_cast<std::uint32_t>(std::clamp<std::uint64_t>(hierarchical_size(launch), 1, threads)), 1, 1};
  result.blocks = result.groups;
  result.local_stride = shape.local_bytes;
  if (is_reshaped(code))
    result.local_stride =
        divide_up(shape.local_bytes, abi::local_memory_alignment) * abi::local_memory_alignment;
  if (is_coarse(code))
    gather_groups(result, code, target);
  if (code.regroups)
    regroup(result, shape, code, threads, target);
  result.local_bytes = code.fixed_bytes + code.local_copies * result.local_stride;
  return result;
}

bool suits(const abi::variant &code, const kernel_launch &launch, const grid &shape) {
  abi::gpu_arguments arguments;
  std::uint64_t divisors[abi::gpu_arguments::max_dividers];
  return inspect(arguments, code, launch, shape, divisors);
}

void fill_arguments(abi::gpu_arguments &arguments, const abi::variant &code, const kernel_launch &launch,
                    const grid &shape) {
  std::uint64_t divisors[abi::gpu_arguments::max_dividers];
  inspect(arguments, code, launch, shape, divisors);
  std::ranges::transform(std::span(divisors, code.divisor_count), arguments.dividers, divider_for);
  const bool has_stops = launch.kernel.compiled && launch.kernel.compiled->stop_count != 0;
  arguments.stop = has_stops ? claim_stop_cell(launch.queue) : nullptr;
  arguments.stack_bytes = has_stops ? recursion_bytes() : 0;
}

} // namespace falx::runtime::gpu
