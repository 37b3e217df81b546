// What a thread needs in order to run kernels. It is made on first use and reused by every launch.
#pragma once

#include "backends/cpu_common/aligned_bytes.hpp"
#include "backends/cpu_common/group_scheduler.hpp"

#include <span>

namespace falx::runtime::cpu {

class workspace {
public:
  static workspace &get() noexcept { return current ? *current : create(); }

  void *local_static(std::size_t size, std::size_t alignment, std::uint64_t key) noexcept;
  abi::address_space space_of(const void *pointer) const noexcept;

  /// Of the running kernel. Items share it, but to SYCL what a kernel captures is private.
  std::span<const std::byte> closure;
  /// Where the kernel's part of the thread's stack starts. A buffer may use host memory above it.
  const void *kernel_frame = nullptr;
  aligned_bytes local_memory;
  aligned_bytes arena;
  group_scheduler scheduler;

private:
  struct static_block {
    std::size_t alignment;
    std::uint64_t key;
    aligned_bytes bytes;
  };

  static workspace &create() noexcept;

  // Not an object with a destructor: static destructors launch kernels after the main thread's would have
  // run.
  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local workspace *current = nullptr;

  std::vector<static_block> statics_;
};

} // namespace falx::runtime::cpu
