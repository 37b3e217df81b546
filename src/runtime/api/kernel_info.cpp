// Finds kernels by name, and answers the queries of `sycl::kernel`.
#include "core/support/immortal.hpp"

#include <falx/abi/runtime/kernels.hpp>
#include <falx/api/bundle/kernel.hpp>

#include <algorithm>
#include <mutex>
#include <set>

namespace falx::runtime {

abi::kernel_descriptor *find_kernel(const void *name_key) noexcept {
  const std::vector<abi::kernel_descriptor *> kernels = registered_kernels();
  const auto found = std::ranges::find(kernels, name_key, &abi::kernel_descriptor::name_key);
  return found == kernels.end() ? nullptr : *found;
}

void throw_unknown_kernel(const char *spelling) {
  abi::kernel_descriptor named{};
  named.spelling = spelling;
  fail(sycl::errc::invalid, "the program launches no kernel named %s", display_name(named).c_str());
}

} // namespace falx::runtime

namespace sycl {
namespace {

using falx::runtime::fail;

falx::abi::attributes asks_of(const kernel_id &id) {
  const falx::abi::compiled_kernel *compiled = falx::detail::access::state(id)->compiled;
  return compiled ? compiled->asks : falx::abi::attributes{};
}

const falx::runtime::kernel_limits &limits_of(const kernel_id &id, const device &dev) {
  if (!is_compatible({id}, dev))
    fail(errc::invalid, "the device %s cannot run the kernel %s", dev.get_info<info::device::name>().c_str(),
         id.get_name());
  return falx::runtime::limits_of(*falx::detail::access::state(dev), *falx::detail::access::state(id));
}

/// Sizes along axes, as the arguments of an attribute; nothing if the kernel lacks it.
std::string spell(const char *attribute, const std::uint32_t *sizes, int count) {
  std::string text;
  for (int axis = count - 1; axis >= 0 && sizes[0] != 0; --axis)
    text += (text.empty() ? std::string(attribute) + "(" : ",") + std::to_string(sizes[axis]);
  return text.empty() ? text : text + ") ";
}

} // namespace

const char *kernel_id::get_name() const noexcept {
  static std::mutex mutex;
  auto &names = falx::runtime::immortal<std::set<std::string>>(); // Users keep the pointers.
  std::string name = falx::runtime::display_name(*state_);
  const std::lock_guard lock(mutex);
  return names.insert(std::move(name)).first->c_str();
}

namespace info::kernel {

std::uint32_t num_args::query(const kernel_id &id) {
  fail(errc::invalid, "only built-in and imported kernels have num_args, and %s is neither", id.get_name());
}

std::string attributes::query(const kernel_id &id) {
  const falx::abi::attributes asks = asks_of(id);
  const int dimensions = std::max<int>(1, falx::detail::access::state(id)->dimensions);
  std::string text = spell("reqd_work_group_size", asks.required_local, dimensions) +
                     spell("work_group_size_hint", asks.hinted_local, dimensions) +
                     spell("reqd_sub_group_size", &asks.required_sub_group_size, 1);
  if (!text.empty())
    text.pop_back();
  return text;
}

} // namespace info::kernel

namespace info::kernel_device_specific {

range<3> global_work_size::query(const kernel_id &id, const sycl::device & /*dev*/) {
  fail(errc::invalid, "only built-in kernels have a global_work_size, and %s is none", id.get_name());
}

std::size_t work_group_size::query(const kernel_id &id, const sycl::device &dev) {
  return limits_of(id, dev).max_group_size;
}

range<3> compile_work_group_size::query(const kernel_id &id, const sycl::device &dev) {
  limits_of(id, dev);
  const falx::abi::attributes asks = asks_of(id);
  return {asks.required_local[2], asks.required_local[1], asks.required_local[0]};
}

std::size_t preferred_work_group_size_multiple::query(const kernel_id &id, const sycl::device &dev) {
  const falx::runtime::kernel_limits &limits = limits_of(id, dev);
  return std::min(limits.preferred_group_multiple, limits.max_group_size);
}

std::size_t private_mem_size::query(const kernel_id &id, const sycl::device &dev) {
  return limits_of(id, dev).private_bytes;
}

std::uint32_t max_num_sub_groups::query(const kernel_id &id, const sycl::device &dev) {
  const falx::runtime::kernel_limits &limits = limits_of(id, dev);
  return (limits.max_group_size + limits.sub_group_size - 1) / limits.sub_group_size;
}

/// No attribute asks for a number of sub-groups.
std::uint32_t compile_num_sub_groups::query(const kernel_id &id, const sycl::device &dev) {
  limits_of(id, dev);
  return 0;
}

std::uint32_t max_sub_group_size::query(const kernel_id &id, const sycl::device &dev) {
  return limits_of(id, dev).sub_group_size;
}

std::uint32_t compile_sub_group_size::query(const kernel_id &id, const sycl::device &dev) {
  limits_of(id, dev);
  return asks_of(id).required_sub_group_size;
}

} // namespace info::kernel_device_specific
} // namespace sycl
