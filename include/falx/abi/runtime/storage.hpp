// The bytes of buffers and images, and what accessors ask of them.
#pragma once

#include <falx/abi/runtime/properties.hpp>
#include <falx/abi/runtime/shared.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::runtime {

/// Shared by a buffer's copies, the reinterpreted ones included. A sub-buffer has its own.
struct storage : shared {
  handle<memory_object> memory;
  std::size_t start = 0; ///< In the memory object.
  std::size_t bytes = 0;
  bool is_part = false;
  property_set properties;
};

/// What a constructor was given, or has allocated, for the host's side.
struct host_data {
  enum role_kind { read_only, written_back, own_copy, own_uninitialised };

  const void *address = nullptr;
  role_kind role = read_only;
  handle<shared> owner{};
};

/// The size of an array with these extents. Throws if it overflows.
FALX_EXPORT std::size_t array_bytes(const std::size_t *extent, int dimensions, std::size_t element_bytes);

FALX_EXPORT handle<storage> make_storage(std::size_t bytes, std::size_t alignment, host_data host,
                                         const property_set &properties);

/// The storage of a sub-buffer. Throws unless the box lies in `whole` and is contiguous there.
FALX_EXPORT handle<storage> make_part(const storage &parent, int dimensions, const std::size_t *whole,
                                      const std::size_t *offset, const std::size_t *extent,
                                      std::size_t element_bytes);

/// Is given all the bytes, on the host, in the place of a write-back. Null writes nowhere.
using final_data = handle<callback<const void *>>;

FALX_EXPORT void set_final_data(storage &bytes, final_data write);
FALX_EXPORT void set_write_back(storage &bytes, bool enabled);

enum class access_kind {
  read,
  write,   ///< May read as well, and keeps what it does not write.
  discard, ///< Writes, and needs none of the earlier contents of the whole requirement.
};

/// Commands conflict only where their bytes overlap. Name the whole buffer or sub-buffer, even for a ranged
/// accessor, which therefore must not `discard`.
struct requirement {
  memory_object *memory;
  std::size_t offset;
  std::size_t bytes;
  access_kind kind;
};

/// The host's use of some bytes. Conflicting commands wait until the last copy of `owner` is gone.
struct host_hold {
  std::byte *base; ///< The address of byte 0 of the memory object, whatever the offset.
  handle<shared> owner;
};

/// Blocks until the bytes are valid on the host.
FALX_EXPORT host_hold hold_on_host(const requirement &need);

// The identities of accessors: multiples of 256 that no other call returns.

FALX_EXPORT std::uint64_t new_identity() noexcept;
/// It also tells the time, by which a buffer is told from a later one at the same address.
FALX_EXPORT std::uint64_t new_placeholder_identity() noexcept;

[[noreturn]] FALX_EXPORT void throw_beyond_buffer(int dimension, std::size_t offset, std::size_t extent,
                                                  std::size_t whole);

} // namespace falx::runtime
