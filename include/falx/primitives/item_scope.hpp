// Marks where a hierarchical kernel loops over its work-items, so that the plugin can give each a GPU thread.
// Everywhere else, one thread runs the whole work-group.
#pragma once

#include <falx/abi/config.hpp>

#include <cstdint>

namespace falx::primitive {
inline namespace FALX_FLOW {

/// Returns which of the `item_threads()` this is. `captures` is the function object that the items run,
/// through which they reach the variables of the work-group.
FALX_HD inline std::uint32_t enter_items(const void * /*captures*/) noexcept { return 0; }
FALX_HD inline std::uint32_t item_threads() noexcept { return 1; }
FALX_HD inline void leave_items() noexcept {}

/// The barrier of a work-group that one thread runs. It costs no instruction, but keeps the compiler from
/// moving an access across it on the ground that the memory is used with another type on the other side.
FALX_HD inline void lone_barrier() noexcept {
#ifdef FALX_FLOW_NVCC
  asm volatile("" ::: "memory");
#else
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
#endif
}

} // namespace FALX_FLOW
} // namespace falx::primitive
