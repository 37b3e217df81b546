// A device, and how one is chosen.
#pragma once

#include <falx/api/basics/backend.hpp>
#include <falx/api/basics/identity.hpp>
#include <falx/api/basics/info.hpp>

#include <functional>

namespace falx::detail {

template <class Selector>
using if_selector = std::enable_if_t<std::is_invocable_r_v<int, const Selector &, const sycl::device &>, int>;

template <class Device, class Selector> runtime::device_state &select_device(const Selector &selector) {
  const Selector *address = &selector; // That of a function is no `void *`, but that of this pointer is.
  return runtime::select_device(
      [](const void *erased, runtime::device_state &state) -> int {
        const auto device = refer_to<Device>(state);
        return (**static_cast<const Selector *const *>(erased))(device);
      },
      &address);
}

} // namespace falx::detail

namespace sycl {

namespace ext::oneapi {

enum class peer_access { access_supported, atomics_supported };

namespace experimental {
enum class architecture : std::uint64_t;
enum class arch_category : int;
} // namespace experimental

} // namespace ext::oneapi

class device : falx::detail::compared_by_identity<device> {
  template <info::partition_property Given, info::partition_property Wanted>
  using partition_if = std::enable_if_t<Given == Wanted, std::vector<device>>;

public:
  device() : state_(&falx::runtime::default_device()) {}
  template <class Selector, falx::detail::if_selector<Selector> = 0>
  explicit device(const Selector &selector) : state_(&falx::detail::select_device<device>(selector)) {}

  backend get_backend() const noexcept {
    return falx::runtime::backend_of(falx::runtime::platform_of(*state_));
  }
  inline platform get_platform() const;

  bool is_host() const noexcept { return false; } ///< Of SYCL 1.2.1, whose host device Falx lacks.
  /// A CPU that poses as a GPU has both aspects, and programs ask this to tell it from one.
  bool is_cpu() const { return has(aspect::cpu) && !is_gpu(); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool has(aspect asp) const { return falx::runtime::has_aspect(*state_, asp); }
  bool has_extension(const std::string &extension) const {
    return falx::runtime::has_extension(*state_, extension.c_str());
  }

  template <class Param> FALX_PER_LIBRARY typename Param::return_type get_info() const {
    return falx::detail::ask<Param>(*state_);
  }
  template <class Param> FALX_PER_LIBRARY typename Param::return_type get_backend_info() const {
    return get_info<Param>();
  }

  template <info::partition_property Prop>
  FALX_PER_LIBRARY partition_if<Prop, info::partition_property::partition_equally>
  create_sub_devices(std::size_t count) const {
    return divide(Prop, {&count, 1}, info::partition_affinity_domain::not_applicable);
  }
  template <info::partition_property Prop>
  partition_if<Prop, info::partition_property::partition_by_counts>
  create_sub_devices(const std::vector<std::size_t> &counts) const {
    return divide(Prop, {counts.data(), counts.size()}, info::partition_affinity_domain::not_applicable);
  }
  template <info::partition_property Prop>
  FALX_PER_LIBRARY partition_if<Prop, info::partition_property::partition_by_affinity_domain>
  create_sub_devices(info::partition_affinity_domain domain) const {
    return divide(Prop, {}, domain);
  }

  FALX_PER_LIBRARY static std::vector<device> get_devices(info::device_type type = info::device_type::all) {
    return falx::detail::refer_to_all<device>(falx::runtime::find_devices(nullptr, type));
  }

  // Extensions that are members.

  bool ext_oneapi_can_access_peer(
      const device &peer, ext::oneapi::peer_access kind = ext::oneapi::peer_access::access_supported) const {
    return falx::runtime::can_reach_peer(*state_, *peer.state_,
                                         kind == ext::oneapi::peer_access::atomics_supported);
  }
  void ext_oneapi_enable_peer_access(const device &peer) const {
    falx::runtime::set_peer_access(*state_, *peer.state_, true);
  }
  void ext_oneapi_disable_peer_access(const device &peer) const {
    falx::runtime::set_peer_access(*state_, *peer.state_, false);
  }

  inline bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture wanted) const;
  inline bool ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category wanted) const;

private:
  friend struct falx::detail::access;
  explicit device(falx::runtime::device_state *state) noexcept : state_(state) {}

  FALX_PER_LIBRARY std::vector<device> divide(info::partition_property how,
                                              falx::runtime::view<std::size_t> counts,
                                              info::partition_affinity_domain domain) const {
    return falx::detail::refer_to_all<device>(falx::runtime::make_sub_devices(*state_, how, counts, domain));
  }

  falx::runtime::device_state *state_;
};

} // namespace sycl

template <> struct std::hash<sycl::device> : falx::detail::hashed_by_identity<sycl::device> {};
