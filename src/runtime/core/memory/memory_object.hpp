// The copies of a buffer's bytes, and the commands that move them.
#pragma once

#include "core/memory/block_pool.hpp"
#include "core/memory/memory_lifetime.hpp"
#include "core/memory/segment.hpp"

#include <atomic>
#include <mutex>
#include <optional>

namespace falx::runtime {

struct memory_object {
public:
  explicit memory_object(memory_options settings);

  struct place {
    device_state *device = nullptr; ///< Null for the host, which CPU devices share.
    std::byte *address = nullptr;
    block storage{}; ///< Empty if the memory is the user's.
  };

  // All of these need the mutex.

  /// Gives the buffer an address there, if it has none. `device` is null for the host.
  place_id place_on(device_state *device, const taker &who);
  std::byte *address(place_id where) const noexcept { return places_[where].address; }

  /// Schedules the copies that the access needs, and adds all that it must follow to `after`. `queue` is null
  /// for a caller that is about to wait.
  void prepare(const requirement &need, const buffer_access &access, queue_state *queue,
               std::vector<event_ref> &after);
  void note(const requirement &need, const buffer_access &access, const event_ref &event);

  /// Makes memory that the user has on a device the contents, and the place to write back to.
  void adopt(device_state &device, void *address, const event_ref &available);

  /// For `update_host`: what brings the user's memory up to date with the host's copy, if they are two.
  std::function<void()> host_data_updater(const requirement &need) const;

  /// Whether anything that is written to the buffer will be written back.
  bool has_write_back_target() const noexcept;

  /// Starts to bring to the host what is to be written back, unless that must wait for a deferred command.
  void rescue(std::vector<event_ref> &after);

  /// Writes back, waits if it must, and returns the memory to its pools. No one else can reach the object.
  void finish() noexcept;

  /// Where gdb finds the contents. Null while a device with its own memory has newer ones. It must come
  /// first.
  const void *contents_on_host = nullptr;
  std::atomic<std::uint32_t> owners{1};
  const std::uint64_t birth = present_time();
  const memory_options options;
  const handle<context_state> bound_context;
  handle<shared> imported; ///< What keeps adopted memory valid.

  std::mutex mutex;
  std::optional<std::function<void(const void *)>> final_data; ///< Without it, the host data.
  bool write_back = true;

private:
  bool has_initial_contents() const noexcept;
  bool writes_back_to_host_data() const noexcept;
  bool owes_write_back() const noexcept;
  std::unique_lock<std::mutex> lock_host_data() const;
  requirement everything() noexcept { return {this, 0, options.bytes, access_kind::read}; }

  void place_on_host(const taker &who);
  void take_storage(place_id where, const taker &who);
  void bring(segment &part, place_id to, queue_state *queue);
  void copy(segment &part, place_id to, place_id from, queue_state *queue);
  void write_back_contents();

  std::vector<place> places_;
  segment_map segments_;
  place_id adopted_ = host_place;
  bool written_ = false;
  queue_id last_queue_ = 0; ///< Whose handler hears of a lost write-back.
};

/// At exit: copies to the host what live buffers would otherwise ask a device for when they are destroyed.
void rescue_buffers() noexcept;

} // namespace falx::runtime
