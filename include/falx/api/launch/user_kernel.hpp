// A user's function object as a closure holds it, with its specialization constants if it reads any.
#pragma once

#include <falx/abi/runtime/kernels.hpp>
#include <falx/api/bundle/specialization.hpp>
#include <falx/device/basics/device_copyable.hpp> // The plugin asks it about each capture.
#include <falx/device/basics/kernel_handler.hpp>
#include <falx/device/index/item.hpp>
#include <falx/primitives/call_kernel.hpp>

#include <utility>

namespace falx::detail {

template <class Void, class Kernel, class... Args> inline constexpr bool accepts = false;
template <class Kernel, class... Args>
inline constexpr bool
    accepts<decltype(void(std::declval<const Kernel &>()(std::declval<Args &>()...))), Kernel, Args...> =
        true;

/// Whether the kernel is a lambda marked `FALX_GPU`, of which the host knows only the captures.
#if defined(FALX_FLOW_NVCC) && defined(__CUDACC_EXTENDED_LAMBDA__) && defined(__NVCC__)
template <class Kernel> inline constexpr bool gpu_only = __nv_is_extended_device_lambda_closure_type(Kernel);
#else
template <class Kernel> inline constexpr bool gpu_only = false;
#endif

enum class signature { unfit, plain, with_handler, gpu_only };

template <class Kernel, class... Args> constexpr signature signature_of() {
  if constexpr (gpu_only<Kernel>)
    return signature::gpu_only;
  else if constexpr (accepts<void, Kernel, Args...>)
    return signature::plain;
  else
    return accepts<void, Kernel, Args..., sycl::kernel_handler> ? signature::with_handler : signature::unfit;
}

/// The item that a range kernel gets. One with an offset converts to all that a kernel may take but the other
/// item.
template <int D, class Kernel, class... Reducers>
using item_for = sycl::item<D, signature_of<Kernel, sycl::item<D, true>, Reducers...>() != signature::unfit>;

inline namespace FALX_FLOW {

/// The plugin checks the captures of each `Kernel` that this is instantiated for.
template <class Kernel, signature Signature> struct user_kernel {
  static_assert(
      Signature == signature::plain,
      "the kernel cannot be called as a const object with this launch's item (or nd_item, or group) and a "
      "reducer for each reduction; check its parameters and dimensions, and that it is not mutable");

  user_kernel(const Kernel &kernel, sycl::handler & /*cgh*/) : function(kernel) {}

  template <class... Args> FALX_HD void operator()(Args &...args) const {
    primitive::call_kernel(function, args...);
  }

  Kernel function;
};

template <class Kernel> struct user_kernel<Kernel, signature::with_handler> {
  user_kernel(const Kernel &kernel, sycl::handler &cgh)
      : function(kernel), constants(specializations_for(cgh)) {}

  template <class... Args> FALX_HD void operator()(Args &...args) const {
    auto handler = access::make<sycl::kernel_handler>(&constants);
    primitive::call_kernel(function, args..., handler);
  }

  Kernel function;
  runtime::specialization_table constants;
};

#ifdef FALX_FLOW_NVCC
template <class Kernel> struct user_kernel<Kernel, signature::gpu_only> {
  user_kernel(const Kernel &kernel, sycl::handler &cgh) : function(kernel) {
    if (runtime::shape_of(runtime::device_of(group_of(cgh))).is_cpu)
      runtime::fail(
          sycl::errc::kernel_not_supported,
          "a lambda marked FALX_GPU cannot run on the CPU; name its parameters' types and mark it FALX_HD");
  }

  template <class... Args> FALX_HD void operator()([[maybe_unused]] Args &...args) const {
    NV_IF_TARGET(NV_IS_DEVICE, (function(args...);))
  }

  Kernel function;
};
#endif

template <class Kernel, class... Args>
using user_kernel_for = user_kernel<Kernel, signature_of<Kernel, Args...>()>;

} // namespace FALX_FLOW
} // namespace falx::detail
