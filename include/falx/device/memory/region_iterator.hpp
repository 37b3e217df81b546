// Walks a box inside a larger array of two or three dimensions, in linear order.
#pragma once

#include <falx/abi/config.hpp>

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace falx::detail {

/// The box has rows of `width` elements and planes of `height` rows.
struct region_shape {
  std::size_t width, height;
  std::size_t row_stride, plane_stride;

  FALX_HD std::size_t locate(std::size_t position) const noexcept {
    if (width == row_stride && width * height == plane_stride)
      return position;
    const std::size_t row = position / width;
    return row / height * plane_stride + row % height * row_stride + position % width;
  }
};

template <class T> class region_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T *;
  using reference = T &;

  region_iterator() = default;
  FALX_HD region_iterator(T *first, const region_shape &shape) noexcept : first_(first), shape_(shape) {}

  template <class U, std::enable_if_t<std::is_same_v<const U, T>, int> = 0>
  FALX_HD region_iterator(const region_iterator<U> &other) noexcept
      : first_(other.first_), position_(other.position_), shape_(other.shape_) {}

  FALX_HD reference operator*() const noexcept { return (*this)[0]; }
  FALX_HD pointer operator->() const noexcept { return __builtin_addressof((*this)[0]); }
  FALX_HD reference operator[](difference_type n) const noexcept {
    return first_[shape_.locate(static_cast<std::size_t>(position_ + n))];
  }

  FALX_HD region_iterator &operator+=(difference_type n) noexcept {
    position_ += n;
    return *this;
  }
  FALX_HD region_iterator &operator-=(difference_type n) noexcept { return *this += -n; }
  FALX_HD region_iterator &operator++() noexcept { return *this += 1; }
  FALX_HD region_iterator &operator--() noexcept { return *this -= 1; }
  FALX_HD region_iterator operator++(int) noexcept { return ++*this - 1; }
  FALX_HD region_iterator operator--(int) noexcept { return --*this + 1; }

  FALX_HD friend region_iterator operator+(region_iterator it, difference_type n) noexcept { return it += n; }
  FALX_HD friend region_iterator operator+(difference_type n, region_iterator it) noexcept { return it += n; }
  FALX_HD friend region_iterator operator-(region_iterator it, difference_type n) noexcept { return it -= n; }

#define FALX_ON_POSITIONS(Result, op)                                                                        \
  FALX_HD friend Result operator op(const region_iterator &a, const region_iterator &b) noexcept {           \
    return a.position_ op b.position_;                                                                       \
  }
  FALX_ON_POSITIONS(difference_type, -)
  FALX_ON_POSITIONS(bool, ==)
  FALX_ON_POSITIONS(bool, !=)
  FALX_ON_POSITIONS(bool, <)
  FALX_ON_POSITIONS(bool, >)
  FALX_ON_POSITIONS(bool, <=)
  FALX_ON_POSITIONS(bool, >=)
#undef FALX_ON_POSITIONS

private:
  template <class> friend class region_iterator;

  T *first_ = nullptr;
  difference_type position_ = 0;
  region_shape shape_{};
};

} // namespace falx::detail
