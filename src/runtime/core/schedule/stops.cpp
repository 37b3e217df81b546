#include "core/schedule/stops.hpp"

#include "core/support/immortal.hpp"

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace falx::runtime {
namespace {

constexpr std::size_t cell_count = 2048;

alignas(4096) constinit std::uint64_t cells[cell_count] = {};
constinit std::atomic<std::uint64_t> cell_owners[cell_count] = {};
constinit std::atomic<bool> has_stranded_items[cell_count] = {}; ///< By the stop that the cell holds.

struct stop_messages {
  std::mutex mutex;
  std::unordered_map<std::uint64_t, std::string> by_key;
};

void learn_stop(std::uint64_t key, const char *message) {
  auto &known = immortal<stop_messages>();
  const std::scoped_lock lock(known.mutex);
  known.by_key.try_emplace(key, message);
}

std::optional<std::string> empty_cell(std::size_t index) {
  const std::uint64_t key = std::atomic_ref(cells[index]).exchange(0);
  if (key == 0)
    return std::nullopt;
  has_stranded_items[index] = false;
  auto &known = immortal<stop_messages>();
  const std::scoped_lock lock(known.mutex);
  return "a kernel stopped, because a work-item " + known.by_key[key];
}

} // namespace

std::span<std::uint64_t> stop_cells() noexcept { return cells; }

std::uint64_t *claim_stop_cell(std::uint64_t queue) noexcept {
  cell_owners[queue % cell_count].store(queue, std::memory_order_relaxed);
  return &cells[queue % cell_count];
}

void learn_stops(const abi::compiled_kernel &kernel) {
  for (const abi::stop &stop : std::span(kernel.stops, kernel.stop_count))
    learn_stop(stop.key, stop.message);
}

void record_stop(std::uint64_t queue, const char *message) noexcept {
  const std::uint64_t key = std::hash<std::string_view>()(message) | 1;
  learn_stop(key, message);
  std::uint64_t empty = 0;
  std::atomic_ref(*claim_stop_cell(queue)).compare_exchange_strong(empty, key);
}

bool waits_in_vain(std::uint64_t queue,
                   std::optional<std::chrono::steady_clock::time_point> &since) noexcept {
  const std::size_t index = queue % cell_count;
  if (std::atomic_ref(cells[index]).load(std::memory_order_relaxed) == 0 || cell_owners[index] != queue)
    return false;
  const auto now = std::chrono::steady_clock::now();
  since = since.value_or(now);
  if (now - *since > std::chrono::seconds(1))
    has_stranded_items[index] = true;
  return has_stranded_items[index];
}

std::optional<std::string> take_stop(std::uint64_t queue) {
  const std::size_t index = queue % cell_count;
  return cell_owners[index].load(std::memory_order_relaxed) == queue ? empty_cell(index) : std::nullopt;
}

std::optional<std::string> take_any_stop() {
  for (std::size_t index = 0; index < cell_count; ++index)
    if (cell_owners[index].load(std::memory_order_relaxed) != 0)
      if (std::optional<std::string> text = empty_cell(index))
        return text;
  return std::nullopt;
}

} // namespace falx::runtime
