#include "backends/check/heap.hpp"

#include "core/support/immortal.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <unordered_set>

#include <sys/mman.h>

std::uint64_t falx_check_heap_tag = UINT64_MAX;

namespace falx::runtime::check {
namespace {

constexpr std::size_t heap_bytes = std::size_t{1} << abi::check_heap_bits;
constexpr std::size_t slot_bytes = std::size_t{1} << heap_slot_bits;
constexpr std::size_t margin = slot_bytes / 4;

struct heap_state {
  std::byte *start = nullptr;
  std::size_t next_slot = 0;
  std::unordered_set<heap_block *> live;
};

void *reserve(std::size_t bytes) {
  void *start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    fail(sycl::errc::memory_allocation,
         "the checking device cannot reserve %zu MiB of addresses: %s; lift `ulimit -v` or allow overcommit",
         bytes >> 20, std::strerror(errno));
  madvise(start, bytes, MADV_DONTDUMP);
  return start;
}

/// The first of `count` slots in a row that no live allocation has, or `heap_slots` if there are none.
std::size_t find_slots(std::size_t from, std::size_t count) {
  std::size_t run = 0;
  for (std::size_t step = 0; step < heap_slots + count; ++step) {
    const std::size_t slot = (from + step) % heap_slots;
    if (slot == 0)
      run = 0;
    run = heap_table[slot] && !heap_table[slot]->is_freed ? 0 : run + 1;
    if (run == count)
      return slot + 1 - count;
  }
  return heap_slots;
}

/// Drops the record of a freed allocation, of which this slot is one.
void forget(std::size_t slot) {
  const heap_block *old = heap_table[slot];
  while (slot > 0 && heap_table[slot - 1] == old)
    --slot;
  for (; slot < heap_slots && heap_table[slot] == old; ++slot)
    heap_table[slot] = nullptr;
  delete old;
}

const char *name_of(const heap_block &block) {
  constexpr const char *kinds[] = {"device memory", "USM host memory", "shared memory"};
  return block.is_usm ? kinds[static_cast<int>(block.kind)] : "a buffer";
}

} // namespace

std::string heap_block::describe(const void *address) const {
  std::string line =
      text("memory: byte %td of %s", static_cast<const std::byte *>(address) - start, name_of(*this));
  line += is_usm ? text(" of %zu bytes, allocated at %s", bytes, spell(allocated_at))
                 : text(", whose memory was first needed at %s", spell(allocated_at));
  return is_freed ? line + ", freed at " + spell(freed_at) : line;
}

void reserve_heap() {
  heap_table = static_cast<heap_block **>(reserve(heap_slots * sizeof(heap_block *)));
  const auto any = reinterpret_cast<std::uintptr_t>(reserve(2 * heap_bytes));
  falx_check_heap_tag = any / heap_bytes + 1;
  immortal<heap_state>().start = reinterpret_cast<std::byte *>(falx_check_heap_tag * heap_bytes);
}

void *allocate_block(memory_kind kind, std::size_t bytes, std::size_t alignment) {
  auto &heap = immortal<heap_state>();
  if (bytes > heap_bytes || alignment > heap_bytes)
    return nullptr;
  const std::size_t count = (std::max(margin, alignment) + bytes + margin + slot_bytes - 1) / slot_bytes;
  const std::size_t first = find_slots(heap.next_slot, count);
  if (first == heap_slots)
    return nullptr;
  heap.next_slot = first + count;

  std::byte *start = heap.start + (first * slot_bytes + margin + alignment - 1) / alignment * alignment;
  auto *block = new heap_block{start, bytes, kind, calling_line(), shadow(bytes)};
  block->is_initialised = kind != memory_kind::device;
  for (std::size_t slot = first; slot < first + count; ++slot) {
    if (heap_table[slot])
      forget(slot);
    heap_table[slot] = block;
  }
  heap.live.insert(block);
  return start;
}

void free_block(heap_block &block) {
  block.is_freed = true;
  block.freed_at = calling_line();
  block.accesses.clear();
  immortal<heap_state>().live.erase(&block);
  const std::size_t before = reinterpret_cast<std::uintptr_t>(block.start) % slot_bytes;
  madvise(block.start - before, before + block.bytes, MADV_DONTNEED);
}

void assume_all_initialised() {
  for (heap_block *block : immortal<heap_state>().live)
    block->is_initialised = true;
}

void warn_of_leaks() {
  std::map<line_id, std::pair<std::size_t, std::size_t>> leaks;
  for (const heap_block *block : immortal<heap_state>().live)
    if (block->is_usm) {
      auto &[count, bytes] = leaks[block->allocated_at];
      ++count;
      bytes += block->bytes;
    }
  for (const auto &[line, leak] : leaks)
    warn(line, text("leak: %zu bytes in %zu allocation%s never reached sycl::free", leak.second, leak.first,
                    leak.first == 1 ? "" : "s"));
}

} // namespace falx::runtime::check
