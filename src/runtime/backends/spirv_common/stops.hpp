// Carries the reports of work-items that stop to core's cells, which lie in memory that a device cannot
// reach.
#pragma once

#include "backends/gpu_common/device.hpp"

#include <set>

namespace falx::runtime::spirv {

class stop_mirror {
public:
  explicit stop_mirror(gpu::device &owner) : device_(owner) {}

  /// What a kernel is to write in the place of one of core's cells.
  std::uint64_t *stand_in_for(const std::uint64_t *cell);
  /// For a launch that may stop: a flag that no recent one has, and a number that no other has. It must
  /// follow `stand_in_for`.
  std::pair<std::uint64_t *, std::uint64_t> next_flag();
  /// Call it whenever some of the device's work is found to be done.
  void collect();

private:
  static constexpr std::size_t flag_count = 512; ///< They lie behind the cells.

  gpu::device &device_;
  std::mutex mutex_;
  std::atomic<std::uint64_t *> cells_ = nullptr; ///< In host memory of the driver's, from the first use.
  std::set<std::size_t> given_out_;
  std::atomic<std::uint64_t> launches_ = 0;
};

} // namespace falx::runtime::spirv
