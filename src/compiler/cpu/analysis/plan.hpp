// The decisions behind one CPU variant, which every step of the vectoriser reads.
#pragma once

#include "kernel/kernel.hpp"
#include "support/options.hpp"

#include <array>
#include <cstdint>

namespace falx::compiler::cpu {

inline constexpr std::uint64_t cache_line = 64;

/// Local and private memory have this many spare bytes at both ends. No other thread touches any of it, so a
/// vector with one valid lane may be read and rewritten whole.
inline constexpr unsigned memory_slack = 1024;

/// A *vector* is `width` consecutive work-items that run in lock-step, one in each *lane*.
struct plan {
  const options *settings = nullptr;
  abi::kernel_kind kind = abi::kernel_kind::range;
  unsigned dimensions = 1;
  abi::target target = abi::target::x86_64_v3;
  unsigned width = 1;
  /// The size of the work-group along each axis, or zero where only the launch knows it.
  std::array<unsigned, abi::axes> local = {};
  /// Whether the size of the work-group along axis 0 is a multiple of the width.
  bool whole_rows = false;
  /// Whether the variant is a fallback, for which compile time matters more than speed.
  bool fallback = false;

  bool enabled(llvm::StringRef optimisation) const { return settings->enabled(optimisation); }
  bool has_mask_registers() const { return target == abi::target::x86_64_v4; }
  /// Zero if only the launch knows it.
  unsigned group_size() const { return local[0] * local[1] * local[2]; }
};

/// What a variant keeps in its worker's arena.
struct arena_layout {
  std::uint64_t group_bytes = 0;  ///< Static local memory.
  std::uint64_t vector_bytes = 0; ///< Private arrays, and values that wait at a barrier.
  bool every_vector = false;      ///< Whether all vectors of a work-group are alive at once.
};

} // namespace falx::compiler::cpu
