// A context: devices of one platform that share allocations and an asynchronous handler.
#pragma once

#include <falx/api/exception.hpp>
#include <falx/api/platform.hpp>
#include <falx/api/property_list.hpp>

namespace sycl {

class FALX_EXPORT context : falx::detail::compared_by_identity<context> {
public:
  explicit context(const property_list &properties = {});
  explicit context(async_handler on_error, const property_list &properties = {});
  explicit context(const device &dev, const property_list &properties = {});
  explicit context(const device &dev, async_handler on_error, const property_list &properties = {});
  explicit context(const platform &plt, const property_list &properties = {});
  explicit context(const platform &plt, async_handler on_error, const property_list &properties = {});
  explicit context(const std::vector<device> &devices, const property_list &properties = {});
  explicit context(const std::vector<device> &devices, async_handler on_error,
                   const property_list &properties = {});

  backend get_backend() const noexcept;
  platform get_platform() const;
  std::vector<device> get_devices() const;

  template <class Param> typename Param::return_type get_info() const { return Param::query(*this); }
  template <class Param> typename Param::return_type get_backend_info() const { return Param::query(*this); }

  template <class Property> bool has_property() const noexcept {
    return properties().has_property<Property>();
  }
  template <class Property> Property get_property() const { return properties().get_property<Property>(); }

private:
  friend struct falx::detail::access;
  explicit context(falx::runtime::handle<falx::runtime::context_state> state) noexcept
      : state_(std::move(state)) {}
  const property_list &properties() const noexcept;

  falx::runtime::handle<falx::runtime::context_state> state_;
};

} // namespace sycl

template <> struct std::hash<sycl::context> : falx::detail::hashed_by_identity<sycl::context> {};
