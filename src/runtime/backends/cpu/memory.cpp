#include "backends/cpu/memory.hpp"

#include "core/support/settings.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>

#include <sys/mman.h>

namespace falx::runtime::cpu {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20;

bool is_mapped(std::size_t bytes) {
  static const bool huge_pages = enabled("huge-pages");
  return huge_pages && bytes >= huge_page;
}

constexpr std::uintptr_t round_up(std::uintptr_t value, std::size_t multiple) {
  return (value + multiple - 1) & ~(multiple - 1);
}

/// Arrays that all start on a huge page have their element i in the same set of every cache, and a load from
/// one seems to depend on a store to another. So each starts at its own offset, both in a page and in pages.
std::size_t next_offset(std::size_t alignment) {
  static std::atomic<unsigned> count = 0;
  const unsigned colour = count.fetch_add(1, std::memory_order_relaxed) % 16;
  return round_up(colour * 3 * page + colour * 5 % 16 * 256, alignment) % huge_page;
}

void unmap(std::uintptr_t from, std::uintptr_t to) {
  if (from < to)
    munmap(reinterpret_cast<void *>(from), to - from);
}

} // namespace

void *allocate(std::size_t bytes, std::size_t alignment) noexcept {
  if (!is_mapped(bytes)) {
    void *start = nullptr;
    return posix_memalign(&start, alignment, bytes) == 0 ? start : nullptr;
  }
  if (bytes > PTRDIFF_MAX / 2 || alignment > PTRDIFF_MAX / 2)
    return nullptr;
  const std::size_t offset = next_offset(alignment), boundary = std::max(alignment, huge_page);
  const std::size_t used = round_up(offset + bytes, page);
  void *mapping = mmap(nullptr, used + boundary, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return nullptr;
  const auto first = reinterpret_cast<std::uintptr_t>(mapping);
  const std::uintptr_t base = round_up(first, boundary);
  unmap(first, base);
  unmap(base + used, first + used + boundary);
  madvise(reinterpret_cast<void *>(base), used, MADV_HUGEPAGE);
  return reinterpret_cast<void *>(base + offset);
}

void deallocate(void *start, std::size_t bytes) noexcept {
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  if (is_mapped(bytes))
    unmap(address & ~(huge_page - 1), round_up(address + bytes, page));
  else
    std::free(start);
}

} // namespace falx::runtime::cpu
