// The shape of one kernel launch.
//
// Below the SYCL classes, dimensions are axes. Axis 0 varies fastest: it is SYCL's last dimension and
// CUDA's x. Axes that a kernel does not have are of size 1.
#pragma once

#include <cstddef>
#include <cstdint>

namespace falx::abi {

inline constexpr int axes = 3;
inline constexpr std::uint32_t default_sub_group_size = 32;
inline constexpr std::uint32_t max_sub_group_size = 64; ///< On any device.
inline constexpr std::uint32_t max_group_size = 1024;   ///< On any device.

/// The start of a work-group's local memory has this alignment on every device.
inline constexpr std::size_t local_memory_alignment = 128;

enum class kernel_kind : std::uint8_t {
  single_task,
  range,        ///< Independent items, which a backend arranges as it likes.
  nd_range,     ///< Work-groups of items that may cooperate.
  hierarchical, ///< The entry runs a whole work-group and loops over its items itself.
};

struct geometry {
  std::uint64_t count[axes]; ///< Items of a range kernel, otherwise work-groups.
  std::uint32_t local[axes]; ///< Items in a work-group; 1 for a range kernel.
  std::uint32_t local_bytes; ///< What the kernel's local accessors take together.
};

/// Memory that belongs to one CPU thread while it runs part of a launch.
struct cpu_worker {
  std::byte *local_memory; ///< `geometry::local_bytes` long.
  std::byte *arena;        ///< As long as the variant asks for, and aligned like local memory.
  bool is_fused =
      false; ///< Another kernel is about to read what this part writes, so it is to stay in the cache.
};

/// Runs part of a launch on the calling thread: what `shape->count` counts, from linear index `first` up to
/// `last`.
using cpu_entry = void (*)(const void *closure, const geometry *shape, std::uint64_t first,
                           std::uint64_t last, const cpu_worker *worker);

} // namespace falx::abi
