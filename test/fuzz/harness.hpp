// What generated kernels are given, and the few functions that they share.
#pragma once

#include <sycl/sycl.hpp>

#include <array>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <utility>

using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;

/// It has no padding, so its bytes can be compared.
struct record {
  u8 tag;
  i8 small;
  i16 half;
  u32 word;
  i64 wide;
};

struct [[gnu::packed]] packed_record {
  u8 tag;
  u32 word;
  i16 half;
  u64 wide;
};

/// Clang and GCC define the reading of another member than the one last written.
union overlay {
  u64 wide;
  u32 words[2];
  i16 halves[4];
  u8 bytes[8];
};

/// Each atomic operation has words of its own, so that the order of the items cannot matter.
struct counters {
  u32 sums[8];
  u64 wide_sums[8];
  i32 highest[8];
  i64 lowest[8];
  u32 parities[8];
  u32 exchanged[8];
  u32 half_sums[8];
  double real_sums[8];
  float tiny_sums[8]; ///< Of subnormal numbers, whose sums are exact.
  u32 tickets[2];
};

/// A kernel is launched in three rounds, so that the facts behind its fast variants hold and fail. The first
/// is large, with distinct and aligned arrays. In the second the arrays overlap, and in the third they are
/// off their alignment.
struct arguments {
  static constexpr std::size_t input_words = 1024, matrix_words = 1 << 18;

  int round;
  const u32 *input; ///< Noise and extreme values. The first is 0.
  const u32 *matrix;
  u32 *out, *twin; ///< Four words for each item.
  u32 *dense;      ///< One word for each item, like those below.
  const u32 *source;
  u16 *narrow;
  record *records;
  counters *totals;
  u64 *reduced;
  u32 few; ///< From 1 to 9.
  u64 extreme;
  std::size_t zero;

  /// The compiler cannot see which.
  std::size_t by_round(std::size_t first, std::size_t second, std::size_t third) const;
};

/// Lists a kernel. The program prints a digest of what each one that its command line names has stored.
struct registration {
  registration(int seed, std::size_t items, void (*launch)(sycl::handler &, const arguments &));
};

template <class T> bool can_divide(T dividend, T divisor) {
  return divisor != 0 && !(T(-1) < 0 && divisor == T(-1) && dividend == std::numeric_limits<T>::min());
}
template <class T> T quotient(T dividend, T divisor) {
  return can_divide(dividend, divisor) ? T(dividend / divisor) : dividend;
}
template <class T> T modulo(T dividend, T divisor) {
  return can_divide(dividend, divisor) ? T(dividend % divisor) : divisor;
}

template <class T> T read_bytes(const void *from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}
template <class T> void write_bytes(void *to, T value) { std::memcpy(to, &value, sizeof value); }

template <class Atomic> void add_by_exchange(Atomic total, u32 amount) {
  u32 old = 0;
  while (!total.compare_exchange_strong(old, old + amount)) {
  }
}

/// Each half gains 0 or 1, so it stops at 2,048 in any order.
template <class Atomic> void count_in_halves(Atomic total, u32 flags) {
  const sycl::half2 amount(flags & 1, flags >> 1 & 1);
  u32 old = 0;
  while (
      !total.compare_exchange_strong(old, sycl::bit_cast<u32>(sycl::bit_cast<sycl::half2>(old) + amount))) {
  }
}

template <sycl::memory_order Order, sycl::memory_scope Scope, class T> auto atomic(T &place) {
  return sycl::atomic_ref<T, Order, Scope>(place);
}

struct action {
  virtual u32 run(u32 number) const = 0;
};
template <class Function> struct action_of : action {
  explicit action_of(Function body) : body(body) {}
  u32 run(u32 number) const override { return body(number); }
  Function body;
};
inline const action &either(bool takes_first, const action &first, const action &second) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a reference is what is under test.
  return takes_first ? first : second;
}

inline u32 add_to(u32 *place, u32 value) { return *place += value; }
inline u32 swap_in(u32 *place, u32 value) { return std::exchange(*place, value); }
inline u32 compare_with(u32 *place, u32 value) { return *place < value; }
using update = u32 (*)(u32 *, u32);
inline constexpr update updates[] = {add_to, swap_in, compare_with};

/// Calls `leaf` once, from one of 4 to the power of `Depth` places.
template <int Depth, class Leaf> u32 fan_out(u32 path, const Leaf &leaf) {
  if constexpr (Depth == 0)
    return leaf(path % 8);
  else if (path & 1)
    return path & 2 ? fan_out<Depth - 1>(path >> 2, leaf) + 1 : fan_out<Depth - 1>(path >> 3, leaf) * 3;
  else
    return path & 2 ? fan_out<Depth - 1>(path >> 4, leaf) ^ 5 : fan_out<Depth - 1>(path / 3, leaf) - 7;
}
