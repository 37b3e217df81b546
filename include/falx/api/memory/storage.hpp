// The part of a buffer or an image that does not depend on its type: its bytes, and where they go at the end.
#pragma once

#include <falx/abi/runtime/storage.hpp>
#include <falx/api/basics/exception.hpp>
#include <falx/api/basics/property_list.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>

namespace sycl {

template <class T> class buffer_allocator : public std::allocator<T> {
public:
  template <class U> struct rebind {
    using other = buffer_allocator<U>;
  };

  buffer_allocator() = default;
  template <class U> buffer_allocator(const buffer_allocator<U> & /*other*/) noexcept {}
};

} // namespace sycl

namespace falx::detail {

template <class Allocator> struct allocation final : runtime::shared {
  using element = typename Allocator::value_type;

  allocation(const Allocator &from, std::size_t elements)
      : allocator(from), count(elements), start(allocator.allocate(count)) {}
  ~allocation() override {
    if (start)
      allocator.deallocate(start, count);
  }

  Allocator allocator;
  std::size_t count;
  element *start;
};

/// Uninitialised memory from a user's allocator.
template <class Allocator> runtime::host_data allocate_host(Allocator allocator, std::size_t bytes) {
  using element = typename Allocator::value_type;
  const std::size_t count = (bytes + sizeof(element) - 1) / sizeof(element);
  if (count == 0)
    return {};
  auto *memory = new allocation<Allocator>(allocator, count);
  runtime::handle<runtime::shared> owner(memory);
  if (!memory->start)
    runtime::fail(sycl::errc::memory_allocation, "the allocator has no memory for %zu bytes", bytes);
  return {memory->start, runtime::host_data::own_uninitialised, std::move(owner)};
}

/// Where the user names no allocator the runtime allocates, and only if the host needs a copy.
template <class T> runtime::host_data allocate_host(sycl::buffer_allocator<T>, std::size_t) { return {}; }

template <class T> inline constexpr bool is_smart_pointer = false;
template <class T> inline constexpr bool is_smart_pointer<std::weak_ptr<T>> = true;
template <class T> inline constexpr bool is_smart_pointer<std::shared_ptr<T>> = true;

/// Makes the function that writes `count` elements of type `T` to a `set_final_data` destination.
template <class T, class Destination>
runtime::final_data final_writer([[maybe_unused]] Destination destination,
                                 [[maybe_unused]] std::size_t count) {
  if constexpr (std::is_null_pointer_v<Destination>) {
    return {};
  } else if constexpr (is_smart_pointer<Destination>) {
    return runtime::make_callback<const void *>([weak = std::weak_ptr(destination), count](const void *from) {
      if (const auto alive = weak.lock(); alive.get())
        (*final_writer<T>(alive.get(), count))(from);
    });
  } else if constexpr (std::is_pointer_v<Destination>) {
    if (!destination)
      return {};
    using target = std::conditional_t<std::is_same_v<T, std::byte> || std::is_same_v<Destination, void *>, T,
                                      std::remove_pointer_t<Destination>>;
    return runtime::make_callback<const void *>(
        [to = static_cast<target *>(static_cast<void *>(destination)), count](const void *from) {
          if (from != to)
            std::copy_n(static_cast<const T *>(from), count, to);
        });
  } else {
    return runtime::make_callback<const void *>(
        [=](const void *from) { std::copy_n(static_cast<const T *>(from), count, destination); });
  }
}

/// The common reference semantics and the property interface of buffers and images.
template <class Allocator> class storage_owner {
public:
  std::size_t byte_size() const noexcept { return state_->bytes; }
  Allocator get_allocator() const { return allocator_; }

  template <class Property> bool has_property() const noexcept {
    return detail::has_property<Property>(state_->properties);
  }
  template <class Property> Property get_property() const {
    return detail::get_property<Property>(state_->properties);
  }

  friend bool operator==(const storage_owner &a, const storage_owner &b) {
    return a.state_.get() == b.state_.get();
  }
  friend bool operator!=(const storage_owner &a, const storage_owner &b) { return !(a == b); }

protected:
  friend struct access;

  storage_owner(runtime::handle<runtime::storage> bytes, const Allocator &allocator)
      : state_(std::move(bytes)), allocator_(allocator) {}

  runtime::handle<runtime::storage> state_;
  Allocator allocator_;
};

} // namespace falx::detail
