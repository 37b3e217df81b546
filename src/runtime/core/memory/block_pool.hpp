// Memory for buffers and scratch space, kept for reuse because a driver's free can stall the whole device.
//
// A block comes back together with the commands that still use it. The next taker inherits them as
// dependencies, so a loop that makes and drops a buffer in each turn neither waits nor grows.
#pragma once

#include "core/devices/backend.hpp"
#include "core/schedule/event.hpp"

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

namespace falx::runtime {

struct block {
  std::byte *start = nullptr;
  std::size_t bytes = 0;
  bool fresh = false; ///< Never used before.
};

/// Whose work a taker comes after anyway.
struct taker {
  const timeline *line = nullptr;
  queue_id in_order_queue = 0;
};

class block_pool {
public:
  static constexpr std::size_t alignment = 256;

  /// Without a device, the memory is the host's own.
  block_pool(device_state *device, memory_kind kind) : device_(device), kind_(kind) {}

  /// Adds the block's unfinished users to `users`. Throws `errc::memory_allocation` if there is no room.
  block take(std::size_t bytes, std::size_t least_alignment, const taker &who, std::vector<event_ref> &users);
  void give(block used, std::span<const event_ref> users);

  /// Frees all blocks whose users are issued.
  void trim() { trim_to(0, 0); }

private:
  struct spare {
    block memory;
    std::vector<event_ref> users;
  };

  block reuse(std::size_t bytes, std::size_t least_alignment, const taker &who,
              std::vector<event_ref> &users);
  void trim_to(std::size_t blocks, std::size_t bytes);

  device_state *device_;
  memory_kind kind_;
  std::mutex mutex_;
  std::vector<spare> spares_; ///< The oldest first.
  std::vector<std::vector<event_ref>> spare_lists_;
  std::size_t spare_bytes_ = 0;
};

/// For the host's copies of buffers.
block_pool &host_pool();

} // namespace falx::runtime
