#include "core/schedule/packed_commands.hpp"

#include "core/schedule/command.hpp"

#include <algorithm>
#include <cstring>
#include <span>

namespace falx::runtime {
namespace {

/// The payload follows it.
struct header {
  std::variant<no_action, launch_action, copy_action, fill_action, prefetch_action> what;
  std::size_t payload_bytes;
};
static_assert(std::is_trivially_copyable_v<header>);

std::span<const std::byte> payload_of(const command &work) {
  if (const auto *launch = std::get_if<launch_action>(&work.what))
    return {static_cast<const std::byte *>(launch->closure), launch->kernel->closure_size};
  return std::holds_alternative<fill_action>(work.what) ? work.payload : std::span<const std::byte>();
}

std::vector<std::uint8_t> flatten(const command &work) {
  const std::span payload = payload_of(work);
  std::vector<std::uint8_t> bytes(sizeof(header) + payload.size());
  auto *front = ::new (bytes.data()) header{no_action{}, payload.size()};
  std::visit(
      [&]<class Action>(const Action &what) {
        if constexpr (!std::is_same_v<Action, function_action>)
          front->what.emplace<Action>(what);
      },
      work.what);
  if (auto *launch = std::get_if<launch_action>(&front->what))
    launch->closure = nullptr;
  std::ranges::copy(payload, reinterpret_cast<std::byte *>(front + 1));
  return bytes;
}

void restore(const std::vector<std::uint8_t> &bytes, command &work) {
  const auto *front = reinterpret_cast<const header *>(bytes.data());
  const auto *payload = reinterpret_cast<const std::byte *>(front + 1);
  std::visit([&](const auto &what) { work.what = what; }, front->what);
  if (auto *launch = std::get_if<launch_action>(&work.what))
    launch->closure = work.store_payload(payload, front->payload_bytes, launch->kernel->closure_alignment);
  else
    work.payload.assign(payload, payload + front->payload_bytes);
}

} // namespace

bool packed_commands::can_hold(const command &work) {
  return !std::holds_alternative<function_action>(work.what) && !work.may_block && !work.lost_its_code &&
         !work.event->times.wanted;
}

bool packed_commands::needs(library_range library) const {
  return std::ranges::any_of(kernels_, [&](const void *kernel) { return library.contains(kernel); });
}

void packed_commands::push(const command &work) {
  kernels_.insert(work.code);
  const std::vector<std::uint8_t> next = flatten(work);
  last_.resize(std::max(last_.size(), next.size())); // As in `unpack`, bytes beyond the end count as zero.
  const auto run = [&](std::size_t first, bool same) {
    std::size_t end = first;
    while (end < next.size() && end - first < UINT8_MAX && (next[end] == last_[end]) == same)
      ++end;
    changes_.push_back(static_cast<std::uint8_t>(end - first));
    return end;
  };
  for (std::size_t done = 0; done < next.size();) {
    const std::size_t changed = run(done, true);
    done = run(changed, false);
    changes_.insert(changes_.end(), next.data() + changed, next.data() + done);
  }
  changes_.insert(changes_.end(), 2, 0);
  std::ranges::copy(next, last_.begin());
}

void packed_commands::unpack(command &scratch, const std::function<void()> &visit) const {
  std::vector<std::uint8_t> bytes(last_.size());
  auto place = bytes.begin();
  for (auto next = changes_.begin(); next != changes_.end();) {
    const std::uint8_t kept = *next++, changed = *next++;
    place = std::copy_n(next, changed, place + kept);
    next += changed;
    if (kept == 0 && changed == 0) {
      restore(bytes, scratch);
      visit();
      place = bytes.begin();
    }
  }
}

} // namespace falx::runtime
