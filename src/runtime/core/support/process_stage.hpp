// Where the process is in its life, which core/process decides and all layers heed.
#pragma once

#include <falx/api/basics/exception.hpp>

#include <atomic>

namespace falx::runtime {

enum class process_stage {
  running,
  exiting,  ///< A submission waits for its command, because nothing will later.
  orphaned, ///< This is a child of `fork`, and the threads that were running commands stayed with the parent.
};

inline constinit std::atomic<process_stage> stage_of_process{process_stage::running};

inline bool process_is(process_stage stage) noexcept {
  return stage_of_process.load(std::memory_order_relaxed) == stage;
}

/// Precedes whatever would wait for the runtime's threads, or for a lock that they may have held.
inline void refuse_if_orphaned() {
  if (process_is(process_stage::orphaned)) [[unlikely]]
    fail(sycl::errc::runtime, "this process was forked while commands were running, so it cannot use SYCL; "
                              "wait for all queues before fork");
}

/// Set once an error has been printed that the program could not be told of. It then cannot exit with 0.
inline constinit std::atomic<bool> exit_must_fail{false};

} // namespace falx::runtime
