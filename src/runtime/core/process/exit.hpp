// The end of the process. A driver shuts down in an exit handler of its own, before the destructors of
// globals that were built before it started. Ours runs first, and leaves those destructors nothing to ask of
// a device.
//
// A program that has lost work, or an error, does not exit with 0.
#pragma once

namespace falx::runtime {

/// Call it after the backends have started, so that it runs before their handlers.
void install_exit_handler();

} // namespace falx::runtime
