// `sycl::span`, which is C++20's `std::span` with pointers for iterators.
#pragma once

#include <falx/abi/config.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <class T, std::size_t Extent = dynamic_extent> class span;

} // namespace sycl

namespace falx::detail {

/// Takes no space if the extent is static.
template <std::size_t Extent> struct span_size {
  FALX_HD constexpr explicit span_size(std::size_t) noexcept {}
  FALX_HD constexpr std::size_t size() const noexcept { return Extent; }
};
template <> struct span_size<sycl::dynamic_extent> {
  FALX_HD constexpr explicit span_size(std::size_t size) noexcept : size_(size) {}
  FALX_HD constexpr std::size_t size() const noexcept { return size_; }

private:
  std::size_t size_;
};

/// The number of elements of a contiguous range, as far as its type tells.
template <class Range> inline constexpr std::size_t extent_of = sycl::dynamic_extent;
template <class T, std::size_t N> inline constexpr std::size_t extent_of<T[N]> = N;
template <class T, std::size_t N> inline constexpr std::size_t extent_of<std::array<T, N>> = N;
template <class T, std::size_t N> inline constexpr std::size_t extent_of<sycl::span<T, N>> = N;

template <class Range> inline constexpr bool is_span = false;
template <class T, std::size_t N> inline constexpr bool is_span<sycl::span<T, N>> = true;

template <class T> using plain_t = std::remove_cv_t<std::remove_reference_t<T>>;
template <class Range>
using range_element_t = std::remove_pointer_t<decltype((void)std::size(std::declval<Range &>()),
                                                       std::data(std::declval<Range &>()))>;
template <class Iterator> using pointee_t = std::remove_reference_t<decltype(*std::declval<Iterator &>())>;

template <class Iterator> FALX_HD constexpr auto *to_address(Iterator position) {
  if constexpr (std::is_pointer_v<Iterator>)
    return position;
  else
    return detail::to_address(position.operator->());
}

} // namespace falx::detail

namespace sycl {

template <class T, std::size_t Extent> class span : falx::detail::span_size<Extent> {
  using base = falx::detail::span_size<Extent>;

  template <class U> static constexpr bool views = std::is_convertible_v<U (*)[], T (*)[]>;
  template <class Iterator>
  using if_iterator = std::enable_if_t<views<falx::detail::pointee_t<Iterator>>, int>;

  template <class Range>
  static constexpr std::size_t extent_of = falx::detail::extent_of<falx::detail::plain_t<Range>>;
  /// A temporary container is accepted only for reading.
  template <class Range, bool ExtentFits>
  using if_range = std::enable_if_t<ExtentFits && views<falx::detail::range_element_t<Range>> &&
                                        (std::is_lvalue_reference_v<Range> || std::is_const_v<T> ||
                                         falx::detail::is_span<falx::detail::plain_t<Range>>),
                                    int>;

  static constexpr std::size_t rest(std::size_t offset, std::size_t count) {
    return count != dynamic_extent || Extent == dynamic_extent ? count : Extent - offset;
  }

public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T *;
  using const_pointer = const T *;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using reverse_iterator = std::reverse_iterator<iterator>;
  static constexpr size_type extent = Extent;

  template <size_type E = Extent, std::enable_if_t<E == 0 || E == dynamic_extent, int> = 0>
  FALX_HD constexpr span() noexcept : base(0), data_(nullptr) {}
  FALX_HD constexpr span(pointer first, size_type count) : base(count), data_(first) {}
  template <class Iterator, if_iterator<Iterator> = 0>
  FALX_HD constexpr span(Iterator first, size_type count)
      : base(count), data_(falx::detail::to_address(first)) {}
  template <class Iterator, class End, if_iterator<Iterator> = 0,
            std::enable_if_t<!std::is_convertible_v<End, size_type>, int> = 0>
  FALX_HD constexpr span(Iterator first, End last) : span(first, static_cast<size_type>(last - first)) {}
  template <class Range, if_range<Range, Extent == dynamic_extent || Extent == extent_of<Range>> = 0>
  FALX_HD constexpr span(Range &&range) : base(std::size(range)), data_(std::data(range)) {}
  template <class Range, if_range<Range, Extent != dynamic_extent && extent_of<Range> == dynamic_extent> = 0>
  FALX_HD constexpr explicit span(Range &&range) : base(std::size(range)), data_(std::data(range)) {}

  template <size_type Count> FALX_HD constexpr span<T, Count> first() const { return subspan<0, Count>(); }
  template <size_type Count> FALX_HD constexpr span<T, Count> last() const {
    static_assert(Count <= Extent, "the span is shorter than its part");
    return {end() - Count, Count};
  }
  template <size_type Offset, size_type Count = dynamic_extent> FALX_HD constexpr auto subspan() const {
    static_assert(Offset <= Extent && (Count == dynamic_extent || Count <= Extent - Offset),
                  "the span is shorter than its part");
    return span<T, rest(Offset, Count)>(subspan(Offset, Count));
  }
  FALX_HD constexpr span<T> first(size_type count) const { return {data_, count}; }
  FALX_HD constexpr span<T> last(size_type count) const { return {end() - count, count}; }
  FALX_HD constexpr span<T> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }

  using base::size;
  FALX_HD constexpr size_type size_bytes() const noexcept { return size() * sizeof(T); }
  [[nodiscard]] FALX_HD constexpr bool empty() const noexcept { return size() == 0; }

  FALX_HD constexpr reference operator[](size_type index) const { return data_[index]; }
  FALX_HD constexpr reference front() const { return data_[0]; }
  FALX_HD constexpr reference back() const { return data_[size() - 1]; }
  FALX_HD constexpr pointer data() const noexcept { return data_; }

  FALX_HD constexpr iterator begin() const noexcept { return data_; }
  FALX_HD constexpr iterator end() const noexcept { return data_ + size(); }
  FALX_HD constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  FALX_HD constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

private:
  pointer data_;
};

template <class Iterator, class End> span(Iterator, End) -> span<falx::detail::pointee_t<Iterator>>;
template <class Range>
span(Range &&)
    -> span<falx::detail::range_element_t<Range>, falx::detail::extent_of<falx::detail::plain_t<Range>>>;

template <class T, std::size_t Extent>
FALX_HD span<const std::byte, Extent == dynamic_extent ? Extent : Extent * sizeof(T)>
as_bytes(span<T, Extent> elements) noexcept {
  return {reinterpret_cast<const std::byte *>(elements.data()), elements.size_bytes()};
}

template <class T, std::size_t Extent, std::enable_if_t<!std::is_const_v<T>, int> = 0>
FALX_HD span<std::byte, Extent == dynamic_extent ? Extent : Extent * sizeof(T)>
as_writable_bytes(span<T, Extent> elements) noexcept {
  return {reinterpret_cast<std::byte *>(elements.data()), elements.size_bytes()};
}

} // namespace sycl
