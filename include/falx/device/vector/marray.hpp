// `sycl::marray` and its aliases. Its operators are in vector/.
#pragma once

#include <falx/device/numbers/half.hpp>
#include <falx/device/vector/concatenate.hpp>
#include <falx/device/vector/operators.hpp>

namespace sycl {

template <class T, std::size_t N>
class marray : public falx::detail::vector::conversions<marray<T, N>, marray<T, N>> {
  static_assert(N > 0, "an marray has at least one element");

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;

  FALX_HD constexpr marray() : elements_{} {}
  FALX_HD constexpr explicit marray(const T &value) : elements_{} { *this = value; }
  template <class... Parts, std::enable_if_t<falx::detail::parts_fill<marray, Parts...>, int> = 0>
  FALX_HD constexpr marray(const Parts &...parts) : elements_{} {
    falx::detail::concatenate<marray>(elements_, parts...);
  }

  template <class U, std::enable_if_t<std::is_convertible_v<const U &, T>, int> = 0>
  FALX_HD constexpr marray &operator=(const U &value) {
    const auto element = static_cast<T>(value);
    falx::detail::each_index<N>([&](std::size_t i) { elements_[i] = element; });
    return *this;
  }

  FALX_HD static constexpr std::size_t size() noexcept { return N; }

  FALX_HD constexpr reference operator[](std::size_t index) { return elements_[index]; }
  FALX_HD constexpr const_reference operator[](std::size_t index) const { return elements_[index]; }

  FALX_HD constexpr iterator begin() { return elements_; }
  FALX_HD constexpr const_iterator begin() const { return elements_; }
  FALX_HD constexpr iterator end() { return elements_ + N; }
  FALX_HD constexpr const_iterator end() const { return elements_ + N; }

private:
  T elements_[N];
};

template <class T, class... U, std::enable_if_t<(std::is_same_v<T, U> && ...), int> = 0>
marray(T, U...) -> marray<T, sizeof...(U) + 1>;

#define FALX_ALIASES(name, type)                                                                             \
  using m##name##2 = marray<type, 2>;                                                                        \
  using m##name##3 = marray<type, 3>;                                                                        \
  using m##name##4 = marray<type, 4>;                                                                        \
  using m##name##8 = marray<type, 8>;                                                                        \
  using m##name##16 = marray<type, 16>;
FALX_ELEMENT_NAMES(FALX_ALIASES)
FALX_ALIASES(bool, bool)
#undef FALX_ALIASES

} // namespace sycl
