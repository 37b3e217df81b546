// Kernel bundles and their device images.
#pragma once

#include <falx/api/bundle/kernel_id.hpp>
#include <falx/api/bundle/specialization.hpp>
#include <falx/api/devices/context.hpp>
#include <falx/api/devices/device.hpp>

#include <vector>

namespace sycl {

inline bool is_compatible(const std::vector<kernel_id> &ids, const device &dev) {
  for (falx::abi::kernel_descriptor *kernel : falx::detail::states_of(ids))
    if (!falx::runtime::is_compatible(falx::detail::state_of(dev), *kernel))
      return false;
  return true;
}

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

  kernel_id state_;
};

template <bundle_state State> class kernel_bundle {
public:
  using device_image_iterator = const device_image<State> *;

  kernel_bundle() = delete;

  bool empty() const noexcept { return state_->kernels.count == 0; }
  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const noexcept { return falx::detail::refer_to<context>(*state_->context); }
  FALX_PER_LIBRARY std::vector<device> get_devices() const noexcept {
    return falx::detail::refer_to_all<device>(state_->devices);
  }
  FALX_PER_LIBRARY std::vector<kernel_id> get_kernel_ids() const {
    return falx::detail::refer_to_all<kernel_id>(state_->kernels);
  }

  bool has_kernel(const kernel_id &id) const noexcept {
    return falx::runtime::has_kernel(*state_, falx::detail::access::state(id)->name_key);
  }
  bool has_kernel(const kernel_id &id, const device &dev) const noexcept {
    return falx::runtime::has_kernel(*state_, falx::detail::access::state(id)->name_key,
                                     &falx::detail::state_of(dev));
  }
  template <class KernelName> bool has_kernel() const noexcept {
    return falx::runtime::has_kernel(*state_, &falx::primitive::name_key<KernelName>);
  }
  template <class KernelName> bool has_kernel(const device &dev) const noexcept {
    return falx::runtime::has_kernel(*state_, &falx::primitive::name_key<KernelName>,
                                     &falx::detail::state_of(dev));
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
    falx::detail::set_value<SpecName>(*state_->values, value);
  }
  template <auto &SpecName> falx::detail::specialization_t<SpecName> get_specialization_constant() const {
    return falx::detail::get_value<SpecName>(*state_->values);
  }

  /// An image is one kernel, and holds only its descriptor.
  device_image_iterator begin() const {
    return reinterpret_cast<device_image_iterator>(state_->kernels.first);
  }
  device_image_iterator end() const { return begin() + state_->kernels.count; }

  friend bool operator==(const kernel_bundle &a, const kernel_bundle &b) {
    return falx::runtime::same_bundle(*a.state_, *b.state_);
  }
  friend bool operator!=(const kernel_bundle &a, const kernel_bundle &b) { return !(a == b); }

private:
  friend struct falx::detail::access;

  explicit kernel_bundle(falx::runtime::handle<falx::runtime::bundle> state) noexcept
      : state_(std::move(state)) {}

  falx::runtime::handle<falx::runtime::bundle> state_;
};

inline void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable> &exec_bundle) {
  falx::runtime::use_bundle(*state_.group, falx::detail::state_of(exec_bundle));
}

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
