// What a thread needs in order to run kernels. It is made on first use and reused by every launch.
#pragma once

#include "backends/cpu_common/aligned_bytes.hpp"
#include "backends/cpu_common/float_modes.hpp"
#include "backends/cpu_common/group_scheduler.hpp"

#include <chrono>
#include <optional>
#include <span>

namespace falx::runtime::cpu {

class workspace {
public:
  static workspace &get() noexcept { return current ? *current : create(); }

  /// Calls `body(fiber)` as a kernel must run, whichever thread this is: in the default floating-point modes,
  /// and on a fiber with `stack_bytes` to spare. That is the thread's own stack if it has the room.
  template <class Body> void run(std::size_t stack_bytes, const Body &body) noexcept {
    const default_float_modes modes;
    if (thread_.room_below(__builtin_frame_address(0)) >= stack_bytes)
      return body(thread_);
    errand_ = {[](const void *erased, fiber &on) { (*static_cast<const Body *>(erased))(on); }, &body};
    run_errand(stack_bytes);
  }

  void *local_static(std::size_t size, std::size_t alignment, std::uint64_t key) noexcept;
  abi::address_space space_of(const void *pointer) const noexcept;

  /// Of the running kernel. Items share it, but to SYCL what a kernel captures is private.
  std::span<const std::byte> closure;
  /// Where the kernel's part of the thread's stack starts. A buffer may use host memory above it.
  const void *kernel_frame = nullptr;
  std::uint64_t queue = 0;                                            ///< Of the running kernel.
  std::optional<std::chrono::steady_clock::time_point> waiting_since; ///< For `waits_in_vain`.
  aligned_bytes local_memory;
  aligned_bytes arena;
  group_scheduler scheduler;

private:
  struct static_block {
    std::size_t alignment;
    std::uint64_t key;
    aligned_bytes bytes;
  };

  struct errand {
    void (*call)(const void *body, fiber &on);
    const void *body;
  };

  static workspace &create() noexcept;
  void run_errand(std::size_t stack_bytes) noexcept;

  // Not an object with a destructor: static destructors launch kernels after the main thread's would have
  // run.
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local workspace *current = nullptr;

  std::vector<static_block> statics_;
  fiber thread_;
  std::optional<stack> large_stack_;
  std::optional<fiber> runner_; ///< Runs errands on the large stack.
  errand errand_{};
};

} // namespace falx::runtime::cpu
