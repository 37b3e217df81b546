// A typed view of storage whose copies and dependencies the runtime manages.
#pragma once

#include <falx/api/basics/identity.hpp>
#include <falx/api/memory/commands.hpp>
#include <falx/api/memory/properties.hpp>

#include <iterator>
#include <new>
#include <vector>

namespace falx::detail {

template <class Iterator> using category_t = typename std::iterator_traits<Iterator>::iterator_category;

template <class Container, class T>
using if_holds = std::enable_if_t<
    std::is_convertible_v<std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))> (*)[],
                          const T (*)[]>,
    decltype(std::size(std::declval<Container &>())) *>;

template <class Allocator> using if_allocator = decltype(std::declval<Allocator &>().allocate(1));

/// A copy of the elements in memory from the allocator, and their number.
template <class T, class Allocator, class Iterator>
std::pair<runtime::host_data, std::size_t> copy_to_host(const Allocator &allocator, Iterator first,
                                                        Iterator last) {
  if constexpr (!std::is_base_of_v<std::forward_iterator_tag, category_t<Iterator>>) {
    const std::vector<T> read_once(first, last);
    return copy_to_host<T>(allocator, read_once.begin(), read_once.end());
  } else {
    const auto count = static_cast<std::size_t>(std::distance(first, last));
    runtime::host_data host = allocate_host(allocator, count * sizeof(T));
    if (!host.address)
      host = allocate_host(std::allocator<T>(), count * sizeof(T));
    std::uninitialized_copy(first, last, static_cast<T *>(const_cast<void *>(host.address)));
    host.role = runtime::host_data::own_copy;
    return {std::move(host), count};
  }
}

} // namespace falx::detail

namespace sycl {

template <class T, int Dimensions, class AllocatorT>
class buffer : public falx::detail::storage_owner<AllocatorT> {
  using base = falx::detail::storage_owner<AllocatorT>;
  using host_data = falx::runtime::host_data;
  using allocator_arg = falx::detail::given<AllocatorT>; // Or deduction would take a property for one.

  template <class U, int D>
  using reinterpreted =
      buffer<U, D, typename std::allocator_traits<AllocatorT>::template rebind_alloc<std::remove_const_t<U>>>;

public:
  using value_type = T;
  using reference = value_type &;
  using const_reference = const value_type &;
  using allocator_type = AllocatorT;

  buffer(const range<Dimensions> &extent, const property_list &list = {})
      : buffer(extent, AllocatorT(), list) {}
  buffer(const range<Dimensions> &extent, allocator_arg allocator, const property_list &list = {})
      : buffer(allocator, host_data{}, extent, list) {}

  buffer(T *data, const range<Dimensions> &extent, const property_list &list = {})
      : buffer(data, extent, AllocatorT(), list) {}
  buffer(T *data, const range<Dimensions> &extent, allocator_arg allocator, const property_list &list = {})
      : buffer(allocator, describe(data), extent, list) {}

  // Templates, because `T` may itself be const.
  template <class = void>
  buffer(const T *data, const range<Dimensions> &extent, const property_list &list = {})
      : buffer(data, extent, AllocatorT(), list) {}
  template <class = void>
  buffer(const T *data, const range<Dimensions> &extent, allocator_arg allocator,
         const property_list &list = {})
      : buffer(allocator, describe(data), extent, list) {}

  template <class Container, falx::detail::if_holds<Container, T> = nullptr>
  buffer(Container &container, const property_list &list = {}) : buffer(container, AllocatorT(), list) {}
  template <class Container, falx::detail::if_holds<Container, T> = nullptr>
  buffer(Container &container, allocator_arg allocator, const property_list &list = {})
      : buffer(allocator, describe(std::data(container)), range<1>(std::size(container)), list) {}

  buffer(const std::shared_ptr<T> &data, const range<Dimensions> &extent, const property_list &list = {})
      : buffer(data, extent, AllocatorT(), list) {}
  buffer(const std::shared_ptr<T> &data, const range<Dimensions> &extent, allocator_arg allocator,
         const property_list &list = {})
      : buffer(allocator, describe(data.get(), falx::runtime::keep(data)), extent, list) {}
  buffer(const std::shared_ptr<T[]> &data, const range<Dimensions> &extent, const property_list &list = {})
      : buffer(data, extent, AllocatorT(), list) {}
  buffer(const std::shared_ptr<T[]> &data, const range<Dimensions> &extent, allocator_arg allocator,
         const property_list &list = {})
      : buffer(allocator, describe(data.get(), falx::runtime::keep(data)), extent, list) {}

  template <class Iterator, class = falx::detail::category_t<Iterator>>
  buffer(Iterator first, Iterator last, const property_list &list = {})
      : buffer(first, last, AllocatorT(), list) {}
  template <class Iterator, class = falx::detail::category_t<Iterator>>
  buffer(Iterator first, Iterator last, allocator_arg allocator, const property_list &list = {})
      : buffer(allocator, falx::detail::copy_to_host<std::remove_const_t<T>>(allocator, first, last), list) {}

  buffer(buffer &parent, id<Dimensions> base_index, range<Dimensions> sub_range)
      : base(falx::runtime::make_part(*parent.state_, Dimensions, &parent.extent_[0], &base_index[0],
                                      &sub_range[0], sizeof(T)),
             parent.allocator_),
        extent_(sub_range) {}

  range<Dimensions> get_range() const { return extent_; }
  std::size_t size() const noexcept { return extent_.size(); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return this->byte_size(); }
  bool is_sub_buffer() const { return this->state_->is_part; }

  template <access_mode Mode = falx::detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &cgh) {
    return {*this, cgh};
  }
  template <access_mode Mode = falx::detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &cgh, range<Dimensions> extent,
                                                   id<Dimensions> offset = {}) {
    return {*this, cgh, extent, offset};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(range<Dimensions> extent,
                                                                id<Dimensions> offset = {}) {
    return {*this, extent, offset};
  }
  template <class... Args> auto get_access(Args &&...args) { return accessor(*this, args...); }
  template <class... Args> auto get_host_access(Args &&...args) { return host_accessor(*this, args...); }

  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    falx::runtime::set_final_data(*this->state_,
                                  falx::detail::final_writer<std::remove_const_t<T>>(destination, size()));
  }
  void set_write_back(bool flag = true) { falx::runtime::set_write_back(*this->state_, flag); }

  template <class U, int D> reinterpreted<U, D> reinterpret(range<D> extent) const {
    if (const std::size_t bytes = falx::runtime::array_bytes(&extent[0], D, sizeof(U)); bytes != get_size())
      falx::runtime::fail(errc::invalid, "a buffer of %zu bytes cannot be reinterpreted as one of %zu bytes",
                          get_size(), bytes);
    using other_allocator = typename reinterpreted<U, D>::allocator_type;
    if constexpr (std::is_constructible_v<other_allocator, const AllocatorT &>)
      return {this->state_, other_allocator(this->allocator_), extent};
    else
      return {this->state_, other_allocator(), extent};
  }

  template <class U, int D = Dimensions,
            std::enable_if_t<D == 1 || (D == Dimensions && sizeof(U) == sizeof(T)), int> = 0>
  reinterpreted<U, D> reinterpret() const {
    if constexpr (D == 1)
      return reinterpret<U, 1>(get_size() / sizeof(U));
    else
      return reinterpret<U, D>(extent_);
  }

private:
  template <class, int, class> friend class buffer;
  friend struct falx::detail::access;

  template <class U>
  static host_data describe(U *data, falx::runtime::handle<falx::runtime::shared> owner = {}) {
    const bool is_const = std::is_const_v<U> || std::is_const_v<T>;
    return {data, is_const ? host_data::read_only : host_data::written_back, std::move(owner)};
  }

  static falx::runtime::handle<falx::runtime::storage>
  store(const AllocatorT &allocator, host_data host, range<Dimensions> extent, const property_list &list) {
    const std::size_t bytes = falx::runtime::array_bytes(&extent[0], Dimensions, sizeof(T));
    return falx::runtime::make_storage(
        bytes, alignof(T), host.address ? std::move(host) : falx::detail::allocate_host(allocator, bytes),
        falx::detail::access::state(list));
  }

  buffer(const allocator_arg &allocator, host_data host, const range<Dimensions> &extent,
         const property_list &list)
      : buffer(store(allocator, std::move(host), extent, list), allocator, extent) {}
  buffer(const allocator_arg &allocator, std::pair<host_data, std::size_t> copy, const property_list &list)
      : buffer(allocator, std::move(copy.first), range<1>(copy.second), list) {}
  buffer(falx::runtime::handle<falx::runtime::storage> bytes, const allocator_arg &allocator,
         const range<Dimensions> &extent)
      : base(std::move(bytes), allocator), extent_(extent) {}

  range<Dimensions> extent_;
};

#define FALX_GUIDES(parameters, Element, D, ...)                                                             \
  template <parameters> buffer(__VA_ARGS__, const property_list & = {}) -> buffer<Element, D>;               \
  template <parameters, class Allocator, class = falx::detail::if_allocator<Allocator>>                      \
  buffer(__VA_ARGS__, Allocator, const property_list & = {}) -> buffer<Element, D, Allocator>;
#define FALX_TYPE_AND_DIMENSIONS class T, int D
FALX_GUIDES(class Iterator, typename std::iterator_traits<Iterator>::value_type, 1, Iterator, Iterator)
FALX_GUIDES(class Container, typename Container::value_type, 1, Container &)
FALX_GUIDES(FALX_TYPE_AND_DIMENSIONS, T, D, const T *, const range<D> &)
FALX_GUIDES(FALX_TYPE_AND_DIMENSIONS, std::remove_extent_t<T>, D, const std::shared_ptr<T> &,
            const range<D> &)
#undef FALX_TYPE_AND_DIMENSIONS
#undef FALX_GUIDES

/// Or the guide for containers would claim a buffer that is copied.
template <class T, int D, class Allocator> buffer(buffer<T, D, Allocator> &) -> buffer<T, D, Allocator>;

template <class Property, class T, int Dimensions, class Allocator>
struct is_property_of<Property, buffer<T, Dimensions, Allocator>>
    : falx::detail::is_buffer_property<Property> {};

} // namespace sycl

template <class T, int Dimensions, class Allocator>
struct std::hash<sycl::buffer<T, Dimensions, Allocator>>
    : falx::detail::hashed_by_identity<sycl::buffer<T, Dimensions, Allocator>> {};
