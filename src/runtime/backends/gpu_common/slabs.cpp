#include "backends/gpu_common/slabs.hpp"

#include "backends/gpu_common/device.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/settings.hpp"

#include <algorithm>

namespace falx::runtime::gpu {
namespace {

/// A full slab loses one granule in this many.
constexpr std::size_t granules_per_slab = 16;

/// Twice a driver's usual alignment, which is how the drivers space their own small allocations.
std::size_t stride_of(const device &owner, std::size_t bytes) {
  const std::size_t unit = 2 * owner.traits.allocation_alignment;
  return divide_up(bytes, unit) * unit;
}

} // namespace

slabs::slabs(device &owner, std::size_t granule)
    : owner_(owner), granule_(granule), is_enabled_(enabled("slabs")) {}

/// Sizes that are round but for core's byte, and of which a slab holds at least two.
bool slabs::suits(std::size_t bytes) const {
  return is_enabled_ && bytes > 1 && (bytes - 1) % (granule_ / 16) == 0 &&
         bytes - 1 <= granules_per_slab * granule_ / 2;
}

bool slabs::add_slab(shelf &to, std::size_t bytes) {
  const std::size_t stride = stride_of(owner_, bytes);
  const std::size_t blocks =
      std::clamp<std::size_t>(to.in_use, 1, granules_per_slab * granule_ / (bytes - 1));
  auto *start = static_cast<std::byte *>(owner_.allocate_from_driver(memory_kind::device, blocks * stride));
  if (!start)
    return false;
  slab &added = to.all[start] = {blocks, {}};
  for (std::size_t index = blocks; index-- > 0;)
    added.spare.push_back(start + index * stride);
  to.with_room.insert(start);
  return true;
}

void *slabs::take(std::size_t bytes) {
  if (!suits(bytes))
    return nullptr;
  const std::scoped_lock lock(mutex_);
  shelf &from = by_size_[bytes];
  if (from.with_room.empty() && !add_slab(from, bytes))
    return nullptr;
  std::vector<std::byte *> &spare = from.all.at(*from.with_room.begin()).spare;
  std::byte *block = spare.back();
  spare.pop_back();
  if (spare.empty())
    from.with_room.erase(from.with_room.begin());
  ++from.in_use;
  return block;
}

bool slabs::give(void *start, std::size_t bytes) noexcept {
  if (!suits(bytes))
    return false;
  auto *block = static_cast<std::byte *>(start);
  const std::scoped_lock lock(mutex_);
  shelf &to = by_size_[bytes];
  const auto next = to.all.upper_bound(block);
  if (next == to.all.begin())
    return false;
  auto &[first, home] = *std::prev(next);
  if (!std::less{}(block, first + home.blocks * stride_of(owner_, bytes)))
    return false;
  --to.in_use;
  home.spare.push_back(block);
  if (home.spare.size() < home.blocks) {
    to.with_room.insert(first);
  } else {
    to.with_room.erase(first);
    owner_.free_to_driver(memory_kind::device, first);
    to.all.erase(std::prev(next));
  }
  return true;
}

} // namespace falx::runtime::gpu
