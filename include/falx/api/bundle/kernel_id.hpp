// Identifies a kernel of the program.
#pragma once

#include <falx/abi/runtime/kernels.hpp>
#include <falx/api/basics/identity.hpp>
#include <falx/primitives/descriptor.hpp>

#include <cstdint>
#include <functional>
#include <vector>

namespace sycl {

/// One name can stand for several descriptors, as when a kernel is launched both with and without an offset.
class kernel_id {
public:
  kernel_id() = delete;

  const char *get_name() const noexcept { return falx::runtime::name_of_kernel(*state_); }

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
  return falx::detail::refer_to<kernel_id>(falx::runtime::find_kernel(
      &falx::primitive::name_key<KernelName>, falx::primitive::spelling<KernelName>()));
}

/// A template only so that a program which does not call it does not compile it.
template <class Id = kernel_id> FALX_PER_LIBRARY std::vector<Id> get_kernel_ids() {
  return falx::detail::refer_to_all<Id>(falx::runtime::named_kernels());
}

} // namespace sycl

template <> struct std::hash<sycl::kernel_id> {
  std::size_t operator()(const sycl::kernel_id &id) const noexcept {
    return reinterpret_cast<std::uintptr_t>(falx::detail::access::state(id)->name_key);
  }
};
