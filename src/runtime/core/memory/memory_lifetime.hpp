// The bytes under a buffer: where they are valid, and which commands use them.
//
// A `handle<memory_object>` owns the object. Dropping the last one is the buffer's destructor: it waits for
// the commands if the host's memory is involved, and writes back. Accessors of commands therefore hold a
// plain pointer. The runtime needs no reference from them, as it resolves everything at submission.
#pragma once

#include <falx/abi/runtime/storage.hpp>

#include <cstddef>
#include <functional>

namespace falx::runtime {

enum class host_data_use {
  none,
  storage,   ///< Uninitialised memory, as from a user's allocator, for the host's copy.
  source,    ///< The initial contents, which are never written. They must stay until the object goes.
  in_place,  ///< The initial contents and the final data; also the host's copy, where that cannot be noticed.
  exclusive, ///< As `in_place`, but always the host's copy: `use_host_ptr`.
};

struct memory_options {
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  host_data_use use = host_data_use::none;
  void *host_data = nullptr;
  handle<shared> keep_alive;              ///< Dropped after the write-back.
  context_state *bound_context = nullptr; ///< Use in any other context throws.
  void *mutex = nullptr;                  ///< A `std::mutex`, held while `host_data` is read or written.
  bool blocks = false; ///< Destruction waits for the commands even without host data or final data.
};

/// Allocates nothing until an address is needed.
handle<memory_object> make_memory(memory_options options);

// A placeholder accessor has only the address of its memory object, and the time at which it was made. So a
// clock that each placeholder advances tells that object from a later one at the same address.

std::uint64_t present_time() noexcept;
/// Advances the clock. The result has bit 55 set.
std::uint64_t tick() noexcept;
/// The object at this address, if it is live and was born before `time`. Otherwise null.
handle<memory_object> find_memory(memory_object *address, std::uint64_t time);

/// The final data replaces `host_data` as the place to write back to; an empty function means nowhere. It is
/// called with all the bytes, on the host, if write-back is on and something has asked to write them.
void set_final_data(memory_object &memory, std::function<void(const void *bytes)> write);
void set_write_back(memory_object &memory, bool enabled);

/// The host's use of some bytes. Conflicting commands wait until it is destroyed; other host accesses by the
/// same thread do not. It owns the memory too.
class host_access {
public:
  /// Blocks until the bytes are valid on the host.
  explicit host_access(const requirement &need);
  host_access(const host_access &) = delete;
  host_access &operator=(const host_access &) = delete;
  ~host_access();

  /// The address of byte 0 of the memory object, whatever the offset.
  std::byte *base() const noexcept { return base_; }

private:
  handle<memory_object> memory_;
  event_state *hold_ = nullptr;
  std::byte *base_ = nullptr;
};

} // namespace falx::runtime
