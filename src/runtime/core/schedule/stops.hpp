// How a work-item that stops, as at a `throw`, tells its queue.
//
// Each queue has a cell in the host's memory, into which any device can write the key of a message. The cell
// is read whenever the queue's errors are asked for, so a kernel that does not stop costs nothing. Of several
// stops between two such times, one is reported.
#pragma once

#include <falx/abi/kernel.hpp>

#include <chrono>
#include <optional>
#include <span>
#include <string>

namespace falx::runtime {

/// A kernel that was not translated has no list of its stops.
inline bool may_stop(const abi::kernel_descriptor &kernel) noexcept {
  return kernel.compiled && (kernel.compiled->stop_count != 0 || kernel.compiled->variant_count == 0);
}

/// All the cells, for a device that must be given access to them. They fill whole pages.
std::span<std::uint64_t> stop_cells() noexcept;

/// For a launch. Queues whose ids are far apart share a cell, which then reports to the one that launched
/// last.
std::uint64_t *claim_stop_cell(std::uint64_t queue) noexcept;

/// Copies the messages, since their library may be unloaded before they are asked for.
void learn_stops(const abi::compiled_kernel &kernel);

/// For a work-item that runs on the host.
void record_stop(std::uint64_t queue, const char *message) noexcept;

/// For a work-item on the host that keeps polling an atomic, perhaps for a lock that a stopped item holds. It
/// should give up if it has polled for a second while the queue has a stop to report, or if another item has.
/// `since` is where the caller keeps the start of that second.
bool waits_in_vain(std::uint64_t queue, std::optional<std::chrono::steady_clock::time_point> &since) noexcept;

/// Empties the queue's cell, and gives the text of the error.
std::optional<std::string> take_stop(std::uint64_t queue);
/// The same for any queue.
std::optional<std::string> take_any_stop();

} // namespace falx::runtime
