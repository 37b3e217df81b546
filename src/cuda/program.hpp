// What the program has declared and allocated.
#pragma once

#include <cstddef>
#include <utility>

namespace falx::cu {

/// The greatest `__CUDA_ARCH__` of any kernel.
int program_architecture();
/// Frees the memory that the program has allocated on the current device.
void free_allocations();
/// The start and the size of the allocation that `pointer` points into.
std::pair<char *, std::size_t> allocation_around(const void *pointer);

} // namespace falx::cu
