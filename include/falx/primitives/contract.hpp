// The device primitives: all that a kernel can do beyond plain C++.
//
// Each flow defines these functions. In the compiler flow the definitions serve host code and the portable
// CPU entry; in the code that it extracts, the plugin knows the functions by name and translates them. They
// take and return only scalars and pointers, which no calling convention disguises. Axes, modes and
// operations must be constants once the kernel is inlined.
#pragma once

#include <falx/abi/config.hpp>
#include <falx/abi/operations.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::primitive {
inline namespace FALX_FLOW {

// Where the code runs. These fold to constants.

/// True in code translated for a device; false in host code and in the portable entry.
FALX_HD inline bool in_image() noexcept;
/// True on a GPU of any vendor, where each work-item has a thread of its own.
FALX_HD inline bool on_gpu() noexcept;
/// True on an NVIDIA GPU. Only code that needs NVIDIA's instructions asks this.
FALX_HD inline bool on_cuda() noexcept;
/// True on an AMD GPU.
FALX_HD inline bool on_hip() noexcept;
/// True on a GPU whose architecture, as its vendor numbers them, is the constant `number` or later. A kernel
/// gets an image for each side of each number that it asks about.
FALX_HD inline bool architecture_at_least(std::uint32_t number) noexcept;

// The place of an item among all those of the launch. A hierarchical kernel has one for each group.

FALX_HD inline std::uint64_t item_id(int axis) noexcept;
FALX_HD inline std::uint64_t item_count(int axis) noexcept;

// The place of an item in a kernel with work-groups.

FALX_HD inline std::uint32_t local_id(int axis) noexcept;
FALX_HD inline std::uint32_t local_size(int axis) noexcept;
FALX_HD inline std::uint64_t group_id(int axis) noexcept;
FALX_HD inline std::uint64_t group_count(int axis) noexcept;
/// The deprecated offset of the `nd_range`. Under nvcc a GPU cannot know it, and the launch is refused.
FALX_HD inline std::uint64_t global_offset(int axis) noexcept;

// Sub-groups divide a work-group in linear order, so only the last one can be partial.

FALX_HD inline std::uint32_t lane() noexcept;
FALX_HD inline std::uint32_t sub_group_id() noexcept;
/// The size of a full sub-group: a power of two, at most 32, or 64 where `on_hip` is true.
FALX_HD inline std::uint32_t sub_group_width() noexcept;

// Collectives. Every item of the group that has not returned must make the call. Barriers order memory
// within their group.

FALX_HD inline void barrier() noexcept;
FALX_HD inline void sub_group_barrier() noexcept;
/// The `value` of another lane; unspecified if there is no such lane. `T` is `uint32_t` or `uint64_t`.
template <class T> FALX_HD T shuffle(abi::shuffle_mode mode, T value, std::uint32_t operand) noexcept;
/// Bit n is set if lane n exists and passed true.
FALX_HD inline std::uint32_t ballot(bool vote) noexcept;
/// Only in a sub-group of 64: the same for lane 32 + n. lane_mask.hpp puts the two together.
FALX_HD inline std::uint32_t upper_ballot(bool vote) noexcept;
/// Combines the values of all lanes that exist; `op` is neither `exchange` nor `subtract`.
FALX_HD inline std::uint32_t sub_group_reduce(abi::operation op, std::uint32_t value) noexcept;

// Collectives of some lanes of a sub-group. Bit n of `lanes` stands for lane n, and all of those must make
// the same call with the same `lanes`, while the others may be anywhere. A sub-group of 64 runs in step, so
// its barrier and its shuffle ignore `lanes`, and a plain ballot replaces the other two.

FALX_HD inline void barrier_among(std::uint32_t lanes) noexcept;
template <class T> FALX_HD T shuffle_among(std::uint32_t lanes, T value, std::uint32_t source) noexcept;
FALX_HD inline std::uint32_t ballot_among(std::uint32_t lanes, bool vote) noexcept;
/// The lanes that happen to make this call together, which may be the caller's alone.
FALX_HD inline std::uint32_t present_lanes() noexcept;

// Memory.

/// The start of the work-group's memory for local accessors.
FALX_HD inline std::byte *local_base() noexcept;
/// Uninitialised local memory. Calls with the same three constants give the same memory.
FALX_HD inline void *local_static(std::size_t size, std::size_t alignment, std::uint64_t key) noexcept;
FALX_HD inline bool points_into(abi::address_space space, const void *pointer) noexcept;
/// Only on a GPU: the number by which its own instructions know an address in local memory.
FALX_HD inline std::uint32_t local_address(const void *pointer) noexcept;
/// Returns `pointer`, and promises that nothing writes what is read through the result during the kernel.
FALX_HD inline const void *read_only(const void *pointer) noexcept;

// Atomics. `T` is an integer of 32 or 64 bits, `float` or `double`.

FALX_HD inline void fence(abi::order order, abi::scope scope) noexcept;
template <class T> FALX_HD T atomic_load(const T *object, abi::order order, abi::scope scope) noexcept;
template <class T> FALX_HD void atomic_store(T *object, T value, abi::order order, abi::scope scope) noexcept;
/// Returns the old value.
template <class T>
FALX_HD T atomic_update(abi::operation op, T *object, T operand, abi::order order, abi::scope scope) noexcept;
/// Strong, and for integers only. Returns the old value, which equals `expected` on success.
template <class T>
FALX_HD T atomic_compare_exchange(T *object, T expected, T desired, abi::order success, abi::order failure,
                                  abi::scope scope) noexcept;

} // namespace FALX_FLOW
} // namespace falx::primitive
