// What profilers are told: a Perfetto timeline for FALX_TRACE, and NVTX ranges under NVIDIA's tools.
#pragma once

#include "core/schedule/event.hpp"

#include <string>
#include <vector>

namespace falx::runtime {

// Both are set before there is any device, and never change.
inline constinit bool tracing = false;
inline constinit bool annotating = false;

/// Reads the settings. Throws if the trace cannot be created.
void start_tracing();
/// Writes the commands that are done, and closes the file.
void finish_tracing() noexcept;

/// What the trace keeps of a command until it is done.
struct traced_command {
  /// Asks for the command's times, so make it before the command starts.
  explicit traced_command(command &work);

  event_ref event;
  std::vector<event_ref> after;
  std::string name;
  const char *category;
  bool on_host;
};

void add_to_trace(traced_command started);

/// An NVTX range around the calls that enqueue or run a command.
class annotation {
public:
  explicit annotation(const command &work) {
    if (annotating) [[unlikely]]
      push(work);
  }
  annotation(const annotation &) = delete;
  annotation &operator=(const annotation &) = delete;
  ~annotation() {
    if (annotating) [[unlikely]]
      pop();
  }

private:
  static void push(const command &work);
  static void pop() noexcept;
};

} // namespace falx::runtime
