// sycl_ext_oneapi_work_group_scratch_memory: local memory whose size the launch gives, and which any function
// of the kernel can ask for, as with `extern __shared__` in CUDA.
#pragma once

#include <falx/api/commands/handler.hpp>
#include <falx/ext/oneapi/properties.hpp>
#include <falx/primitives/primitives.hpp>

namespace sycl::ext::oneapi::experimental {

struct work_group_scratch_size : falx::detail::property_key<4> {
  using key_t = work_group_scratch_size;
  constexpr work_group_scratch_size(std::size_t bytes = 0) : size(bytes) {}

  std::size_t size;
};
using work_group_scratch_size_key = work_group_scratch_size;

template <> struct is_property_value<work_group_scratch_size> : std::true_type {};

FALX_HD inline void *get_work_group_scratch_memory() { return falx::primitive::local_base(); }

} // namespace sycl::ext::oneapi::experimental

namespace falx::detail {

/// The kernel is not told an offset, so the scratch memory must come first.
inline void reserve_scratch(sycl::handler &cgh, std::size_t bytes) {
  if (reserve_local(cgh, bytes, 1) != 0)
    runtime::fail(
        sycl::errc::feature_not_supported,
        "a kernel with %zu bytes of work-group scratch memory cannot also have local accessors; use "
        "group_local_memory for those",
        bytes);
}

} // namespace falx::detail
