// The end of the process. A driver shuts down in an exit handler of its own, before the destructors of
// globals that were built before it started. Ours runs first, and leaves those destructors nothing to ask of
// a device.
#pragma once

#include <atomic>

namespace falx::runtime {

/// Call it after the backends have started, so that it runs before their handlers.
void install_exit_handler();

/// Once set, a submission waits for its command, because nothing will later.
inline constinit std::atomic<bool> exiting{false};

} // namespace falx::runtime
