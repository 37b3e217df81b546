// A queue's timelines, and the order that it puts on its commands.
//
// Kernels of one queue run on one timeline, in order, unless `overlap` finds that no program could tell. An
// out-of-order queue on a device with memory of its own also has a timeline for large copies in each
// direction, so that they overlap with kernels.
#pragma once

#include "core/schedule/overlap.hpp"
#include "core/schedule/packing.hpp"

#include <falx/api/basics/property_list.hpp>

#include <atomic>
#include <mutex>

namespace falx::runtime {

struct modifiable_graph;

enum class direction { in, out };

/// How a command is ordered against the others of an out-of-order queue.
enum class ordering { free, before_later, between };

struct queue_state {
public:
  /// `native` is a timeline over the user's own stream, or null.
  queue_state(handle<context_state> owner, device_state &target, const handle<error_handler> &on_error,
              const sycl::property_list &given, timeline *native = nullptr);
  queue_state(const queue_state &) = delete;
  queue_state &operator=(const queue_state &) = delete;
  ~queue_state();

  void wait();
  bool is_empty();
  /// The native stream, which from now on has all the queue's kernels.
  void *expose();

  // These need the mutex.
  timeline &timeline_for_copy(direction way, std::size_t bytes);
  /// Whether `order` would use the command's footprint.
  bool may_overlap(const command &work) const {
    return work.line == &line && !work.runs_on_host() && overlap_.concerns(work);
  }
  /// Adds what the queue's order makes the command wait for, beyond what its timeline implies. It comes last,
  /// when the command has all its other dependencies.
  void order(command &work, ordering rule);
  void note(const event_ref &event, ordering rule);

  std::atomic<std::uint32_t> handles{1};
  const handle<context_state> context;
  device_state &device;
  const sycl::property_list properties;
  const bool in_order;
  const bool profiling;
  const bool is_native;
  timeline &line;
  handle<shared> imported; ///< The native queue, if it is to go with this one.
  const queue_id id;
  std::atomic<modifiable_graph *> recorder{nullptr}; ///< It changes under the mutex of graphs.
  std::mutex mutex;

private:
  bool has_deferred();

  std::array<std::atomic<timeline *>, 2> copy_lines_{};
  event_ref gate_;                  ///< What every later command must follow.
  std::vector<event_ref> deferred_; ///< Each command that is not yet issued, or one that follows it.
  std::size_t prune_at_ = 0;
  chain_maker chain_;
  overlap overlap_;
};

} // namespace falx::runtime
