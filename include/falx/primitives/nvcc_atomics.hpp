// Atomics in CUDA: its relaxed operations, between the fences that an order asks for.
#pragma once

#include <falx/primitives/portable.hpp>

namespace falx::cuda {

__device__ inline void fence(abi::order order, abi::scope scope) {
#define FALX_FENCE(kind)                                                                                     \
  if (scope <= abi::scope::work_group)                                                                       \
    asm volatile("fence." kind ".cta;" ::: "memory");                                                        \
  else if (scope == abi::scope::device)                                                                      \
    asm volatile("fence." kind ".gpu;" ::: "memory");                                                        \
  else                                                                                                       \
    asm volatile("fence." kind ".sys;" ::: "memory")
  if (order == abi::order::seq_cst) {
    FALX_FENCE("sc");
  } else if (order != abi::order::relaxed) {
    FALX_FENCE("acq_rel");
  }
#undef FALX_FENCE
}

__device__ inline void fence_before(abi::order order, abi::scope scope) {
  if (order != abi::order::acquire)
    fence(order, scope);
}

__device__ inline void fence_after(abi::order order, abi::scope scope) {
  if (order != abi::order::relaxed && order != abi::order::release)
    fence(abi::order::acquire, scope);
}

// To PTX a volatile access is a relaxed one of system scope.
template <class T> __device__ T load(const T *object, abi::order order, abi::scope scope) {
  fence_before(order, scope);
  const T value = *static_cast<const volatile T *>(object);
  fence_after(order, scope);
  return value;
}

template <class T> __device__ void store(T *object, T value, abi::order order, abi::scope scope) {
  fence_before(order, scope);
  *static_cast<volatile T *>(object) = value;
}

// The types that CUDA's functions take.
template <class T> using unsigned_word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
template <class T> using signed_word = std::conditional_t<sizeof(T) == 4, int, long long>;

template <class To, class From> __device__ To bits_as(From value) {
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

/// Calls the form of `function` for `scope`, with `*object` taken for a `Word`.
#define FALX_SCOPED(function, Word, ...)                                                                     \
  bits_as<T>(                                                                                                \
      scope <= abi::scope::work_group ? function##_block(reinterpret_cast<Word *>(object), __VA_ARGS__)      \
      : scope == abi::scope::device   ? function(reinterpret_cast<Word *>(object), __VA_ARGS__)              \
                                      : function##_system(reinterpret_cast<Word *>(object), __VA_ARGS__))

template <class T> __device__ T swap_if(T *object, T expected, T desired, abi::scope scope) {
  using U = unsigned_word<T>;
  return FALX_SCOPED(atomicCAS, U, bits_as<U>(expected), bits_as<U>(desired));
}

template <class T> __device__ T update(abi::operation op, T *object, T operand, abi::scope scope) {
  using abi::operation;
  using U = unsigned_word<T>;
  using S = signed_word<T>;
  const U bits = bits_as<U>(operand);
  if (op == operation::exchange)
    return FALX_SCOPED(atomicExch, U, bits);
  if constexpr (std::is_integral_v<T>) {
    switch (op) {
    case operation::bit_and:
      return FALX_SCOPED(atomicAnd, U, bits);
    case operation::bit_or:
      return FALX_SCOPED(atomicOr, U, bits);
    case operation::bit_xor:
      return FALX_SCOPED(atomicXor, U, bits);
    case operation::min:
      return FALX_SCOPED(atomicMin, S, S(bits));
    case operation::max:
      return FALX_SCOPED(atomicMax, S, S(bits));
    case operation::unsigned_min:
      return FALX_SCOPED(atomicMin, U, bits);
    case operation::unsigned_max:
      return FALX_SCOPED(atomicMax, U, bits);
    default:
      return FALX_SCOPED(atomicAdd, U, op == operation::add ? bits : U(0) - bits);
    }
  } else {
    if (op == operation::add || op == operation::subtract)
      return FALX_SCOPED(atomicAdd, T, op == operation::add ? operand : -operand);
    for (T old = load(object, abi::order::relaxed, scope);;) {
      const T found = swap_if(object, old, portable::updated(op, old, operand), scope);
      if (bits_as<U>(found) == bits_as<U>(old))
        return old;
      old = found;
    }
  }
}

#undef FALX_SCOPED

template <class T>
__device__ T update(abi::operation op, T *object, T operand, abi::order order, abi::scope scope) {
  fence_before(order, scope);
  const T old = update(op, object, operand, scope);
  fence_after(order, scope);
  return old;
}

template <class T>
__device__ T compare_exchange(T *object, T expected, T desired, abi::order success, abi::order failure,
                              abi::scope scope) {
  fence_before(failure == abi::order::seq_cst ? failure : success, scope);
  const T old = swap_if(object, expected, desired, scope);
  fence_after(old == expected ? success : failure, scope);
  return old;
}

} // namespace falx::cuda
