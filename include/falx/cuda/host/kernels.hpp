// Kernels as values. Where migrated code took a kernel's address, it gets that of a function which launches
// it.
#pragma once

#include "launch.hpp"

#include <falx/cuda/names/library.hpp>

namespace falx::cu {

/// Falx knows a kernel of this name for one of CUDA's, which may always have a barrier across its grid.
template <auto Kernel, std::size_t SharedBytes, class = decltype(Kernel)> struct kernel;

template <auto Kernel, std::size_t SharedBytes, class... Parameters>
struct kernel<Kernel, SharedBytes, void (*)(Parameters...)> {
  static void launch(Parameters... arguments) {
    static_cast<void>(is_added);
    const auto [grid, block, shared_bytes, target] = *current_launch;
    cu::launch<kernel>(grid, block, shared_bytes, target,
                       [=](sycl::nd_item<3>) [[sycl::reqd_sub_group_size(32)]] { Kernel(arguments...); });
  }

  static void call(const void * /*address*/, [[maybe_unused]] void **arguments) {
    std::apply(launch, std::tuple<Parameters &...>{*static_cast<Parameters *>(*arguments++)...});
  }

  static constexpr std::size_t argument_bytes[] = {sizeof(Parameters)..., 0};
  static inline const kernel_record record = {reinterpret_cast<const void *>(launch),
                                              call,
                                              sycl::get_kernel_id<kernel>,
                                              [] { return SharedBytes; },
                                              argument_bytes,
                                              CU_ARCH};
  static inline const bool is_added = add_kernel(record);
};

/// `SharedBytes` is the size of the kernel's own shared variables, which SYCL does not tell.
template <auto Kernel, std::size_t SharedBytes = 0>
inline constexpr auto launcher_of = &kernel<Kernel, SharedBytes>::launch;

} // namespace falx::cu
