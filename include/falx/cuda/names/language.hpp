// Built-in variables, shared memory and barriers, which migrated code spells otherwise.
#pragma once

#include <falx/cuda/device/barriers.hpp>
#include <falx/cuda/device/lanes.hpp>

namespace falx::cu {

/// It has no storage, so each use asks where the work-item is.
template <auto Ask> struct built_in_variable {
  __declspec(property(get = get_x)) unsigned x;
  __declspec(property(get = get_y)) unsigned y;
  __declspec(property(get = get_z)) unsigned z;

  FALX_INLINE static unsigned get_x() { return Ask().x; }
  FALX_INLINE static unsigned get_y() { return Ask().y; }
  FALX_INLINE static unsigned get_z() { return Ask().z; }
  FALX_INLINE operator uint3() const { return Ask(); }
  FALX_INLINE operator dim3() const { return Ask(); }
};

} // namespace falx::cu

extern "C" {

/// The plugin calls this around a load that may rely on a warp running in lock-step.
[[gnu::used]] FALX_INLINE void falx_cuda_keep_in_step() { falx::cu::keep_in_step(); }

// It calls these in place of each `__shared__` variable.

[[gnu::used]] FALX_INLINE void *falx_cuda_shared(std::size_t size, std::size_t alignment, std::uint64_t key) {
  return falx::primitive::local_static(size, alignment, key);
}

[[gnu::used]] FALX_INLINE void *falx_cuda_dynamic_shared(std::size_t alignment) {
  std::byte *start = falx::primitive::local_base();
  return alignment <= 16 ? start : start + (-reinterpret_cast<std::uintptr_t>(start) & (alignment - 1));
}
}

inline namespace falx_cuda {

inline constexpr falx::cu::built_in_variable<falx::cu::local_id> threadIdx{};
inline constexpr falx::cu::built_in_variable<falx::cu::group_id> blockIdx{};
inline constexpr falx::cu::built_in_variable<falx::cu::local_range> blockDim{};
inline constexpr falx::cu::built_in_variable<falx::cu::group_range> gridDim{};
inline constexpr int warpSize = 32;

FALX_INLINE void __syncthreads() { falx::primitive::barrier(); }
inline int __syncthreads_count(int vote) { return falx::cu::barrier_count(vote); }
inline int __syncthreads_or(int vote) { return falx::cu::barrier_any(vote); }
inline int __syncthreads_and(int vote) { return falx::cu::barrier_all(vote); }

} // namespace falx_cuda
