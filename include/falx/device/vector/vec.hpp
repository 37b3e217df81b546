// `sycl::vec` and its aliases. Its operators, and the members that swizzles share, are in vector/.
#pragma once

#include <falx/device/numbers/half.hpp>
#include <falx/device/vector/swizzle.hpp>

#include <cstdint>

namespace sycl {

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

template <class T, int N> class vec : public falx::detail::vector::interface<vec<T, N>, T, N> {
  static_assert(falx::detail::is_vec_size(N), "a vec has 1, 2, 3, 4, 8 or 16 elements");

  template <bool Condition> using only_if = std::enable_if_t<Condition, int>;
  static constexpr std::size_t bytes = falx::detail::padded_size(N) * sizeof(T);

public:
  vec() = default;
  template <int M = N, only_if<M == 1> = 0> FALX_HD constexpr vec(const T &value) : elements_{value} {}
  /// Programs write `vec<float, 1>{n}.convert<...>()`, which would otherwise be an error for narrowing.
  template <class U, only_if<N == 1 && std::is_arithmetic_v<U> && !std::is_same_v<U, T> &&
                             std::is_convertible_v<U, T>> = 0>
  FALX_HD constexpr vec(const U &value) : elements_{static_cast<T>(value)} {}
  template <int M = N, only_if<(M > 1)> = 0> FALX_HD constexpr explicit vec(const T &value) : elements_{} {
    falx::detail::each_index<N>([&](std::size_t i) { elements_[i] = value; });
  }
  template <class First, class... Rest,
            only_if<(sizeof...(Rest) > 0) && falx::detail::parts_fill<vec, First, Rest...>> = 0>
  FALX_HD constexpr vec(const First &first, const Rest &...rest) : elements_{} {
    falx::detail::concatenate<vec>(elements_, first, rest...);
  }
  /// Settles the choice between the two conversions of a swizzle of one element.
  template <class Vec, int Index, only_if<N == 1 && std::is_same_v<typename Vec::value_type, T>> = 0>
  FALX_HD constexpr explicit vec(const falx::detail::vector::swizzle_view<Vec, Index> &view)
      : elements_{view[0]} {}

  template <class U, only_if<std::is_convertible_v<const U &, T>> = 0>
  FALX_HD constexpr vec &operator=(const U &value) {
    return *this = vec(static_cast<T>(value));
  }

  FALX_HD constexpr T &operator[](int index) { return elements_[index]; }
  FALX_HD constexpr const T &operator[](int index) const { return elements_[index]; }

  FALX_HD void load(std::size_t offset, const T *pointer) {
    *this = falx::detail::map<vec>([](T element) { return element; }, pointer + offset * N);
  }
  template <access::address_space Space, access::decorated Decoration, class U>
  FALX_HD void load(std::size_t offset, multi_ptr<U, Space, Decoration> pointer) {
    load(offset, pointer.get());
  }

private:
  friend class falx::detail::vector::interface<vec, T, N>;

  template <int... I> FALX_HD constexpr auto view() {
    return falx::detail::access::make<falx::detail::vector::swizzle_view<vec, I...>>(*this);
  }
  template <int... I> FALX_HD constexpr auto view() const {
    return falx::detail::access::make<falx::detail::vector::swizzle_view<const vec, I...>>(*this);
  }

  alignas(bytes < 64 ? bytes : 64) T elements_[falx::detail::padded_size(N)];
};

template <class T, class... U, std::enable_if_t<(std::is_same_v<T, U> && ...), int> = 0>
vec(T, U...) -> vec<T, sizeof...(U) + 1>;

#define FALX_ALIASES(name, type)                                                                             \
  using name##2 = vec<type, 2>;                                                                              \
  using name##3 = vec<type, 3>;                                                                              \
  using name##4 = vec<type, 4>;                                                                              \
  using name##8 = vec<type, 8>;                                                                              \
  using name##16 = vec<type, 16>;
FALX_ELEMENT_NAMES(FALX_ALIASES)
// SYCL 1.2.1's.
FALX_ALIASES(schar, signed char)
FALX_ALIASES(longlong, long long)
FALX_ALIASES(ulonglong, unsigned long long)
#define FALX_OPENCL_ALIASES(name, type) FALX_ALIASES(cl_##name, type)
FALX_ELEMENT_NAMES(FALX_OPENCL_ALIASES)
#undef FALX_OPENCL_ALIASES
#undef FALX_ALIASES

} // namespace sycl
