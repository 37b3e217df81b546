// The parts of shaping a launch that depend on no type.
#pragma once

#include <falx/abi/kernel.hpp>
#include <falx/abi/runtime/command_group.hpp>

namespace falx::runtime {

/// Throws `errc::nd_range` for a local size that is zero, enormous, or does not divide the global size.
[[noreturn]] FALX_EXPORT void reject_nd_range(int dimension, std::size_t global, std::size_t local);

/// Checks the size of a hierarchical kernel's work-groups, by axis, or chooses it if the
/// user has not `given` one.
FALX_EXPORT void settle_hierarchical_size(command_group &group, abi::kernel_descriptor &kernel, bool given,
                                          std::uint64_t (&local)[abi::axes]);

/// A kernel with reductions runs as few work-groups, each of which does a share of `total` units of work.
struct work_split {
  std::uint64_t total;
  std::uint64_t groups;
  std::uint64_t share; ///< `groups` shares cover the total.
  std::uint32_t group_size;
};

/// The units are the items of a range. Each group needs `row_bytes` for its partial results.
FALX_EXPORT work_split split_items(command_group &group, abi::kernel_descriptor &kernel, abi::geometry shape,
                                   std::size_t row_bytes);

/// The units are work-groups. If there are as many groups as units, the launch keeps the user's shape.
FALX_EXPORT work_split split_groups(command_group &group, abi::kernel_descriptor &kernel, abi::geometry shape,
                                    std::size_t row_bytes);

/// Notes that some kernel of the program asks the device for its group id, and not its `nd_item`. That id is
/// right only if `split_groups` gives each work-group a group of its own, which it then does.
FALX_EXPORT bool expose_group_ids() noexcept;

} // namespace falx::runtime
