// What a GPU backend's stream supplies for launches and fills.
#pragma once

#include "backends/gpu_common/device.hpp"

namespace falx::runtime::gpu {

/// One launch by the driver, within its limits. abi/gpu.hpp says what the two parameters are.
struct grid_call {
  const abi::kernel_descriptor &kernel;
  function &entry;
  std::array<std::uint32_t, abi::axes> blocks;
  std::array<std::uint32_t, abi::axes> block;
  std::uint32_t local_bytes;
  bool starts_early; ///< It may start before the previous kernel is done, because it waits for that itself.
  void **parameters;
};

/// `copy` must have read pageable memory by the time that it returns.
class stream : public runtime::stream {
public:
  void launch(const kernel_launch &launch) final;
  void fill(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count) final;

  virtual void launch_grid(const grid_call &call) = 0;
  /// Sets `count` aligned units of 1, 2 or 4 bytes to `value`.
  virtual void fill_units(void *to, std::uint32_t value, std::size_t unit, std::size_t count) = 0;

  struct staged_closure {
    void *address;
    bool is_pooled; ///< For the backend's own use.
  };

  /// Device memory for a closure that is too large for a parameter.
  virtual staged_closure reserve_closure(std::size_t bytes) = 0;
  /// Frees the memory once the work that is enqueued by now is done.
  virtual void release_closure(const staged_closure &closure) noexcept = 0;

private:
  void fill_by_doubling(std::byte *to, const void *pattern, std::size_t pattern_bytes, std::size_t bytes);
};

} // namespace falx::runtime::gpu
