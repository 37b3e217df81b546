// The CPU's allocations. Nothing here touches them, so each page lands on the memory node of the thread that
// first uses it.
#pragma once

#include <cstddef>

namespace falx::runtime::cpu {

/// Null if there is no room.
void *allocate(std::size_t bytes, std::size_t alignment) noexcept;
void deallocate(void *start, std::size_t bytes) noexcept;

} // namespace falx::runtime::cpu
