// The part of a buffer or an image that does not depend on its type: its bytes, and where they go at the end.
#pragma once

#include <falx/abi/runtime/memory_object.hpp>
#include <falx/api/exception.hpp>
#include <falx/api/property_list.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>

namespace falx::runtime {

/// Shared by a buffer's copies, the reinterpreted ones included. A sub-buffer has its own.
struct storage {
  handle<memory_object> memory;
  std::size_t start; ///< In the memory object.
  std::size_t bytes;
  bool is_part;
  sycl::property_list properties;
};

/// What a constructor was given, or has allocated, for the host's side.
struct host_data {
  const void *address = nullptr;
  enum { read_only, written_back, own_copy, own_uninitialised } role = read_only;
  std::shared_ptr<const void> owner{};
};

/// The size of an array with these extents. Throws if it overflows.
FALX_EXPORT std::size_t array_bytes(const std::size_t *extent, int dimensions, std::size_t element_bytes);

FALX_EXPORT std::shared_ptr<storage> make_storage(std::size_t bytes, std::size_t alignment, host_data host,
                                                  const sycl::property_list &properties);

/// The storage of a sub-buffer. Throws unless the box lies in `whole` and is contiguous there.
FALX_EXPORT std::shared_ptr<storage> make_part(const storage &parent, int dimensions,
                                               const std::size_t *whole, const std::size_t *offset,
                                               const std::size_t *extent, std::size_t element_bytes);

FALX_EXPORT void set_final_data(storage &bytes, std::function<void(const void *)> write);
FALX_EXPORT void set_write_back(storage &bytes, bool enabled);

} // namespace falx::runtime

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

/// Uninitialised memory from a user's allocator, which lives on in the deleter.
template <class Allocator> runtime::host_data allocate_host(Allocator allocator, std::size_t bytes) {
  using element = typename Allocator::value_type;
  const std::size_t count = (bytes + sizeof(element) - 1) / sizeof(element);
  if (count == 0)
    return {};
  element *memory = allocator.allocate(count);
  if (!memory)
    runtime::fail(sycl::errc::memory_allocation, "the allocator has no memory for %zu bytes", bytes);
  return {memory, runtime::host_data::own_uninitialised,
          std::shared_ptr<const void>(memory, [=](element *p) mutable { allocator.deallocate(p, count); })};
}

/// Where the user names no allocator the runtime allocates, and only if the host needs a copy.
template <class T> runtime::host_data allocate_host(sycl::buffer_allocator<T>, std::size_t) { return {}; }

template <class T> inline constexpr bool is_smart_pointer = false;
template <class T> inline constexpr bool is_smart_pointer<std::weak_ptr<T>> = true;
template <class T> inline constexpr bool is_smart_pointer<std::shared_ptr<T>> = true;

/// Makes the function that writes `count` elements of type `T` to a `set_final_data` destination.
template <class T, class Destination>
std::function<void(const void *)> final_writer([[maybe_unused]] Destination destination,
                                               [[maybe_unused]] std::size_t count) {
  if constexpr (std::is_null_pointer_v<Destination>) {
    return {};
  } else if constexpr (is_smart_pointer<Destination>) {
    return [weak = std::weak_ptr(destination), count](const void *from) {
      if (const auto alive = weak.lock(); alive.get())
        final_writer<T>(alive.get(), count)(from);
    };
  } else if constexpr (std::is_pointer_v<Destination>) {
    if (!destination)
      return {};
    using target = std::conditional_t<std::is_same_v<T, std::byte> || std::is_same_v<Destination, void *>, T,
                                      std::remove_pointer_t<Destination>>;
    return [to = static_cast<target *>(static_cast<void *>(destination)), count](const void *from) {
      if (from != to)
        std::copy_n(static_cast<const T *>(from), count, to);
    };
  } else {
    return [=](const void *from) { std::copy_n(static_cast<const T *>(from), count, destination); };
  }
}

/// The common reference semantics and the property interface of buffers and images.
template <class Allocator> class storage_owner {
public:
  std::size_t byte_size() const noexcept { return state_->bytes; }
  Allocator get_allocator() const { return allocator_; }

  template <class Property> bool has_property() const noexcept {
    return state_->properties.template has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return state_->properties.template get_property<Property>();
  }

  friend bool operator==(const storage_owner &a, const storage_owner &b) { return a.state_ == b.state_; }
  friend bool operator!=(const storage_owner &a, const storage_owner &b) { return !(a == b); }

protected:
  friend struct access;

  storage_owner(std::shared_ptr<runtime::storage> bytes, const Allocator &allocator)
      : state_(std::move(bytes)), allocator_(allocator) {}

  std::shared_ptr<runtime::storage> state_;
  Allocator allocator_;
};

} // namespace falx::detail
