#include "core/memory/block_pool.hpp"

#include "core/devices/platform.hpp"
#include "core/memory/allocations.hpp"
#include "core/schedule/async_errors.hpp"

#include <algorithm>
#include <bit>

namespace falx::runtime {
namespace {

constexpr std::size_t max_spare_blocks = 64;
constexpr std::size_t max_spare_host_bytes = std::size_t{512} << 20;
/// The share of a device's memory that a pool may keep from other libraries.
constexpr std::size_t spare_device_fraction = 8;

/// Eight sizes to each power of two, in steps of at most 2 MiB.
std::size_t size_class(std::size_t bytes) {
  const std::size_t step = std::clamp(std::bit_floor(bytes) / 8, block_pool::alignment, std::size_t{2} << 20);
  return bytes > SIZE_MAX - step ? bytes : std::max(step, (bytes + step - 1) / step * step);
}

bool all_issued(const std::vector<event_ref> &users) {
  return std::ranges::all_of(users, [](const event_ref &user) { return user->is_issued(); });
}

bool delays_nothing(const event_state &user, const taker &who) {
  if (!user.is_issued())
    return who.in_order_queue != 0 && user.queue == who.in_order_queue;
  return !user.pending_on() || user.line == who.line;
}

} // namespace

block block_pool::reuse(std::size_t bytes, std::size_t least_alignment, const taker &who,
                        std::vector<event_ref> &users) {
  const std::scoped_lock lock(mutex_);
  const std::span candidates = std::span(spares_).first(std::min(spares_.size(), 2 * max_spare_blocks));
  for (const bool ask_device : {false, true}) {
    const auto found = std::ranges::find_if(candidates, [&](const spare &one) {
      return one.memory.bytes == bytes &&
             reinterpret_cast<std::uintptr_t>(one.memory.start) % least_alignment == 0 &&
             std::ranges::all_of(one.users, [&](const event_ref &user) {
               return delays_nothing(*user, who) || (ask_device && user->poll());
             });
    });
    if (found == candidates.end())
      continue;
    const block taken{found->memory.start, bytes};
    std::ranges::move(found->users, std::back_inserter(users));
    found->users.clear();
    spare_lists_.push_back(std::move(found->users));
    spares_.erase(spares_.begin() + (found - candidates.begin()));
    spare_bytes_ -= bytes;
    return taken;
  }
  return {};
}

block block_pool::take(std::size_t wanted, std::size_t least_alignment, const taker &who,
                       std::vector<event_ref> &users) {
  const std::size_t bytes = size_class(wanted);
  least_alignment = std::max(least_alignment, alignment);
  if (optimisations().memory_pool)
    if (const block reused = reuse(bytes, least_alignment, who, users); reused.start)
      return reused;

  std::byte *start = allocate(device_, kind_, bytes, least_alignment);
  if (!start) {
    trim();
    start = allocate(device_, kind_, bytes, least_alignment);
  }
  if (!start && device_)
    fail(sycl::errc::memory_allocation, "no room for %zu bytes on '%s', which has %zu free", wanted,
         device_->specs.name.c_str(), static_cast<std::size_t>(device_->backend->free_memory()));
  if (!start)
    fail(sycl::errc::memory_allocation, "no room for %zu bytes on the host", wanted);
  return {start, bytes, true};
}

void block_pool::give(block used, std::span<const event_ref> users) {
  {
    const std::scoped_lock lock(mutex_);
    spare &added = spares_.emplace_back(spare{used, {}});
    if (!spare_lists_.empty()) {
      added.users = std::move(spare_lists_.back());
      spare_lists_.pop_back();
    }
    std::ranges::copy_if(users, std::back_inserter(added.users),
                         [](const event_ref &user) { return !user->known_done(); });
    spare_bytes_ += used.bytes;
  }
  if (!optimisations().memory_pool)
    trim();
  else
    trim_to(max_spare_blocks, device_ && !device_->specs.uses_host_memory && kind_ == memory_kind::device
                                  ? device_->specs.memory_bytes / spare_device_fraction
                                  : max_spare_host_bytes);
}

void block_pool::trim_to(std::size_t blocks, std::size_t bytes) {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (spares_.size() <= blocks && spare_bytes_ <= bytes)
      return;
    // Commands leave the graph roughly in order, so there is no point in looking far.
    const auto end =
        spares_.begin() + static_cast<std::ptrdiff_t>(std::min(spares_.size(), max_spare_blocks));
    const auto oldest = std::ranges::find_if(spares_.begin(), end, all_issued, &spare::users);
    if (oldest == end)
      return;
    const spare doomed = std::move(*oldest);
    spares_.erase(oldest);
    spare_bytes_ -= doomed.memory.bytes;
    lock.unlock();

    for (const event_ref &user : doomed.users)
      ignoring_errors([&] { user->wait(); });
    deallocate(doomed.memory.start);
  }
}

block_pool &host_pool() {
  static auto *const pool = new block_pool(nullptr, memory_kind::host);
  return *pool;
}

} // namespace falx::runtime
