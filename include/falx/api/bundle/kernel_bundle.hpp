// Kernel bundles and their device images.
//
// Every kernel is compiled ahead of time, as an image of its own. So a bundle is a list of kernels and the
// values of specialization constants, and its state only decides what may be done with it.
#pragma once

#include <falx/api/bundle/kernel_id.hpp>
#include <falx/api/bundle/specialization.hpp>
#include <falx/api/context.hpp>
#include <falx/api/device.hpp>

#include <memory>
#include <vector>

namespace falx::runtime {

struct FALX_EXPORT bundle_contents {
  bool has_kernel(const void *name_key) const noexcept;
  bool has_kernel(const void *name_key, const sycl::device &device) const noexcept;
  /// Compares contexts, and devices and kernels as sets.
  bool same_as(const bundle_contents &other) const noexcept;

  sycl::context context;
  std::vector<sycl::device> devices;
  std::vector<sycl::kernel_id> kernels;
  specialization_values values{};
};

} // namespace falx::runtime

namespace sycl {

FALX_EXPORT bool is_compatible(const std::vector<kernel_id> &ids, const device &dev);

template <class KernelName> bool is_compatible(const device &dev) {
  return is_compatible({get_kernel_id<KernelName>()}, dev);
}

template <bundle_state State> class device_image {
public:
  device_image() = delete;

  bool has_kernel(const kernel_id &id) const noexcept { return id == state_; }
  bool has_kernel(const kernel_id &id, const device &dev) const noexcept {
    return has_kernel(id) && is_compatible({id}, dev);
  }

  friend bool operator==(const device_image &a, const device_image &b) { return a.state_ == b.state_; }
  friend bool operator!=(const device_image &a, const device_image &b) { return !(a == b); }

private:
  friend struct falx::detail::access;
  explicit device_image(const kernel_id &id) noexcept : state_(id) {}

  kernel_id state_;
};

template <bundle_state State> class kernel_bundle {
public:
  using device_image_iterator = const device_image<State> *;

  kernel_bundle() = delete;

  bool empty() const noexcept { return state_->kernels.empty(); }
  backend get_backend() const noexcept { return state_->context.get_backend(); }
  context get_context() const noexcept { return state_->context; }
  std::vector<device> get_devices() const noexcept { return state_->devices; }
  std::vector<kernel_id> get_kernel_ids() const { return state_->kernels; }

  bool has_kernel(const kernel_id &id) const noexcept {
    return state_->has_kernel(falx::detail::access::state(id)->name_key);
  }
  bool has_kernel(const kernel_id &id, const device &dev) const noexcept {
    return state_->has_kernel(falx::detail::access::state(id)->name_key, dev);
  }
  template <class KernelName> bool has_kernel() const noexcept {
    return state_->has_kernel(&falx::primitive::name_key<KernelName>);
  }
  template <class KernelName> bool has_kernel(const device &dev) const noexcept {
    return state_->has_kernel(&falx::primitive::name_key<KernelName>, dev);
  }

  template <bundle_state S = State>
  std::enable_if_t<S == bundle_state::executable, kernel> get_kernel(const kernel_id &id) const {
    if (!has_kernel(id))
      falx::runtime::fail(errc::invalid, "the bundle does not contain the kernel %s", id.get_name());
    return falx::detail::access::make<std::enable_if_t<S == State, kernel>>(*this, id);
  }
  template <class KernelName, bundle_state S = State>
  std::enable_if_t<S == bundle_state::executable, kernel> get_kernel() const {
    return get_kernel(get_kernel_id<KernelName>());
  }

  // A kernel can take any constant, so a bundle counts as using all that the program's kernels read.
  bool contains_specialization_constants() const noexcept {
    return !empty() && falx::runtime::specialization_is_read(0);
  }
  template <auto &SpecName> bool has_specialization_constant() const noexcept {
    return !empty() && falx::runtime::specialization_is_read(falx::primitive::symbol_key<SpecName>());
  }
  bool native_specialization_constant() const noexcept { return false; }

  template <auto &SpecName, bundle_state S = State>
  std::enable_if_t<S == bundle_state::input>
  set_specialization_constant(falx::detail::specialization_t<SpecName> value) {
    falx::detail::set_value<SpecName>(state_->values, value);
  }
  template <auto &SpecName> falx::detail::specialization_t<SpecName> get_specialization_constant() const {
    return falx::detail::get_value<SpecName>(state_->values);
  }

  device_image_iterator begin() const { return state_->images.data(); }
  device_image_iterator end() const { return begin() + state_->images.size(); }

  friend bool operator==(const kernel_bundle &a, const kernel_bundle &b) {
    return a.state_->same_as(*b.state_);
  }
  friend bool operator!=(const kernel_bundle &a, const kernel_bundle &b) { return !(a == b); }

private:
  friend struct falx::detail::access;

  struct contents : falx::runtime::bundle_contents {
    std::vector<device_image<State>> images{};
  };

  explicit kernel_bundle(falx::runtime::bundle_contents chosen)
      : state_(std::make_shared<contents>(contents{std::move(chosen)})) {
    for (const kernel_id &id : state_->kernels)
      state_->images.push_back(falx::detail::access::make<device_image<State>>(id));
  }

  std::shared_ptr<contents> state_;
};

} // namespace sycl

template <sycl::bundle_state State> struct std::hash<sycl::device_image<State>> {
  std::size_t operator()(const sycl::device_image<State> &image) const noexcept {
    return hash<sycl::kernel_id>()(falx::detail::access::state(image));
  }
};

template <sycl::bundle_state State> struct std::hash<sycl::kernel_bundle<State>> {
  std::size_t operator()(const sycl::kernel_bundle<State> &bundle) const noexcept {
    std::size_t sum = hash<sycl::context>()(bundle.get_context());
    for (const sycl::device_image<State> &image : bundle)
      sum += hash<sycl::device_image<State>>()(image);
    return sum;
  }
};
