// What all buffer and local accessors share: subscripts, iterators and sizes.
//
// An accessor keeps a `Region`, which does not depend on the type of the elements. It has:
//   dimensions    at least 1, even for an accessor of none
//   contiguous    whether its elements always follow each other
//   is_local      whether it is a whole array in local memory
//   data()        the address of its first element
//   extent()      its range
//   pitch(d)      the length along dimension d > 0 of the array that it lies in
//   identity()    a number that it shares only with its copies
#pragma once

#include <falx/device/basics/access.hpp>
#include <falx/device/basics/access_mode.hpp>
#include <falx/device/index/id.hpp>
#include <falx/device/memory/region_iterator.hpp>
#include <falx/primitives/check.hpp>

#include <cstdint>

namespace falx::detail {

template <class T, sycl::access_mode Mode>
using mode_element_t = std::conditional_t<Mode == sycl::access_mode::read, const T, T>;

/// Turns the address of an element into what a subscript returns.
struct by_reference {
  template <class T> FALX_HD static T &refer(T *element) noexcept { return *element; }
};

/// Tells the checker that `element` was found with this index along a dimension of this length.
template <class T> FALX_HD T *marked(T *element, std::size_t index, std::size_t extent) noexcept {
  return static_cast<T *>(const_cast<void *>(primitive::mark_element(element, index, extent)));
}

/// A row or a plane, which `accessor[i]` returns for the next subscript.
template <class T, int Dimensions, class Refer> struct slice {
  FALX_HD decltype(auto) operator[](std::size_t index) const noexcept {
    T *part = first + (Dimensions == 1 ? index : index * pitch);
    if constexpr (primitive::checking)
      part = marked(part, index, Dimensions == 1 ? width : height);
    if constexpr (Dimensions == 1)
      return Refer::refer(part);
    else
      return slice<T, 1, Refer>{part, width};
  }

  T *first;
  std::size_t width;
  std::size_t height = 0;
  std::size_t pitch = 0; ///< From one row to the next.
};

template <class T, class Region> class container {
  static constexpr int dimensions = Region::dimensions;
  template <class U> using iterator_to = std::conditional_t<Region::contiguous, U *, region_iterator<U>>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = iterator_to<T>;
  using const_iterator = iterator_to<const T>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  FALX_HD size_type size() const noexcept { return state_.extent().size(); }
  FALX_HD size_type byte_size() const noexcept { return size() * sizeof(T); }
  FALX_HD size_type max_size() const noexcept { return PTRDIFF_MAX / sizeof(T); }
  FALX_HD bool empty() const noexcept { return size() == 0; }
  FALX_HD std::size_t get_count() const noexcept { return size(); }
  FALX_HD std::size_t get_size() const noexcept { return byte_size(); }
  FALX_HD sycl::range<dimensions> get_range() const noexcept { return state_.extent(); }

  FALX_HD iterator begin() const noexcept {
    if constexpr (Region::contiguous)
      return first();
    else
      return {first(), state_.shape()};
  }
  FALX_HD iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  FALX_HD const_iterator cbegin() const noexcept { return begin(); }
  FALX_HD const_iterator cend() const noexcept { return end(); }
  FALX_HD reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  FALX_HD reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  FALX_HD const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  FALX_HD const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  FALX_HD friend bool operator==(const container &a, const container &b) noexcept {
    return a.state_.identity() == b.state_.identity();
  }
  FALX_HD friend bool operator!=(const container &a, const container &b) noexcept { return !(a == b); }

protected:
  friend struct access;

  container() = default;
  FALX_HD explicit container(const Region &region) noexcept : state_(region) {}

  FALX_HD T *first() const noexcept {
    if constexpr (primitive::checking && Region::is_local)
      return static_cast<T *>(const_cast<void *>(primitive::mark_array(state_.data(), byte_size())));
    else
      return static_cast<T *>(state_.data());
  }

  FALX_HD std::size_t linear(const sycl::id<dimensions> &index) const noexcept {
    if constexpr (dimensions == 1)
      return index[0];
    else if constexpr (dimensions == 2)
      return index[0] * state_.pitch(1) + index[1];
    else
      return (index[0] * state_.pitch(1) + index[1]) * state_.pitch(2) + index[2];
  }

  FALX_HD void exchange(container &other) noexcept {
    const Region mine = state_;
    state_ = other.state_;
    other.state_ = mine;
  }

  Region state_;
};

template <class T, int Dimensions, class Region, class Refer> class elements : public container<T, Region> {
public:
  FALX_HD decltype(auto) operator[](sycl::id<Dimensions> index) const noexcept {
    T *element = this->first() + this->linear(index);
    if constexpr (primitive::checking) {
      const sycl::range<Dimensions> extent = this->get_range();
      element = marked(element, index[0], extent[0]);
      if constexpr (Dimensions > 1)
        element = marked(element, index[1], extent[1]);
      if constexpr (Dimensions > 2)
        element = marked(element, index[2], extent[2]);
    }
    return Refer::refer(element);
  }

  /// A template, so that an `item<1>`, which converts to both kinds of index, picks the other.
  template <int D = Dimensions> FALX_HD decltype(auto) operator[](std::size_t index) const noexcept {
    const Region &region = this->state_;
    T *part = this->first();
    if constexpr (D == 1)
      part += index;
    else
      part += index * region.pitch(1) * (D == 3 ? region.pitch(D - 1) : 1);
    if constexpr (primitive::checking)
      part = marked(part, index, region.extent()[0]);
    if constexpr (D == 1)
      return Refer::refer(part);
    else
      return slice<T, D - 1, Refer>{part, region.extent()[D - 1], region.extent()[1], region.pitch(D - 1)};
  }

protected:
  using container<T, Region>::container;
};

template <class T, class Region, class Refer>
class elements<T, 0, Region, Refer> : public container<T, Region> {
  using result = decltype(Refer::refer(static_cast<T *>(nullptr)));

public:
  FALX_HD operator result() const noexcept { return Refer::refer(this->first()); }

protected:
  using container<T, Region>::container;
};

/// The parameter of the assignments to an element, which only a writable accessor of no dimensions has.
struct not_assignable {
  explicit not_assignable(not_assignable *) = delete;
};
template <class T, int Dimensions>
using assigned_t = std::conditional_t<Dimensions == 0 && !std::is_const_v<T>, T, not_assignable>;

/// Each accessor class must declare these itself, as its copy assignment would hide inherited ones.
#define FALX_ASSIGN_ELEMENT(Accessor, T)                                                                     \
  FALX_HD const Accessor &operator=(const falx::detail::assigned_t<T, Dimensions> &value) const {            \
    *this->first() = value;                                                                                  \
    return *this;                                                                                            \
  }                                                                                                          \
  FALX_HD const Accessor &operator=(falx::detail::assigned_t<T, Dimensions> &&value) const {                 \
    *this->first() = static_cast<T &&>(value);                                                               \
    return *this;                                                                                            \
  }

struct accessor_hash {
  template <class Accessor> std::size_t operator()(const Accessor &accessor) const noexcept {
    return access::state(accessor).identity();
  }
};

} // namespace falx::detail
