// sycl_ext_oneapi_profiling_tag: a time stamp on a queue that does not pay for profiling every command.
#pragma once

#include <falx/api/commands/queue.hpp>

namespace sycl::ext::oneapi::experimental {

inline event submit_profiling_tag(const queue &target) {
  return queue(target).submit(
      [](handler &cgh) { falx::runtime::profiling_tag(falx::detail::group_of(cgh)); });
}

} // namespace sycl::ext::oneapi::experimental
