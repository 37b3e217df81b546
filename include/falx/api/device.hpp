// A device, and how one is chosen.
#pragma once

#include <falx/api/backend.hpp>
#include <falx/api/identity.hpp>
#include <falx/api/info.hpp>

#include <functional>

namespace falx::runtime {

/// The first device with the highest score. If all scores are negative it throws `errc::runtime`, and says
/// which devices there are and why there are no others.
FALX_EXPORT device_state &select_device(int (*score)(const void *selector, const sycl::device &device),
                                        const void *selector);

} // namespace falx::runtime

namespace falx::detail {

template <class Selector>
using if_selector = std::enable_if_t<std::is_invocable_r_v<int, const Selector &, const sycl::device &>, int>;

template <class Selector> runtime::device_state &select_device(const Selector &selector) {
  const Selector *address = &selector; // That of a function is no `void *`, but that of this pointer is.
  return runtime::select_device(
      [](const void *erased, const sycl::device &device) -> int {
        return (**static_cast<const Selector *const *>(erased))(device);
      },
      &address);
}

} // namespace falx::detail

namespace sycl {

class FALX_EXPORT device : falx::detail::compared_by_identity<device> {
  template <info::partition_property Given, info::partition_property Wanted>
  using partition_if = std::enable_if_t<Given == Wanted, std::vector<device>>;

public:
  device();
  template <class Selector, falx::detail::if_selector<Selector> = 0>
  explicit device(const Selector &selector) : state_(&falx::detail::select_device(selector)) {}

  backend get_backend() const noexcept;
  platform get_platform() const;

  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool has(aspect asp) const;
  bool has_extension(const std::string &extension) const;

  template <class Param> typename Param::return_type get_info() const { return Param::query(*this); }
  template <class Param> typename Param::return_type get_backend_info() const { return Param::query(*this); }

  template <info::partition_property Prop>
  partition_if<Prop, info::partition_property::partition_equally>
  create_sub_devices(std::size_t /*count*/) const {
    refuse_partition();
  }
  template <info::partition_property Prop>
  partition_if<Prop, info::partition_property::partition_by_counts>
  create_sub_devices(const std::vector<std::size_t> & /*counts*/) const {
    refuse_partition();
  }
  template <info::partition_property Prop>
  partition_if<Prop, info::partition_property::partition_by_affinity_domain>
  create_sub_devices(info::partition_affinity_domain /*domain*/) const {
    refuse_partition();
  }

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

private:
  friend struct falx::detail::access;
  explicit device(falx::runtime::device_state *state) noexcept : state_(state) {}
  [[noreturn]] void refuse_partition() const;

  falx::runtime::device_state *state_;
};

} // namespace sycl

template <> struct std::hash<sycl::device> : falx::detail::hashed_by_identity<sycl::device> {};
