// A set of cores, as the system takes it.
#pragma once

#include <sched.h>

namespace falx::runtime {

struct core_mask {
  static constexpr unsigned capacity = 8 * CPU_SETSIZE;

  cpu_set_t sets[capacity / CPU_SETSIZE];
};

/// That of the thread that loaded this library, before any library's constructor ran. Empty if it is unknown.
const core_mask &mask_at_load() noexcept;

} // namespace falx::runtime
