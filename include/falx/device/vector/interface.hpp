// The members that `vec` and its swizzles have in common.
#pragma once

#include <falx/device/basics/access.hpp>
#include <falx/device/basics/address_space.hpp>
#include <falx/device/basics/bit_cast.hpp>
#include <falx/device/vector/concatenate.hpp>
#include <falx/device/vector/convert.hpp>
#include <falx/device/vector/operators.hpp>

namespace falx::detail {

constexpr bool is_vec_size(std::size_t size) { return (size >= 1 && size <= 4) || size == 8 || size == 16; }
/// Three elements take the room of four.
constexpr int padded_size(int size) { return size == 3 ? 4 : size; }

} // namespace falx::detail

namespace falx::detail::vector {

/// A base for `Self`, which has `operator[]`, and `view<Indices...>()` to make a swizzle of itself.
template <class Self, class T, int N> class interface : public conversions<Self, sycl::vec<T, N>> {
  template <bool Condition> using only_if = std::enable_if_t<Condition, int>;
  template <int... I> using if_indices = only_if<is_vec_size(sizeof...(I)) && ((I >= 0 && I < N) && ...)>;

  FALX_HD constexpr Self &self() { return static_cast<Self &>(*this); }
  FALX_HD constexpr const Self &self() const { return static_cast<const Self &>(*this); }

  static constexpr int half_size = padded_size(N) / 2;
  template <int First, int Step, class Source, int... I>
  FALX_HD static constexpr auto every(Source &source, std::integer_sequence<int, I...>) {
    return source.template view<(First + Step * I)...>();
  }

public:
  using element_type = T;
  using value_type = T;

  FALX_HD static constexpr std::size_t size() noexcept { return N; }
  FALX_HD static constexpr std::size_t byte_size() noexcept { return padded_size(N) * sizeof(T); }
  FALX_HD constexpr std::size_t get_count() const { return size(); }
  FALX_HD constexpr std::size_t get_size() const { return byte_size(); }

  template <class To, sycl::rounding_mode Mode = sycl::rounding_mode::automatic>
  FALX_HD sycl::vec<To, N> convert() const {
    return detail::map<sycl::vec<To, N>>([](T x) { return detail::convert<To, Mode>(x); }, self());
  }
  template <class As> FALX_HD As as() const { return sycl::bit_cast<As>(sycl::vec<T, N>(self())); }

  FALX_HD void store(std::size_t offset, T *pointer) const {
    const sycl::vec<T, N> value = self();
    detail::each_index<N>([&](std::size_t i) { pointer[offset * N + i] = value[i]; });
  }
  template <sycl::access::address_space Space, sycl::access::decorated Decoration>
  FALX_HD void store(std::size_t offset, sycl::multi_ptr<T, Space, Decoration> pointer) const {
    store(offset, pointer.get());
  }

// Defines a member for constant and for mutable objects. A swizzle is writable if what it views is.
#define FALX_MEMBER(name, available, ...)                                                                    \
  template <int M = N, only_if<(available)> = 0> FALX_HD constexpr decltype(auto) name() {                   \
    return __VA_ARGS__;                                                                                      \
  }                                                                                                          \
  template <int M = N, only_if<(available)> = 0> FALX_HD constexpr decltype(auto) name() const {             \
    return __VA_ARGS__;                                                                                      \
  }
#define FALX_NAMED_ELEMENT(position, colour, index)                                                          \
  FALX_MEMBER(position, index < M && M <= 4, self()[index])                                                  \
  FALX_MEMBER(colour, M == 4, self()[index])
#define FALX_NUMBERED_ELEMENTS(a, b, c, d)                                                                   \
  FALX_MEMBER(s##a, 0x##a < M, self()[0x##a])                                                                \
  FALX_MEMBER(s##b, 0x##b < M, self()[0x##b])                                                                \
  FALX_MEMBER(s##c, 0x##c < M, self()[0x##c])                                                                \
  FALX_MEMBER(s##d, 0x##d < M, self()[0x##d])
#define FALX_HALF(name, first, step)                                                                         \
  FALX_MEMBER(name, M > 1, every<first, step>(self(), std::make_integer_sequence<int, half_size>()))

  FALX_NAMED_ELEMENT(x, r, 0)
  FALX_NAMED_ELEMENT(y, g, 1)
  FALX_NAMED_ELEMENT(z, b, 2)
  FALX_NAMED_ELEMENT(w, a, 3)
  FALX_NUMBERED_ELEMENTS(0, 1, 2, 3)
  FALX_NUMBERED_ELEMENTS(4, 5, 6, 7)
  FALX_NUMBERED_ELEMENTS(8, 9, A, B)
  FALX_NUMBERED_ELEMENTS(C, D, E, F)
  FALX_HALF(lo, 0, 1)
  FALX_HALF(hi, half_size, 1)
  FALX_HALF(even, 0, 2)
  FALX_HALF(odd, 1, 2)

#undef FALX_HALF
#undef FALX_NUMBERED_ELEMENTS
#undef FALX_NAMED_ELEMENT
#undef FALX_MEMBER

  template <int... I, if_indices<I...> = 0> FALX_HD constexpr auto swizzle() {
    return self().template view<I...>();
  }
  template <int... I, if_indices<I...> = 0> FALX_HD constexpr auto swizzle() const {
    return self().template view<I...>();
  }

#ifdef SYCL_SIMPLE_SWIZZLES
#define FALX_SWIZZLE(positions, colours, ...)                                                                \
  FALX_HD constexpr auto positions() { return simple<false, __VA_ARGS__>(*this); }                           \
  FALX_HD constexpr auto positions() const { return simple<false, __VA_ARGS__>(*this); }                     \
  FALX_HD constexpr auto colours() { return simple<true, __VA_ARGS__>(*this); }                              \
  FALX_HD constexpr auto colours() const { return simple<true, __VA_ARGS__>(*this); }
// Each level defines a name and its four longer ones. A macro cannot expand itself, hence the repetition.
#define FALX_LEVEL_3(p, c, ...)                                                                              \
  FALX_SWIZZLE(p, c, __VA_ARGS__)                                                                            \
  FALX_SWIZZLE(p##x, c##r, __VA_ARGS__, 0)                                                                   \
  FALX_SWIZZLE(p##y, c##g, __VA_ARGS__, 1)                                                                   \
  FALX_SWIZZLE(p##z, c##b, __VA_ARGS__, 2)                                                                   \
  FALX_SWIZZLE(p##w, c##a, __VA_ARGS__, 3)
#define FALX_LEVEL_2(p, c, ...)                                                                              \
  FALX_SWIZZLE(p, c, __VA_ARGS__)                                                                            \
  FALX_LEVEL_3(p##x, c##r, __VA_ARGS__, 0)                                                                   \
  FALX_LEVEL_3(p##y, c##g, __VA_ARGS__, 1)                                                                   \
  FALX_LEVEL_3(p##z, c##b, __VA_ARGS__, 2)                                                                   \
  FALX_LEVEL_3(p##w, c##a, __VA_ARGS__, 3)
#define FALX_LEVEL_1(p, c, index)                                                                            \
  FALX_LEVEL_2(p##x, c##r, index, 0)                                                                         \
  FALX_LEVEL_2(p##y, c##g, index, 1)                                                                         \
  FALX_LEVEL_2(p##z, c##b, index, 2)                                                                         \
  FALX_LEVEL_2(p##w, c##a, index, 3)

  FALX_LEVEL_1(x, r, 0)
  FALX_LEVEL_1(y, g, 1)
  FALX_LEVEL_1(z, b, 2)
  FALX_LEVEL_1(w, a, 3)

#undef FALX_LEVEL_1
#undef FALX_LEVEL_2
#undef FALX_LEVEL_3
#undef FALX_SWIZZLE

private:
  template <bool Colours, int... I, class Source> FALX_HD static constexpr auto simple(Source &source) {
    static_assert(Colours ? N == 4 : N <= 4,
                  "xyzw swizzles need at most four elements, and rgba exactly four");
    static_assert(((I < N) && ...), "the swizzle names an element that the vector lacks");
    return source.template swizzle<I...>();
  }
#endif
};

} // namespace falx::detail::vector
