// Shuffles, reductions and scans of any trivially copyable type across the lanes of a sub-group.
//
// The steps over a full sub-group are written out with constant operands: each is then one vector permute on
// a CPU and one `shfl` on a GPU.
#pragma once

#include <falx/device/basics/place.hpp>
#include <falx/device/collective/functional.hpp>
#include <falx/device/collective/lane_mask.hpp>

namespace falx::detail {

using abi::shuffle_mode;

/// Copies bytes, since `T` need not be assignable.
template <class T> FALX_HD inline void overwrite(T &to, const T &from) noexcept {
  if constexpr (std::is_trivially_copy_assignable_v<T>)
    to = from;
  else
    __builtin_memcpy(static_cast<void *>(&to), &from, sizeof(T));
}

/// A value as the words that a shuffle moves.
template <class T> struct shuffled_words {
  using word = std::conditional_t<alignof(T) >= 8, std::uint64_t, std::uint32_t>;
  using type = word[(sizeof(T) + sizeof(word) - 1) / sizeof(word)];
};

template <shuffle_mode Mode, class T> FALX_HD inline T shuffle(T value, std::uint32_t operand) noexcept {
  typename shuffled_words<T>::type words = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (auto &part : words)
    part = primitive::shuffle(Mode, part, operand);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

/// What `Op` does to values of type `T`, if it is a standard function object that does not convert them.
template <class Op, class T> inline constexpr combiner combiner_on = combiner::unknown;
template <template <class> class Functor, class U, class T>
inline constexpr combiner combiner_on<Functor<U>, T> =
    std::is_void_v<U> || std::is_same_v<U, T> ? combiner_of<Functor<U>> : combiner::unknown;

/// Whether `primitive::sub_group_reduce` does the whole job.
template <class T, class Op>
inline constexpr bool reduces_natively =
    std::is_integral_v<T> && sizeof(T) <= 4 && has_identity<T>(combiner_on<Op, T>) &&
    combiner_on<Op, T> != combiner::multiplies;

template <class T> constexpr abi::operation native_operation(combiner which) {
  switch (which) {
  case combiner::bit_and:
  case combiner::logical_and:
    return abi::operation::bit_and;
  case combiner::bit_or:
  case combiner::logical_or:
    return abi::operation::bit_or;
  case combiner::bit_xor:
    return abi::operation::bit_xor;
  case combiner::minimum:
    return std::is_signed_v<T> ? abi::operation::min : abi::operation::unsigned_min;
  case combiner::maximum:
    return std::is_signed_v<T> ? abi::operation::max : abi::operation::unsigned_max;
  default:
    return abi::operation::add;
  }
}

/// Whether a full sub-group has that lane.
template <std::uint32_t Lane> FALX_HD inline bool has_lane() noexcept {
  return Lane < 32 ? Lane < primitive::sub_group_width() : has_upper_lanes();
}

template <std::uint32_t Distance, class T, class Op> FALX_HD inline T butterfly(T value, const Op &op) {
  if constexpr (Distance == abi::max_sub_group_size)
    return value;
  else if (!has_lane<Distance>())
    return value;
  else
    return butterfly<2 * Distance, T>(op(value, shuffle<shuffle_mode::bit_xor>(value, Distance)), op);
}

/// Combines the values of the first `lanes` lanes, and gives every lane the result.
template <class T, class Op> FALX_HD inline T reduce_lanes(T value, const Op &op, std::uint32_t lanes) {
  if constexpr (reduces_natively<T, Op>) {
    constexpr abi::operation native = native_operation<T>(combiner_of<Op>);
    constexpr T identity = sycl::known_identity_v<Op, T>;
    return T(
        primitive::sub_group_reduce(native, std::uint32_t(primitive::lane() < lanes ? value : identity)));
  } else {
    if (lanes == primitive::sub_group_width())
      return butterfly<1>(value, op);
    for (std::uint32_t distance = 1; distance < lanes; distance *= 2) {
      const T other = shuffle<shuffle_mode::plus>(value, distance);
      if (primitive::lane() + distance < lanes)
        overwrite<T>(value, op(value, other));
    }
    return shuffle<shuffle_mode::index>(value, 0);
  }
}

/// Combines the values of all lanes up to and including the caller's.
template <std::uint32_t Distance = 1, class T, class Op> FALX_HD inline T scan_lanes(T value, const Op &op) {
  if constexpr (Distance == abi::max_sub_group_size) {
    return value;
  } else {
    if (!has_lane<Distance>())
      return value;
    const T before = shuffle<shuffle_mode::minus>(value, Distance);
    return scan_lanes<2 * Distance, T>(primitive::lane() >= Distance ? T(op(before, value)) : value, op);
  }
}

} // namespace falx::detail
