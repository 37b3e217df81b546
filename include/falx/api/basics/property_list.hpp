// Property lists, their traits, and the standard properties that need no other class.
// Those of buffers and images are in memory/properties.hpp.
#pragma once

#include <falx/abi/runtime/errors.hpp>
#include <falx/abi/runtime/properties.hpp>
#include <falx/device/basics/access.hpp>
#include <falx/device/basics/accessor_fwd.hpp>

#include <type_traits>

namespace falx::detail {

using runtime::property_id;

/// The base of every property. One that has no members is only a bit in a list. Any other has `falx_store`,
/// which puts its value in a `property_set`, and `falx_load`, which returns the argument of its constructor
/// from there.
template <property_id Id> struct property_base {
  static constexpr property_id falx_id = Id;
};

template <class T, class = void> inline constexpr bool has_property_id = false;
template <class T> inline constexpr bool has_property_id<T, std::void_t<decltype(T::falx_id)>> = true;

template <class Property> bool has_property([[maybe_unused]] const runtime::property_set &set) noexcept {
  if constexpr (has_property_id<Property>)
    return set.has(Property::falx_id);
  else
    return false;
}

template <class Property> Property get_property(const runtime::property_set &set) {
  if constexpr (has_property_id<Property> && std::is_empty_v<Property>) {
    if (has_property<Property>(set))
      return Property{};
  } else if constexpr (has_property_id<Property>) {
    if (has_property<Property>(set))
      return Property(Property::falx_load(set));
  }
  runtime::fail(sycl::errc::invalid, "the object was not constructed with this property");
}

} // namespace falx::detail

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
    return falx::detail::has_property<Property>(state_);
  }
  template <class Property> Property get_property() const {
    return falx::detail::get_property<Property>(state_);
  }

private:
  friend struct falx::detail::access;
  explicit property_list(const falx::runtime::property_set &set) : state_(set) {}

  template <class Property> void add([[maybe_unused]] const Property &property) {
    state_.add(Property::falx_id);
    if constexpr (!std::is_empty_v<Property>)
      property.falx_store(state_);
  }

  falx::runtime::property_set state_;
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
