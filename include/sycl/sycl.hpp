// All of SYCL 2020, and the extensions that Falx has.
#pragma once

#include <sycl/khr/split_headers/version.hpp>

// What kernels use.
#include <falx/device/atomic.hpp>
#include <falx/device/bit_cast.hpp>
#include <falx/device/builtins.hpp>
#include <falx/device/device_copyable.hpp>
#include <falx/device/functional.hpp>
#include <falx/device/group_algorithms.hpp>
#include <falx/device/half.hpp>
#include <falx/device/marray.hpp>
#include <falx/device/multi_ptr.hpp>
#include <falx/device/nd_item.hpp>
#include <falx/device/private_memory.hpp>
#include <falx/device/scalars.hpp>
#include <falx/device/span.hpp>
#include <falx/device/vec.hpp>

// What the host uses.
#include <falx/api/bundle/functions.hpp>
#include <falx/api/image/image.hpp>
#include <falx/api/interop.hpp>
#include <falx/api/launch/launch.hpp>
#include <falx/api/memory/buffer.hpp>
#include <falx/api/queue.hpp>
#include <falx/api/reduction.hpp>
#include <falx/api/selectors.hpp>
#include <falx/api/stream.hpp>
#include <falx/api/usm.hpp>
#include <falx/api/usm_allocator.hpp>

// Extensions.
#include <falx/ext/cuda.hpp>
#include <falx/ext/intel/usm_pointers.hpp>
#include <falx/ext/khr/addrspace_cast.hpp>
#include <falx/ext/khr/group_interface.hpp>
#include <falx/ext/khr/max_work_group_queries.hpp>
#include <falx/ext/oneapi/bfloat16.hpp>
#include <falx/ext/oneapi/bfloat16_math.hpp>
#include <falx/ext/oneapi/device_architecture.hpp>
#include <falx/ext/oneapi/device_global.hpp>
#include <falx/ext/oneapi/discard_events.hpp>
#include <falx/ext/oneapi/enqueue_functions.hpp>
#include <falx/ext/oneapi/functional.hpp>
#include <falx/ext/oneapi/group_local_memory.hpp>
#include <falx/ext/oneapi/ldg.hpp>
#include <falx/ext/oneapi/printf.hpp>
#include <falx/ext/oneapi/profiling_tag.hpp>
#include <falx/ext/oneapi/sub_group_mask.hpp>
#include <falx/ext/oneapi/this_work_item.hpp>
#include <falx/ext/scoped/parallel.hpp>
#include <falx/ext/target.hpp>

// Existing programs use these without including them, because other implementations do.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
