// libgomp pins the main thread in its constructor, which may run before ours. The resolver of an indirect
// function runs earlier, while the loader relocates this library. It can call nothing yet, not even the C
// library.
#include "core/support/core_mask.hpp"

#include <sys/syscall.h>

namespace falx::runtime {
namespace {

constinit core_mask saved{};

const core_mask &saved_mask() noexcept { return saved; }

} // namespace

extern "C" decltype(&saved_mask) falx_save_core_mask() {
  long call = SYS_sched_getaffinity;
  asm volatile("syscall" : "+a"(call) : "D"(0L), "S"(sizeof saved), "d"(&saved) : "rcx", "r11", "memory");
  return saved_mask;
}

[[gnu::ifunc("falx_save_core_mask")]] const core_mask &mask_at_load() noexcept;

} // namespace falx::runtime
