// Identifies a kernel of the program.
#pragma once

#include <falx/abi/kernel.hpp>
#include <falx/device/access.hpp>
#include <falx/primitives/descriptor.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace falx::runtime {

/// The first kernel with this `name_key`, or null.
FALX_EXPORT abi::kernel_descriptor *find_kernel(const void *name_key) noexcept;
[[noreturn]] FALX_EXPORT void throw_unknown_kernel(const char *spelling);

} // namespace falx::runtime

namespace sycl {

/// One name can stand for several descriptors, as when a kernel is launched both with and without an offset.
class FALX_EXPORT kernel_id {
public:
  kernel_id() = delete;

  const char *get_name() const noexcept;

  friend bool operator==(const kernel_id &a, const kernel_id &b) noexcept {
    return a.state_->name_key == b.state_->name_key;
  }
  friend bool operator!=(const kernel_id &a, const kernel_id &b) noexcept { return !(a == b); }

private:
  friend struct falx::detail::access;
  explicit kernel_id(falx::abi::kernel_descriptor *kernel) noexcept : state_(kernel) {}

  falx::abi::kernel_descriptor *state_;
};

template <class KernelName> kernel_id get_kernel_id() {
  falx::abi::kernel_descriptor *found = falx::runtime::find_kernel(&falx::primitive::name_key<KernelName>);
  if (!found)
    falx::runtime::throw_unknown_kernel(falx::primitive::spelling<KernelName>());
  return falx::detail::access::make<kernel_id>(found);
}

FALX_EXPORT std::vector<kernel_id> get_kernel_ids();

} // namespace sycl

template <> struct std::hash<sycl::kernel_id> {
  std::size_t operator()(const sycl::kernel_id &id) const noexcept {
    return reinterpret_cast<std::uintptr_t>(falx::detail::access::state(id)->name_key);
  }
};
