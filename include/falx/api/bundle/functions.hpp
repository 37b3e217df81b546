// Obtaining, joining, compiling and linking kernel bundles.
#pragma once

#include <falx/api/basics/property_list.hpp>
#include <falx/api/bundle/kernel.hpp>

#include <algorithm>

namespace falx::detail {

template <class Selector, sycl::bundle_state State>
using if_image_selector =
    std::enable_if_t<std::is_invocable_v<Selector &, const sycl::device_image<State> &>, int>;

/// `from` is a bundle or a vector of them. Null `devices` stand for those that all the bundles have.
template <sycl::bundle_state To, class From>
sycl::kernel_bundle<To> translate(const From &from, const std::vector<sycl::device> *devices) {
  runtime::view<runtime::handle<runtime::bundle>> bundles;
  if constexpr (std::is_same_v<From, std::vector<sycl::kernel_bundle<sycl::bundle_state::object>>>)
    bundles = states_of(from);
  else
    bundles = states_of(&from, 1);
  const auto chosen = devices ? states_of(*devices) : runtime::view<runtime::device_state *>();
  return access::make<sycl::kernel_bundle<To>>(
      runtime::translate_bundles(bundles, devices ? &chosen : nullptr));
}

} // namespace falx::detail

namespace sycl {

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctx, const std::vector<device> &devs) {
  return falx::detail::access::make<kernel_bundle<State>>(falx::runtime::select_kernels(
      State, falx::detail::state_of(ctx), falx::detail::states_of(devs), nullptr));
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctx, const std::vector<device> &devs,
                                       const std::vector<kernel_id> &ids) {
  const falx::runtime::kernel_view kernels = falx::detail::states_of(ids);
  return falx::detail::access::make<kernel_bundle<State>>(falx::runtime::select_kernels(
      State, falx::detail::state_of(ctx), falx::detail::states_of(devs), &kernels));
}
template <bundle_state State, class Selector, falx::detail::if_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &ctx, const std::vector<device> &devs,
                                       Selector selector) {
  std::vector<kernel_id> ids;
  for (const device_image<State> &image : get_kernel_bundle<State>(ctx, devs))
    if (selector(image))
      ids.push_back(falx::detail::access::state(image));
  return get_kernel_bundle<State>(ctx, devs, ids);
}
template <class KernelName, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctx, const std::vector<device> &devs) {
  return get_kernel_bundle<State>(ctx, devs, {get_kernel_id<KernelName>()});
}

template <bundle_state State> kernel_bundle<State> get_kernel_bundle(const context &ctx) {
  return get_kernel_bundle<State>(ctx, ctx.get_devices());
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctx, const std::vector<kernel_id> &ids) {
  return get_kernel_bundle<State>(ctx, ctx.get_devices(), ids);
}
template <bundle_state State, class Selector, falx::detail::if_image_selector<Selector, State> = 0>
kernel_bundle<State> get_kernel_bundle(const context &ctx, Selector selector) {
  return get_kernel_bundle<State>(ctx, ctx.get_devices(), selector);
}
template <class KernelName, bundle_state State> kernel_bundle<State> get_kernel_bundle(const context &ctx) {
  return get_kernel_bundle<KernelName, State>(ctx, ctx.get_devices());
}

template <bundle_state State> bool has_kernel_bundle(const context &ctx, const std::vector<device> &devs) {
  return falx::runtime::can_select_kernels(State, falx::detail::state_of(ctx), falx::detail::states_of(devs),
                                           nullptr);
}
template <bundle_state State>
bool has_kernel_bundle(const context &ctx, const std::vector<device> &devs,
                       const std::vector<kernel_id> &ids) {
  const falx::runtime::kernel_view kernels = falx::detail::states_of(ids);
  return falx::runtime::can_select_kernels(State, falx::detail::state_of(ctx), falx::detail::states_of(devs),
                                           &kernels);
}
template <class KernelName, bundle_state State>
bool has_kernel_bundle(const context &ctx, const std::vector<device> &devs) {
  return has_kernel_bundle<State>(ctx, devs, {get_kernel_id<KernelName>()});
}

template <bundle_state State> bool has_kernel_bundle(const context &ctx) {
  return has_kernel_bundle<State>(ctx, ctx.get_devices());
}
template <bundle_state State> bool has_kernel_bundle(const context &ctx, const std::vector<kernel_id> &ids) {
  return has_kernel_bundle<State>(ctx, ctx.get_devices(), ids);
}
template <class KernelName, bundle_state State> bool has_kernel_bundle(const context &ctx) {
  return has_kernel_bundle<KernelName, State>(ctx, ctx.get_devices());
}

template <bundle_state State> kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &bundles) {
  return falx::detail::access::make<kernel_bundle<State>>(
      falx::runtime::join_bundles(falx::detail::states_of(bundles)));
}

// These are templates only so that a program which does not call them does not compile them.

template <bundle_state To = bundle_state::object>
kernel_bundle<To> compile(const kernel_bundle<bundle_state::input> &bundle, const std::vector<device> &devs,
                          const property_list & /*list*/ = {}) {
  return falx::detail::translate<To>(bundle, &devs);
}
template <bundle_state To = bundle_state::object>
kernel_bundle<To> compile(const kernel_bundle<bundle_state::input> &bundle,
                          const property_list & /*list*/ = {}) {
  return falx::detail::translate<To>(bundle, nullptr);
}

template <bundle_state To = bundle_state::executable>
kernel_bundle<To> link(const std::vector<kernel_bundle<bundle_state::object>> &bundles,
                       const std::vector<device> &devs, const property_list & /*list*/ = {}) {
  return falx::detail::translate<To>(bundles, &devs);
}
template <bundle_state To = bundle_state::executable>
kernel_bundle<To> link(const std::vector<kernel_bundle<bundle_state::object>> &bundles,
                       const property_list & /*list*/ = {}) {
  return falx::detail::translate<To>(bundles, nullptr);
}
template <bundle_state To = bundle_state::executable>
kernel_bundle<To> link(const kernel_bundle<bundle_state::object> &bundle, const std::vector<device> &devs,
                       const property_list & /*list*/ = {}) {
  return falx::detail::translate<To>(bundle, &devs);
}
template <bundle_state To = bundle_state::executable>
kernel_bundle<To> link(const kernel_bundle<bundle_state::object> &bundle,
                       const property_list & /*list*/ = {}) {
  return falx::detail::translate<To>(bundle, nullptr);
}

template <bundle_state To = bundle_state::executable>
kernel_bundle<To> build(const kernel_bundle<bundle_state::input> &bundle, const std::vector<device> &devs,
                        const property_list & /*list*/ = {}) {
  return falx::detail::translate<To>(bundle, &devs);
}
template <bundle_state To = bundle_state::executable>
kernel_bundle<To> build(const kernel_bundle<bundle_state::input> &bundle,
                        const property_list & /*list*/ = {}) {
  return falx::detail::translate<To>(bundle, nullptr);
}

} // namespace sycl
