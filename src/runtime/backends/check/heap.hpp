// The memory of the checking device: one reserved stretch of addresses, handed out in slots.
//
// A table finds the allocation of an address in one step. Each allocation has a margin on both sides, and its
// slots are not used again until all others have been, so stray and stale pointers still lead to its record.
#pragma once

#include "backends/check/history.hpp"
#include "backends/check/shadow.hpp"
#include "core/devices/backend.hpp"

namespace falx::runtime::check {

inline bool lies_in(const void *address, std::size_t size, const void *start, std::size_t bytes) {
  return size <= bytes &&
         reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) <= bytes - size;
}

struct heap_block {
  bool holds(const void *address, std::size_t size) const { return lies_in(address, size, start, bytes); }
  /// Says what the memory is, and where `address` lies in it.
  std::string describe(const void *address) const;

  std::byte *start;
  std::size_t bytes;
  memory_kind kind;
  line_id allocated_at;
  shadow accesses;
  bool is_usm = false; ///< Otherwise it is the runtime's, for buffers or scratch.
  bool is_freed = false;
  bool is_initialised = false; ///< Something that the checker does not see may have written all of it.
  line_id freed_at = 0;
  item_serial last_user = 0;
};

inline constexpr int heap_slot_bits = 16;
inline constexpr std::size_t heap_slots = std::size_t{1} << (abi::check_heap_bits - heap_slot_bits);
inline heap_block **heap_table = nullptr;

inline bool in_heap(const void *address) {
  return reinterpret_cast<std::uintptr_t>(address) >> abi::check_heap_bits == falx_check_heap_tag;
}

/// The allocation, live or freed, that `address` is in or near. Null if there is none.
inline heap_block *block_near(const void *address) {
  const auto slot = reinterpret_cast<std::uintptr_t>(address) >> heap_slot_bits;
  return in_heap(address) ? heap_table[slot % heap_slots] : nullptr;
}

/// Throws if the system refuses the addresses.
void reserve_heap();

/// Null if there is no room.
void *allocate_block(memory_kind kind, std::size_t bytes, std::size_t alignment);
void free_block(heap_block &block);

void assume_all_initialised();
void warn_of_leaks();

} // namespace falx::runtime::check
