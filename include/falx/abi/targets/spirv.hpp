// What the plugin and the backends that take SPIR-V must agree on.
//
// Each variant is a module of its own, so a driver compiles only those that run. Its entry has two
// parameters: a block of bytes, and the local memory that the launch sizes. If the module names a size of
// sub-group, each block of threads is launched as one row, because OpenCL does not say how the sub-groups
// of any other shape lie.
//
// The lanes of a shuffle may exchange their values through arrays in local memory. Their length is the
// module's one specialization constant. While that is 1, as it starts, the module uses the device's own
// shuffles.
#pragma once

#include <falx/abi/gpu.hpp>

#include <cstdint>

namespace falx::abi::spirv {

/// The `variant::architecture` of an image that uses no sub-groups of the device. That of any other is their
/// size.
inline constexpr unsigned any_device = 0;

inline constexpr std::uint32_t sub_group_sizes[] = {default_sub_group_size, 16, 8, 4};

/// The length that those arrays need. With a margin at both ends, a shift needs no wrapping.
inline constexpr std::uint32_t exchange_margin = default_sub_group_size,
                               exchange_length = max_group_size + 2 * exchange_margin;
inline constexpr std::uint32_t most_exchange_bytes = 16 << 10;
static_assert(exchange_length * (sizeof(std::uint32_t) + sizeof(std::uint64_t)) <= most_exchange_bytes);

struct launch_facts {
  std::uint32_t threads[axes]; ///< Of a block.
  std::uint32_t local_bytes;
  /// An item that stops writes the number of its launch there, and those that may be waiting for it give up.
  std::uint64_t *stopped_launch;
  std::uint64_t launch;
};

/// The first parameter: the closure, the `launch_facts`, and as much of `gpu_arguments` as the entry reads.
struct parameter_layout {
  static constexpr std::uint32_t alignment = 8;

  constexpr parameter_layout(std::uint32_t closure_bytes, std::uint32_t argument_bytes)
      : facts((closure_bytes + alignment - 1) / alignment * alignment),
        arguments(facts + sizeof(launch_facts)), size(arguments + argument_bytes) {}

  /// OpenCL promises 1,024 bytes for both parameters. A larger block is in device memory, and the parameter
  /// is its address.
  constexpr bool is_by_value() const { return size <= 1016; }

  std::uint32_t facts, arguments; ///< Offsets.
  std::uint32_t size;
};

/// What a lane of a software sub-group shows the others.
struct [[gnu::packed, gnu::aligned(4)]] lane_post {
  /// What a lane may ask. Below `ballot`, it is the operand of that lane, and from `first_operation` on, the
  /// operands of all, combined by an `abi::operation`.
  static constexpr std::uint32_t ballot = default_sub_group_size, first_operation = ballot + 1;

  std::uint64_t operand;
  std::uint32_t partners; ///< The lanes that it waits for. Zero if it has returned, or is at a barrier.
};

} // namespace falx::abi::spirv
