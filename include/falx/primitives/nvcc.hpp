// The device primitives for NVIDIA's compilers: CUDA on the device, and the portable ones on the host.
//
// `<nv/target>` chooses between the two, because nvc++ compiles both sides in one pass.
#pragma once

#include <falx/primitives/nvcc_atomics.hpp>
#include <falx/primitives/portable.hpp>

namespace falx::cuda {

inline constexpr unsigned all_lanes = ~0U;

template <class Triple> __device__ std::uint32_t along(const Triple &values, int axis) {
  return axis == 0 ? values.x : axis == 1 ? values.y : values.z;
}

__device__ inline std::uint32_t lane() {
  std::uint32_t lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

template <class T> __device__ T shuffle(abi::shuffle_mode mode, T value, std::uint32_t operand) {
  switch (mode) {
  case abi::shuffle_mode::plus:
    return __shfl_down_sync(all_lanes, value, operand);
  case abi::shuffle_mode::minus:
    return __shfl_up_sync(all_lanes, value, operand);
  case abi::shuffle_mode::bit_xor:
    return __shfl_xor_sync(all_lanes, value, static_cast<int>(operand));
  default:
    return __shfl_sync(all_lanes, value, static_cast<int>(operand));
  }
}

__device__ inline std::uint32_t reduce_by_shuffles(abi::operation op, std::uint32_t value) {
  const std::uint32_t lanes = __ballot_sync(all_lanes, true) >> lane();
  for (std::uint32_t distance = 1; distance < 32; distance *= 2)
    if (const std::uint32_t other = __shfl_down_sync(all_lanes, value, distance);
        (lanes >> distance & 1) != 0)
      value = portable::updated(op, value, other);
  return __shfl_sync(all_lanes, value, 0);
}

__device__ inline std::uint32_t reduce(abi::operation op, std::uint32_t value) {
  using abi::operation;
  // clang-format off
  NV_IF_ELSE_TARGET(NV_PROVIDES_SM_80, (
    switch (op) {
    case operation::bit_and: return __reduce_and_sync(all_lanes, value);
    case operation::bit_or: return __reduce_or_sync(all_lanes, value);
    case operation::bit_xor: return __reduce_xor_sync(all_lanes, value);
    case operation::min: return __reduce_min_sync(all_lanes, static_cast<int>(value));
    case operation::max: return __reduce_max_sync(all_lanes, static_cast<int>(value));
    case operation::unsigned_min: return __reduce_min_sync(all_lanes, value);
    case operation::unsigned_max: return __reduce_max_sync(all_lanes, value);
    default: return __reduce_add_sync(all_lanes, value);
    }), (return reduce_by_shuffles(op, value);))
  // clang-format on
}

__device__ inline std::uint32_t architecture() {
#ifdef __CUDA_ARCH__
  return __CUDA_ARCH__ / 10;
#else // nvc++ compiles all architectures in one pass.
  NV_DISPATCH_TARGET(NV_PROVIDES_SM_90, (return 90;), NV_PROVIDES_SM_86, (return 86;), NV_PROVIDES_SM_80,
                     (return 80;), NV_PROVIDES_SM_75, (return 75;), NV_ANY_TARGET, (return 70;))
#endif
}

__device__ inline std::byte *local_base() {
  extern __shared__ __align__(abi::local_memory_alignment) std::byte falx_local_memory[];
  return falx_local_memory;
}

template <std::size_t Size, std::size_t Alignment, std::uint64_t Key> __device__ void *local_static() {
  __shared__ __align__(Alignment) std::byte memory[Size];
  return memory;
}

__device__ inline abi::address_space space_of(const void *pointer) {
  return __isShared(pointer)  ? abi::address_space::local
         : __isLocal(pointer) ? abi::address_space::private_
                              : abi::address_space::global;
}

} // namespace falx::cuda

namespace falx::primitive {
inline namespace FALX_FLOW {

#define FALX_EITHER(on_device, on_host)                                                                      \
  NV_IF_ELSE_TARGET(NV_IS_DEVICE, (return on_device;), (return host::on_host;))

FALX_HD inline bool in_image() noexcept {FALX_EITHER(true, in_image())}
FALX_HD inline bool on_gpu() noexcept {
  return in_image();
}
FALX_HD inline bool on_cuda() noexcept { return in_image(); }
FALX_HD inline bool on_hip() noexcept { return false; }
FALX_HD inline bool architecture_at_least(std::uint32_t number) noexcept {
  FALX_EITHER(cuda::architecture() >= number, architecture_at_least(number));
}

// Those of a range kernel's thread, which are its item's unless the launch is made in pieces.
FALX_HD inline std::uint64_t item_id(int axis) noexcept {
  return group_id(axis) * local_size(axis) + local_id(axis);
}
FALX_HD inline std::uint64_t item_count(int axis) noexcept { return group_count(axis) * local_size(axis); }

FALX_HD inline std::uint32_t local_id(int axis) noexcept {
    FALX_EITHER(cuda::along(threadIdx, axis), local_id(axis))} FALX_HD inline std::uint32_t
    local_size(int axis) noexcept {FALX_EITHER(cuda::along(blockDim, axis), local_size(axis))}
FALX_HD inline std::uint64_t
    group_id(int axis) noexcept {FALX_EITHER(cuda::along(blockIdx, axis), group_id(axis))}
FALX_HD inline std::uint64_t
    group_count(int axis) noexcept {FALX_EITHER(cuda::along(gridDim, axis), group_count(axis))}
FALX_HD inline std::uint64_t
    global_offset([[maybe_unused]] int axis) noexcept {FALX_EITHER(0, global_offset(axis))}

FALX_HD inline std::uint32_t lane() noexcept {FALX_EITHER(cuda::lane(), lane())}
FALX_HD inline std::uint32_t sub_group_id() noexcept {
    FALX_EITHER(((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) / 32, sub_group_id())}
FALX_HD inline std::uint32_t sub_group_width() noexcept {
  return abi::default_sub_group_size;
}

FALX_HD inline void barrier() noexcept {FALX_EITHER(__syncthreads(), barrier())}
FALX_HD inline void sub_group_barrier() noexcept {
  FALX_EITHER(__syncwarp(), sub_group_barrier())
}
template <class T>
FALX_HD T shuffle(abi::shuffle_mode mode, T value, std::uint32_t operand) noexcept {
    FALX_EITHER(cuda::shuffle(mode, value, operand), shuffle(mode, value, operand))}
FALX_HD inline std::uint32_t
    ballot(bool vote) noexcept {FALX_EITHER(__ballot_sync(cuda::all_lanes, vote), ballot(vote))}
FALX_HD inline std::uint32_t sub_group_reduce(abi::operation op, std::uint32_t value) noexcept {
    FALX_EITHER(cuda::reduce(op, value), sub_group_reduce(op, value))}

FALX_HD inline void barrier_among(std::uint32_t lanes) noexcept {
  FALX_EITHER(__syncwarp(lanes), barrier_among(lanes));
}
template <class T> FALX_HD T shuffle_among(std::uint32_t lanes, T value, std::uint32_t source) noexcept {
  FALX_EITHER(__shfl_sync(lanes, value, static_cast<int>(source)), shuffle_among(lanes, value, source));
}
FALX_HD inline std::uint32_t ballot_among(std::uint32_t lanes, bool vote) noexcept {
  FALX_EITHER(__ballot_sync(lanes, vote) & lanes, ballot_among(lanes, vote));
}
FALX_HD inline std::uint32_t upper_ballot(bool /*vote*/) noexcept { return 0; }
FALX_HD inline std::uint32_t present_lanes() noexcept { FALX_EITHER(__activemask(), present_lanes()); }

FALX_HD inline std::byte *local_base() noexcept { FALX_EITHER(cuda::local_base(), local_base()) }
/// CUDA declares local memory, so this flow has no `local_static` for constants that only the optimiser
/// knows.
template <std::size_t Size, std::size_t Alignment, std::uint64_t Key>
FALX_HD void *local_block() noexcept {
    FALX_EITHER((cuda::local_static<Size, Alignment, Key>()), local_static(Size, Alignment, Key))}
FALX_HD inline bool points_into(abi::address_space space, const void *pointer) noexcept {
    FALX_EITHER(cuda::space_of(pointer) == space, points_into(space, pointer))} FALX_HD inline const
    void *read_only(const void *pointer) noexcept {
  return pointer;
}

FALX_HD inline std::uint32_t local_address(const void *pointer) noexcept {
  FALX_EITHER(static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer)), local_address(pointer));
}

FALX_HD inline void fence(abi::order order, abi::scope scope) noexcept {
  FALX_EITHER(cuda::fence(order, scope), fence(order, scope))
}
template <class T> FALX_HD T atomic_load(const T *object, abi::order order, abi::scope scope) noexcept {
  FALX_EITHER(cuda::load(object, order, scope), atomic_load(object, order, scope))
}
template <class T>
FALX_HD void atomic_store(T *object, T value, abi::order order, abi::scope scope) noexcept {
  FALX_EITHER(cuda::store(object, value, order, scope), atomic_store(object, value, order, scope))
}
template <class T>
FALX_HD T atomic_update(abi::operation op, T *object, T operand, abi::order order,
                        abi::scope scope) noexcept {
  FALX_EITHER(cuda::update(op, object, operand, order, scope),
              atomic_update(op, object, operand, order, scope))
}
template <class T>
FALX_HD T atomic_compare_exchange(T *object, T expected, T desired, abi::order success, abi::order failure,
                                  abi::scope scope) noexcept {
  FALX_EITHER(cuda::compare_exchange(object, expected, desired, success, failure, scope),
              atomic_compare_exchange(object, expected, desired, success, failure, scope))
}

#undef FALX_EITHER

} // namespace FALX_FLOW
} // namespace falx::primitive
