// A platform: the devices of one backend.
#pragma once

#include <falx/api/device.hpp>

namespace sycl {

class FALX_EXPORT platform : falx::detail::compared_by_identity<platform> {
public:
  platform();
  template <class Selector, falx::detail::if_selector<Selector> = 0>
  explicit platform(const Selector &selector) : platform(device(selector).get_platform()) {}

  backend get_backend() const noexcept;
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;

  template <class Param> typename Param::return_type get_info() const { return Param::query(*this); }
  template <class Param> typename Param::return_type get_backend_info() const { return Param::query(*this); }

  bool has(aspect asp) const;
  bool has_extension(const std::string &extension) const;

  static std::vector<platform> get_platforms();

  context khr_get_default_context() const;
  context ext_oneapi_get_default_context() const;

private:
  friend struct falx::detail::access;
  explicit platform(falx::runtime::platform_state *state) noexcept : state_(state) {}

  falx::runtime::platform_state *state_;
};

} // namespace sycl

template <> struct std::hash<sycl::platform> : falx::detail::hashed_by_identity<sycl::platform> {};
