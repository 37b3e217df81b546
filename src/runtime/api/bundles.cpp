// Chooses the kernels of a bundle, and carries them from one state to the next.
#include <falx/abi/runtime/kernels.hpp>
#include <falx/api/bundle/functions.hpp>

#include <algorithm>
#include <unordered_set>

namespace falx::runtime {
namespace {

using detail::access;
using sycl::bundle_state;
using sycl::errc;
using device_list = std::vector<sycl::device>;
using id_list = std::vector<sycl::kernel_id>;

template <class T> bool contains(const std::vector<T> &all, const T &one) {
  return std::ranges::find(all, one) != all.end();
}

template <class T> std::vector<T> without_duplicates(std::vector<T> values) {
  std::unordered_set<T> seen;
  std::erase_if(values, [&](const T &value) { return !seen.insert(value).second; });
  return values;
}

template <class T> bool same_set(const std::vector<T> &a, const std::vector<T> &b) {
  return std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
}

bool runs_on(const sycl::kernel_id &kernel, const sycl::device &device) {
  return is_compatible(*access::state(device), *access::state(kernel));
}

bool runs_on_any(const sycl::kernel_id &kernel, const device_list &devices) {
  return std::ranges::any_of(devices, [&](const sycl::device &device) { return runs_on(kernel, device); });
}

id_list runnable(id_list kernels, const device_list &devices) {
  std::erase_if(kernels, [&](const sycl::kernel_id &kernel) { return !runs_on_any(kernel, devices); });
  return kernels;
}

void check_devices(const device_list &devices, const device_list &allowed, const char *owner) {
  if (devices.empty())
    fail(errc::invalid, "a kernel bundle needs at least one device");
  for (const sycl::device &device : devices)
    if (!contains(allowed, device))
      fail(errc::invalid, "the device %s does not belong to the %s",
           device.get_info<sycl::info::device::name>().c_str(), owner);
}

bool support_state(const device_list &devices, bundle_state state) {
  const sycl::aspect needed =
      state == bundle_state::input ? sycl::aspect::online_compiler : sycl::aspect::online_linker;
  return state == bundle_state::executable ||
         std::ranges::all_of(devices, [&](const sycl::device &device) { return device.has(needed); });
}

/// The kernels and the constants of all the bundles, with the devices of the first.
bundle_contents unite(const std::vector<const bundle_contents *> &bundles) {
  if (bundles.empty())
    fail(errc::invalid, "there is no kernel bundle to join or link");
  bundle_contents united{bundles[0]->context, bundles[0]->devices, {}};
  for (const bundle_contents *bundle : bundles) {
    if (bundle->context != united.context)
      fail(errc::invalid, "kernel bundles of different contexts cannot be joined or linked");
    united.kernels.insert(united.kernels.end(), bundle->kernels.begin(), bundle->kernels.end());
    for (const specialization_values::value &value : bundle->values.all())
      united.values.set(value.key, value.bytes.data(), value.bytes.size());
  }
  united.kernels = without_duplicates(std::move(united.kernels));
  return united;
}

template <bundle_state To, bundle_state From>
sycl::kernel_bundle<To> translate(const std::vector<sycl::kernel_bundle<From>> &bundles,
                                  const device_list &devices) {
  bundle_contents united = unite(detail::contents_of(bundles));
  for (const sycl::kernel_bundle<From> &bundle : bundles)
    check_devices(devices, bundle.get_devices(), "kernel bundle");
  united.devices = without_duplicates(devices);
  united.kernels = runnable(std::move(united.kernels), devices);
  return access::make<sycl::kernel_bundle<To>>(std::move(united));
}

} // namespace

bool bundle_contents::has_kernel(const void *name_key) const noexcept {
  return std::ranges::any_of(
      kernels, [&](const sycl::kernel_id &kernel) { return access::state(kernel)->name_key == name_key; });
}

bool bundle_contents::has_kernel(const void *name_key, const sycl::device &device) const noexcept {
  return has_kernel(name_key) && is_compatible(*access::state(device), *find_kernel(name_key));
}

bool bundle_contents::same_as(const bundle_contents &other) const noexcept {
  return context == other.context && same_set(devices, other.devices) && same_set(kernels, other.kernels);
}

bundle_contents select_kernels(bundle_state state, const sycl::context &context, const device_list &devices,
                               const id_list *ids) {
  check_devices(devices, context.get_devices(), "context");
  if (!support_state(devices, state))
    fail(errc::invalid, "a device lacks the online compiler or linker that a bundle in this state needs");
  if (!ids)
    return {context, without_duplicates(devices), runnable(sycl::get_kernel_ids(), devices)};
  for (const sycl::kernel_id &kernel : *ids)
    if (!runs_on_any(kernel, devices))
      fail(errc::invalid, "none of the bundle's devices can run the kernel %s", kernel.get_name());
  return {context, without_duplicates(devices), without_duplicates(*ids)};
}

bool can_select_kernels(bundle_state state, const sycl::context &context, const device_list &devices,
                        const id_list *ids) {
  check_devices(devices, context.get_devices(), "context");
  return support_state(devices, state) && (ids ? runnable(*ids, devices).size() == ids->size()
                                               : !runnable(sycl::get_kernel_ids(), devices).empty());
}

bundle_contents join_bundles(const std::vector<const bundle_contents *> &bundles) {
  bundle_contents united = unite(bundles);
  for (const bundle_contents *bundle : bundles)
    if (!same_set(bundle->devices, united.devices))
      fail(errc::invalid, "kernel bundles with different devices cannot be joined");
  return united;
}

} // namespace falx::runtime

namespace sycl {

using namespace falx::runtime;
using input_bundle = kernel_bundle<bundle_state::input>;
using object_bundle = kernel_bundle<bundle_state::object>;
using executable_bundle = kernel_bundle<bundle_state::executable>;

std::vector<kernel_id> get_kernel_ids() {
  std::vector<kernel_id> ids;
  for (falx::abi::kernel_descriptor *kernel : registered_kernels())
    ids.push_back(falx::detail::access::make<kernel_id>(kernel));
  return without_duplicates(std::move(ids));
}

bool is_compatible(const std::vector<kernel_id> &ids, const device &dev) {
  return std::ranges::all_of(ids, [&](const kernel_id &id) { return runs_on(id, dev); });
}

object_bundle compile(const input_bundle &bundle, const device_list &devs, const property_list & /*list*/) {
  return translate<bundle_state::object>(std::vector{bundle}, devs);
}

object_bundle compile(const input_bundle &bundle, const property_list &list) {
  return compile(bundle, bundle.get_devices(), list);
}

executable_bundle link(const std::vector<object_bundle> &bundles, const device_list &devs,
                       const property_list & /*list*/) {
  return translate<bundle_state::executable>(bundles, devs);
}

executable_bundle link(const std::vector<object_bundle> &bundles, const property_list &list) {
  device_list common = bundles.empty() ? device_list{} : bundles[0].get_devices();
  for (const object_bundle &bundle : bundles)
    std::erase_if(common, [&](const device &dev) { return !contains(bundle.get_devices(), dev); });
  return link(bundles, common, list);
}

executable_bundle link(const object_bundle &bundle, const device_list &devs, const property_list &list) {
  return link(std::vector{bundle}, devs, list);
}

executable_bundle link(const object_bundle &bundle, const property_list &list) {
  return link(bundle, bundle.get_devices(), list);
}

executable_bundle build(const input_bundle &bundle, const device_list &devs, const property_list & /*list*/) {
  return translate<bundle_state::executable>(std::vector{bundle}, devs);
}

executable_bundle build(const input_bundle &bundle, const property_list &list) {
  return build(bundle, bundle.get_devices(), list);
}

} // namespace sycl
