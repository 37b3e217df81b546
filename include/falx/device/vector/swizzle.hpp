// A view of some elements of a `vec`.
#pragma once

#include <falx/device/vector/interface.hpp>

namespace falx::detail::vector {

/// `Vec` is const in a view that only reads.
template <class Vec, int... Indices>
class swizzle_view
    : public interface<swizzle_view<Vec, Indices...>, typename Vec::value_type, sizeof...(Indices)> {
  using T = typename Vec::value_type;
  static constexpr int count = sizeof...(Indices);
  using value = sycl::vec<T, count>;

  // A sum of bits differs from their union only if one is repeated.
  static constexpr bool writable = !std::is_const_v<Vec> && ((1 << Indices) + ...) == ((1 << Indices) | ...);
  template <bool Writable> using only_if = std::enable_if_t<Writable, int>;
  struct nothing;

  /// Past the end is the undefined fourth element of a view of three, for which any will do.
  FALX_HD static constexpr int source_index(int position) {
    int index = 0;
    ((index = position-- >= 0 ? Indices : index), ...);
    return index;
  }

  template <class Self, class, int> friend class interface;
  friend struct detail::access;

  FALX_HD constexpr explicit swizzle_view(Vec &source) : source_(source) {}
  template <int... I> FALX_HD constexpr auto view() const {
    return access::make<swizzle_view<Vec, source_index(I)...>>(source_);
  }

  Vec &source_;

public:
  swizzle_view(const swizzle_view &) = delete;

  FALX_HD constexpr operator value() const { return value(source_[Indices]...); }
  FALX_HD constexpr auto &operator[](int position) const { return source_[source_index(position)]; }

  /// `other` is read before anything is written, since it may view the same vector.
  template <class U = value, only_if<writable && spreads_to<value, U>> = 0>
  FALX_HD constexpr const swizzle_view &operator=(const U &other) const {
    const value elements = detail::spread<value>(other);
    int position = 0;
    ((source_[Indices] = elements[position++]), ...);
    return *this;
  }
  FALX_HD constexpr const swizzle_view &
  operator=(const std::conditional_t<writable, swizzle_view, nothing> &other) const {
    return operator= <swizzle_view>(other);
  }

  template <bool Writable = writable, only_if<Writable> = 0>
  FALX_HD void load(std::size_t offset, const T *pointer) const {
    value elements;
    elements.load(offset, pointer);
    *this = elements;
  }
  template <sycl::access::address_space Space, sycl::access::decorated Decoration, class U,
            bool Writable = writable, only_if<Writable> = 0>
  FALX_HD void load(std::size_t offset, sycl::multi_ptr<U, Space, Decoration> pointer) const {
    load(offset, pointer.get());
  }
};

} // namespace falx::detail::vector
