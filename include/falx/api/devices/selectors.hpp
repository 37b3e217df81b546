// The predefined device selectors, and the classes that SYCL 1.2.1 had for them.
#pragma once

#include <falx/api/devices/platform.hpp>

namespace sycl {

/// Prefers a GPU.
inline int default_selector_v(const device &dev) {
  return falx::runtime::default_score(falx::detail::state_of(dev));
}

inline int cpu_selector_v(const device &dev) { return dev.has(aspect::cpu) ? 1 : -1; }
inline int gpu_selector_v(const device &dev) { return dev.is_gpu() ? 1 : -1; }
inline int accelerator_selector_v(const device &dev) { return dev.is_accelerator() ? 1 : -1; }

class device_selector {
public:
  virtual ~device_selector() = default;

  virtual int operator()(const device &dev) const = 0;
  device select_device() const { return device(*this); }
};

} // namespace sycl

namespace falx::detail {

template <int (*Score)(const sycl::device &)> class selector_class : public sycl::device_selector {
public:
  int operator()(const sycl::device &dev) const override { return Score(dev); }
};

struct aspect_scorer {
  abi::aspect_set required;
  abi::aspect_set denied;

  int operator()(const sycl::device &dev) const {
    return runtime::default_score(state_of(dev), required, denied);
  }
};

} // namespace falx::detail

namespace sycl {

using default_selector = falx::detail::selector_class<default_selector_v>;
using cpu_selector = falx::detail::selector_class<cpu_selector_v>;
using host_selector = cpu_selector; ///< The CPU stands in for the host device.
using gpu_selector = falx::detail::selector_class<gpu_selector_v>;
using accelerator_selector = falx::detail::selector_class<accelerator_selector_v>;

inline falx::detail::aspect_scorer aspect_selector(const std::vector<aspect> &aspect_list,
                                                   const std::vector<aspect> &deny_list = {}) {
  falx::detail::aspect_scorer scorer;
  for (const aspect required : aspect_list)
    scorer.required.insert(required);
  for (const aspect denied : deny_list)
    scorer.denied.insert(denied);
  return scorer;
}

template <class... More, std::enable_if_t<(std::is_same_v<More, aspect> && ...), int> = 0>
falx::detail::aspect_scorer aspect_selector(aspect first, More... more) {
  return {falx::abi::aspect_set(first, more...), {}};
}

template <aspect... Aspects> falx::detail::aspect_scorer aspect_selector() {
  return {falx::abi::aspect_set(Aspects...), {}};
}

} // namespace sycl
