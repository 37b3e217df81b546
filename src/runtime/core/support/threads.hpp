// The runtime's own threads, which take nothing from the thread that happens to start them.
#pragma once

#include <csignal>
#include <cstddef>
#include <functional>
#include <span>

namespace falx::runtime {

/// The cores that the process had when the library was loaded. OpenMP, for one, later pins the main thread to
/// the first of them.
std::span<const unsigned> process_cores();

/// While it lives, new threads leave the signals that are sent to the process to the program's own threads.
/// Those of faults are for whoever faults.
class signals_blocked {
public:
  signals_blocked() noexcept;
  signals_blocked(const signals_blocked &) = delete;
  signals_blocked &operator=(const signals_blocked &) = delete;
  ~signals_blocked();

private:
  sigset_t before_;
};

struct thread_options {
  const char *name;
  std::span<const unsigned> cores = process_cores();
  std::size_t stack_bytes = 0; ///< Zero is the system's default.
};

/// Starts a detached thread. Returns zero, or the `errno` of the failure.
[[nodiscard]] int start_thread(const thread_options &options, std::function<void()> body);

} // namespace falx::runtime
