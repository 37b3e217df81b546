// The last step of every launch: from a typed closure to the runtime.
#pragma once

#include <falx/abi/runtime/kernels.hpp>
#include <falx/api/basics/exception.hpp>
#include <falx/api/commands/handler.hpp>
#include <falx/primitives/descriptor.hpp>

namespace falx::detail {
inline namespace FALX_FLOW {

template <class Name, class Closure>
inline runtime::kernel_registration registration{primitive::descriptor<Name, Closure>};

/// `shape.local_bytes` is taken from the handler. Always inlined, so that the plugin sees the caller's
/// constants at the launch site.
template <class Name, class Closure>
__attribute__((always_inline)) inline void submit_kernel(sycl::handler &cgh, const Closure &closure,
                                                         abi::geometry shape) {
  static_cast<void>(&registration<Name, Closure>);
  abi::kernel_descriptor &kernel = primitive::descriptor<Name, Closure>;
  runtime::command_group &group = group_of(cgh);
  shape.local_bytes = access::state(cgh).local_bytes;
  if constexpr (std::is_trivially_copyable_v<Closure>) {
    primitive::launch_site(&kernel, &closure, &shape);
    runtime::launch(group, kernel, &closure, shape);
  } else {
    const Closure bound = (runtime::binding_scope(group, runtime::binding::kernel), Closure(closure));
    primitive::launch_site(&kernel, &bound, &shape);
#ifndef FALX_FLOW_COMPILER
    // Only the plugin can see, and refuse, a capture that owns memory, so here the closure lives until the
    // kernel is done. nvcc's stand-in for a lambda is such a capture: on the host it calls a copy on the
    // heap.
    if (!std::is_trivially_destructible_v<Closure> && runtime::shape_of(runtime::device_of(group)).is_cpu) {
      const auto kept = std::make_shared<const Closure>(bound);
      runtime::on_completion(group, [kept] {});
      return runtime::launch(group, kernel, kept.get(), shape);
    }
#endif
    runtime::launch(group, kernel, &bound, shape);
  }
}

} // namespace FALX_FLOW
} // namespace falx::detail
