// Obtaining, joining, compiling and linking kernel bundles.
#pragma once

#include <falx/api/bundle/kernel.hpp>
#include <falx/api/property_list.hpp>

#include <algorithm>

namespace falx::runtime {

// In both, null `ids` stand for all kernels that one of the devices can run.
FALX_EXPORT bundle_contents select_kernels(sycl::bundle_state state, const sycl::context &context,
                                           const std::vector<sycl::device> &devices,
                                           const std::vector<sycl::kernel_id> *ids);
FALX_EXPORT bool can_select_kernels(sycl::bundle_state state, const sycl::context &context,
                                    const std::vector<sycl::device> &devices,
                                    const std::vector<sycl::kernel_id> *ids);

FALX_EXPORT bundle_contents join_bundles(const std::vector<const bundle_contents *> &bundles);

} // namespace falx::runtime

namespace falx::detail {

template <class Selector, sycl::bundle_state State>
using if_image_selector =
    std::enable_if_t<std::is_invocable_v<Selector &, const sycl::device_image<State> &>, int>;

template <sycl::bundle_state State>
std::vector<const runtime::bundle_contents *>
contents_of(const std::vector<sycl::kernel_bundle<State>> &bundles) {
  std::vector<const runtime::bundle_contents *> contents;
  contents.reserve(bundles.size());
  for (const sycl::kernel_bundle<State> &bundle : bundles)
    contents.push_back(access::state(bundle).get());
  return contents;
}

} // namespace falx::detail

namespace sycl {

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctx, const std::vector<device> &devs) {
  return falx::detail::access::make<kernel_bundle<State>>(
      falx::runtime::select_kernels(State, ctx, devs, nullptr));
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &ctx, const std::vector<device> &devs,
                                       const std::vector<kernel_id> &ids) {
  return falx::detail::access::make<kernel_bundle<State>>(
      falx::runtime::select_kernels(State, ctx, devs, &ids));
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
  return falx::runtime::can_select_kernels(State, ctx, devs, nullptr);
}
template <bundle_state State>
bool has_kernel_bundle(const context &ctx, const std::vector<device> &devs,
                       const std::vector<kernel_id> &ids) {
  return falx::runtime::can_select_kernels(State, ctx, devs, &ids);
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
      falx::runtime::join_bundles(falx::detail::contents_of(bundles)));
}

FALX_EXPORT kernel_bundle<bundle_state::object> compile(const kernel_bundle<bundle_state::input> &bundle,
                                                        const std::vector<device> &devs,
                                                        const property_list &list = {});
FALX_EXPORT kernel_bundle<bundle_state::object> compile(const kernel_bundle<bundle_state::input> &bundle,
                                                        const property_list &list = {});

FALX_EXPORT kernel_bundle<bundle_state::executable>
link(const std::vector<kernel_bundle<bundle_state::object>> &bundles, const std::vector<device> &devs,
     const property_list &list = {});
FALX_EXPORT kernel_bundle<bundle_state::executable>
link(const std::vector<kernel_bundle<bundle_state::object>> &bundles, const property_list &list = {});
FALX_EXPORT kernel_bundle<bundle_state::executable> link(const kernel_bundle<bundle_state::object> &bundle,
                                                         const std::vector<device> &devs,
                                                         const property_list &list = {});
FALX_EXPORT kernel_bundle<bundle_state::executable> link(const kernel_bundle<bundle_state::object> &bundle,
                                                         const property_list &list = {});

FALX_EXPORT kernel_bundle<bundle_state::executable> build(const kernel_bundle<bundle_state::input> &bundle,
                                                          const std::vector<device> &devs,
                                                          const property_list &list = {});
FALX_EXPORT kernel_bundle<bundle_state::executable> build(const kernel_bundle<bundle_state::input> &bundle,
                                                          const property_list &list = {});

} // namespace sycl
