// Property lists, their traits, and the standard properties that need no other class.
// Those of buffers and images are in memory/properties.hpp.
#pragma once

#include <falx/abi/config.hpp>
#include <falx/device/access.hpp>
#include <falx/device/accessor_fwd.hpp>

#include <cstdint>
#include <memory>
#include <type_traits>

namespace falx::detail {

enum class property_id : unsigned {
  no_init,
  in_order,
  enable_profiling,
  initialize_to_identity,
  buffer_use_host_ptr,
  buffer_use_mutex,
  buffer_context_bound,
  image_use_host_ptr,
  image_use_mutex,
  image_context_bound,
};

/// The base of every property. One that has no members is only a bit in a list.
template <property_id Id> struct property_base {
  static constexpr property_id falx_id = Id;
};

template <class T, class = void> inline constexpr bool has_property_id = false;
template <class T> inline constexpr bool has_property_id<T, std::void_t<decltype(T::falx_id)>> = true;

struct property_node {
  property_id id;
  std::shared_ptr<const property_node> next;
};

template <class Property> struct property_value : property_node {
  property_value(std::shared_ptr<const property_node> rest, const Property &property)
      : property_node{Property::falx_id, std::move(rest)}, value(property) {}
  Property value;
};

} // namespace falx::detail

namespace falx::runtime {
[[noreturn]] FALX_EXPORT void throw_missing_property();
} // namespace falx::runtime

namespace sycl {

class queue;

template <class Property> struct is_property : std::bool_constant<falx::detail::has_property_id<Property>> {};
template <class Property> inline constexpr bool is_property_v = is_property<Property>::value;

template <class Property, class SyclObject> struct is_property_of : std::false_type {};
template <class Property, class SyclObject>
inline constexpr bool is_property_of_v = is_property_of<Property, SyclObject>::value;

class property_list {
public:
  property_list() = default;

  template <class... Properties, std::enable_if_t<(is_property_v<Properties> && ...), int> = 0>
  property_list(Properties... properties) {
    (add(properties), ...);
  }

  template <class Property> bool has_property() const noexcept {
    if constexpr (is_property_v<Property>)
      return (present_ & bit(Property::falx_id)) != 0;
    else
      return false;
  }

  template <class Property> Property get_property() const {
    if constexpr (is_property_v<Property> && std::is_empty_v<Property>) {
      if (has_property<Property>())
        return Property{};
    } else if constexpr (is_property_v<Property>) {
      for (const auto *node = values_.get(); node; node = node->next.get())
        if (node->id == Property::falx_id)
          return static_cast<const falx::detail::property_value<Property> *>(node)->value;
    }
    falx::runtime::throw_missing_property();
  }

private:
  static constexpr std::uint64_t bit(falx::detail::property_id id) {
    return std::uint64_t{1} << static_cast<unsigned>(id);
  }

  template <class Property> void add([[maybe_unused]] const Property &property) {
    present_ |= bit(Property::falx_id);
    if constexpr (!std::is_empty_v<Property>)
      values_ = std::make_shared<falx::detail::property_value<Property>>(values_, property);
  }

  std::uint64_t present_ = 0;
  std::shared_ptr<const falx::detail::property_node> values_;
};

namespace property {

struct no_init : falx::detail::property_base<falx::detail::property_id::no_init> {};

namespace queue {
class in_order : public falx::detail::property_base<falx::detail::property_id::in_order> {};
class enable_profiling : public falx::detail::property_base<falx::detail::property_id::enable_profiling> {};
} // namespace queue

namespace reduction {
class initialize_to_identity
    : public falx::detail::property_base<falx::detail::property_id::initialize_to_identity> {};
} // namespace reduction

} // namespace property

inline constexpr property::no_init no_init{};

template <> struct is_property_of<property::queue::in_order, queue> : std::true_type {};
template <> struct is_property_of<property::queue::enable_profiling, queue> : std::true_type {};

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder>
struct is_property_of<property::no_init, accessor<T, Dimensions, Mode, Target, Placeholder>>
    : std::true_type {};
template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_accessor<T, Dimensions, Mode>> : std::true_type {};

} // namespace sycl
