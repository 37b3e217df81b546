// A queue's timelines, and the order that it puts on its commands.
//
// Kernels of one queue run on one timeline, in order, whatever the queue promises. An out-of-order queue on a
// device with memory of its own also has a timeline for large copies in each direction, so that they overlap
// with kernels.
#pragma once

#include "core/memory/block_pool.hpp"
#include "core/schedule/command.hpp"

#include <falx/api/property_list.hpp>

#include <atomic>
#include <mutex>

namespace falx::runtime {

enum class direction { in, out };

/// How a command is ordered against the others of an out-of-order queue.
enum class ordering { free, before_later, between };

struct queue_state {
public:
  /// `native` is a timeline over the user's own stream, or null.
  queue_state(handle<context_state> owner, device_state &target, const sycl::async_handler &on_error,
              const sycl::property_list &given, timeline *native = nullptr);
  queue_state(const queue_state &) = delete;
  queue_state &operator=(const queue_state &) = delete;
  ~queue_state();

  taker as_taker() const noexcept { return {&line, in_order ? id : 0}; }

  void wait();
  bool is_empty();

  // These need the mutex.
  timeline &timeline_for_copy(direction way, std::size_t bytes);
  /// Adds what the queue's order makes the command wait for, beyond what its timeline implies.
  void order(command &work, ordering rule);
  /// Only a chain can be packed, so a command that waits for the same as the last is made to follow that.
  void chain(command &work);
  void note(const event_ref &event, ordering rule);

  std::atomic<std::uint32_t> handles{1};
  const handle<context_state> context;
  device_state &device;
  const sycl::property_list properties;
  const bool in_order;
  const bool profiling;
  const bool is_native;
  timeline &line;
  const queue_id id;
  std::mutex mutex;

private:
  std::array<std::atomic<timeline *>, 2> copy_lines_{};
  event_ref gate_;                  ///< What every later command must follow.
  std::vector<event_ref> deferred_; ///< Each command that is not yet issued, or one that follows it.
  std::size_t prune_at_ = 0;
  std::vector<event_ref> held_by_; ///< While packing: what `last_held_` waits for of its own accord.
  const event_state *last_held_ = nullptr;
};

} // namespace falx::runtime
