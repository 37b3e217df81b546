// The device primitives for host code and for the portable CPU entry.
#pragma once

#include <falx/abi/runtime/cpu_thread.hpp>
#include <falx/primitives/contract.hpp>

#include <type_traits>

namespace falx::portable {

inline std::uint32_t local_linear_id() noexcept {
  const runtime::cpu_thread &self = runtime::this_thread;
  const auto id = [&](int axis) { return static_cast<std::uint32_t>(self.local_id[axis]); };
  return (id(2) * self.local_size[1] + id(1)) * self.local_size[0] + id(0);
}

constexpr std::uint32_t source_lane(abi::shuffle_mode mode, std::uint32_t lane, std::uint32_t operand) {
  switch (mode) {
  case abi::shuffle_mode::plus:
    return lane + operand;
  case abi::shuffle_mode::minus:
    return lane - operand;
  case abi::shuffle_mode::bit_xor:
    return lane ^ operand;
  default:
    return operand;
  }
}

/// Follows an atomic operation that changed nothing. A long run of those is a spin loop, and what it waits
/// for may be an item of this same thread.
inline void made_no_progress() noexcept {
  if (runtime::this_thread.patience-- == 0)
    runtime::yield_item();
}

template <class T> bool same_bits(const T &a, const T &b) noexcept {
  return __builtin_memcmp(&a, &b, sizeof(T)) == 0;
}

/// The value that `op` leaves in an object that held `old`.
template <class T> FALX_HD T updated(abi::operation op, T old, T operand) noexcept {
  using abi::operation;
  if constexpr (std::is_integral_v<T>) {
    using U = std::make_unsigned_t<T>;
    using S = std::make_signed_t<T>;
    switch (op) {
    case operation::exchange:
      break;
    case operation::add:
      return T(U(old) + U(operand));
    case operation::subtract:
      return T(U(old) - U(operand));
    case operation::bit_and:
      return old & operand;
    case operation::bit_or:
      return old | operand;
    case operation::bit_xor:
      return old ^ operand;
    case operation::min:
      return S(operand) < S(old) ? operand : old;
    case operation::max:
      return S(operand) > S(old) ? operand : old;
    case operation::unsigned_min:
      return U(operand) < U(old) ? operand : old;
    case operation::unsigned_max:
      return U(operand) > U(old) ? operand : old;
    }
  } else if (op == operation::add || op == operation::subtract) {
    return op == operation::add ? old + operand : old - operand;
  } else if (op != operation::exchange) {
    // A NaN loses against a number.
    const bool better = op == operation::min ? operand < old : operand > old;
    return better || old != old ? operand : old;
  }
  return operand;
}

/// On x86 every order costs a read-modify-write the same, so all of them get the strongest.
template <class T> T update(abi::operation op, T *object, T operand) noexcept {
  if constexpr (std::is_integral_v<T>) {
    if (op == abi::operation::add)
      return __atomic_fetch_add(object, operand, __ATOMIC_SEQ_CST);
    if (op == abi::operation::subtract)
      return __atomic_fetch_sub(object, operand, __ATOMIC_SEQ_CST);
    if (op == abi::operation::exchange)
      return __atomic_exchange_n(object, operand, __ATOMIC_SEQ_CST);
  }
  T old, next;
  __atomic_load(object, &old, __ATOMIC_RELAXED);
  do
    next = updated(op, old, operand);
  while (!__atomic_compare_exchange(object, &old, &next, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
  return old;
}

} // namespace falx::portable

namespace falx::primitive {
inline namespace FALX_FLOW {
#ifdef FALX_FLOW_NVCC
namespace host {
#endif

inline bool in_image() noexcept { return false; }
inline bool on_gpu() noexcept { return false; }
inline bool on_cuda() noexcept { return false; }
inline bool on_hip() noexcept { return false; }
inline bool architecture_at_least(std::uint32_t /*number*/) noexcept { return false; }

// Only `run_item` asks for these, and it never runs here: the portable loops hand ids over as values.
inline std::uint64_t item_id(int /*axis*/) noexcept { __builtin_trap(); }
inline std::uint64_t item_count(int /*axis*/) noexcept { __builtin_trap(); }

inline std::uint32_t local_id(int axis) noexcept {
  return static_cast<std::uint32_t>(runtime::this_thread.local_id[axis]);
}
inline std::uint32_t local_size(int axis) noexcept { return runtime::this_thread.local_size[axis]; }
inline std::uint64_t group_id(int axis) noexcept { return runtime::this_thread.group_id[axis]; }
inline std::uint64_t group_count(int axis) noexcept { return runtime::this_thread.group_count[axis]; }
inline std::uint64_t global_offset(int axis) noexcept { return runtime::this_thread.global_offset[axis]; }

inline std::uint32_t sub_group_width() noexcept { return runtime::this_thread.sub_group_width; }
inline std::uint32_t lane() noexcept { return portable::local_linear_id() & (sub_group_width() - 1); }
inline std::uint32_t sub_group_id() noexcept {
  return portable::local_linear_id() >> __builtin_ctz(sub_group_width());
}

inline void barrier() noexcept { runtime::barrier(); }
inline void sub_group_barrier() noexcept { runtime::sub_group_barrier(); }
template <class T> T shuffle(abi::shuffle_mode mode, T value, std::uint32_t operand) noexcept {
  return static_cast<T>(runtime::read_lane(value, portable::source_lane(mode, lane(), operand)));
}
inline std::uint32_t ballot(bool vote) noexcept { return runtime::ballot(vote); }
inline std::uint32_t upper_ballot(bool /*vote*/) noexcept { return 0; }
inline std::uint32_t sub_group_reduce(abi::operation op, std::uint32_t value) noexcept {
  return runtime::sub_group_reduce(op, value);
}

inline void barrier_among(std::uint32_t lanes) noexcept { runtime::exchange_among(lanes, 0, 0); }
template <class T> T shuffle_among(std::uint32_t lanes, T value, std::uint32_t source) noexcept {
  return static_cast<T>(runtime::exchange_among(lanes, value, source).value);
}
inline std::uint32_t ballot_among(std::uint32_t lanes, bool vote) noexcept {
  return runtime::exchange_among(lanes, vote, 0).nonzero_lanes;
}
/// An optimiser may merge the calls on two sides of a branch, unless the plugin forbids that.
inline std::uint32_t present_lanes() noexcept {
#ifdef FALX_FLOW_COMPILER
  [[clang::nomerge]] return runtime::present_lanes();
#else
  return 1U << lane();
#endif
}

inline std::byte *local_base() noexcept { return runtime::this_thread.local_memory; }
inline void *local_static(std::size_t size, std::size_t alignment, std::uint64_t key) noexcept {
  return runtime::local_static(size, alignment, key);
}
inline bool points_into(abi::address_space space, const void *pointer) noexcept {
  // The host has one address space, which stands for each.
  return !runtime::this_thread.runs_kernel || runtime::space_of(pointer) == space;
}
inline std::uint32_t local_address(const void * /*pointer*/) noexcept { __builtin_trap(); }
inline const void *read_only(const void *pointer) noexcept { return pointer; }

inline void fence(abi::order order, abi::scope scope) noexcept {
  // A work-group never leaves its thread.
  if (order == abi::order::seq_cst && scope >= abi::scope::device)
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  else if (order != abi::order::relaxed)
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

template <class T> T atomic_load(const T *object, abi::order /*order*/, abi::scope /*scope*/) noexcept {
  T value;
  __atomic_load(object, &value, __ATOMIC_SEQ_CST);
  portable::made_no_progress();
  return value;
}

template <class T> void atomic_store(T *object, T value, abi::order order, abi::scope /*scope*/) noexcept {
  if (order == abi::order::seq_cst)
    __atomic_store(object, &value, __ATOMIC_SEQ_CST);
  else
    __atomic_store(object, &value, __ATOMIC_RELEASE);
}

template <class T>
T atomic_update(abi::operation op, T *object, T operand, abi::order /*order*/,
                abi::scope /*scope*/) noexcept {
  const T old = portable::update(op, object, operand);
  if (portable::same_bits(old, portable::updated(op, old, operand)))
    portable::made_no_progress();
  return old;
}

template <class T>
T atomic_compare_exchange(T *object, T expected, T desired, abi::order /*success*/, abi::order /*failure*/,
                          abi::scope /*scope*/) noexcept {
  const bool stored =
      __atomic_compare_exchange_n(object, &expected, desired, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  if (!stored || expected == desired)
    portable::made_no_progress();
  return expected;
}

#ifdef FALX_FLOW_NVCC
} // namespace host
#endif
} // namespace FALX_FLOW
} // namespace falx::primitive
