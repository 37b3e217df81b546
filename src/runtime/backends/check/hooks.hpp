// What core tells the checker that no backend is told: the order that the user asked for, and each wait.
// Call these only if `active`.
#pragma once

#include "core/devices/backend.hpp"
#include "core/schedule/event.hpp"

namespace falx::runtime::check {

/// Whether the program was built with `--falx-check`. It is set before any other thread runs.
inline constinit bool active = false;

/// Stands in for all backends.
discovery discover();

/// Sets the `check_tag` of the group's event. All that the group named must be in it, complete or not.
void note_submission(const command_group &cg);
/// The command of `event` is about to be given to a stream, or to run on the host.
void note_start(const event_state &event, bool on_host);

// The user has waited, or has otherwise learnt that commands are complete.
void note_complete(const event_state &event);
void note_idle(queue_id queue);
void note_host_access(const memory_object &memory, bool writes);

/// The allocation is the user's own, and of exactly this size.
void note_usm(const void *start, std::size_t bytes);

} // namespace falx::runtime::check
