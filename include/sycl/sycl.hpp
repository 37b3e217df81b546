// All of SYCL 2020, and the extensions that Falx has.
#pragma once

#include <sycl/khr/split_headers/version.hpp>

// What kernels use.
#include <falx/device/basics/bit_cast.hpp>
#include <falx/device/basics/device_copyable.hpp>
#include <falx/device/basics/span.hpp>
#include <falx/device/builtins/all.hpp>
#include <falx/device/collective/functional.hpp>
#include <falx/device/groups/group_algorithms.hpp>
#include <falx/device/groups/nd_item.hpp>
#include <falx/device/groups/private_memory.hpp>
#include <falx/device/memory/atomic.hpp>
#include <falx/device/memory/multi_ptr.hpp>
#include <falx/device/numbers/half.hpp>
#include <falx/device/numbers/scalars.hpp>
#include <falx/device/vector/marray.hpp>
#include <falx/device/vector/vec.hpp>

// What the host uses.
#include <falx/api/bundle/functions.hpp>
#include <falx/api/commands/queue.hpp>
#include <falx/api/devices/selectors.hpp>
#include <falx/api/image/image.hpp>
#include <falx/api/interop.hpp>
#include <falx/api/launch/launch.hpp>
#include <falx/api/launch/reduction.hpp>
#include <falx/api/launch/stream.hpp>
#include <falx/api/memory/buffer.hpp>
#include <falx/api/memory/usm.hpp>
#include <falx/api/memory/usm_allocator.hpp>

// Extensions.
#include <falx/ext/bindless/access.hpp>
#include <falx/ext/bindless/memory.hpp>
#include <falx/ext/cuda.hpp>
#include <falx/ext/hip.hpp>
#include <falx/ext/intel/device_info.hpp>
#include <falx/ext/intel/usm_pointers.hpp>
#include <falx/ext/khr/addrspace_cast.hpp>
#include <falx/ext/khr/group_interface.hpp>
#include <falx/ext/khr/max_work_group_queries.hpp>
#include <falx/ext/matrix/queries.hpp>
#include <falx/ext/oneapi/async_alloc.hpp>
#include <falx/ext/oneapi/bfloat16.hpp>
#include <falx/ext/oneapi/bfloat16_math.hpp>
#include <falx/ext/oneapi/device_architecture.hpp>
#include <falx/ext/oneapi/device_global.hpp>
#include <falx/ext/oneapi/dot_accumulate.hpp>
#include <falx/ext/oneapi/enqueue_functions.hpp>
#include <falx/ext/oneapi/functional.hpp>
#include <falx/ext/oneapi/graph/command_graph.hpp>
#include <falx/ext/oneapi/group_load_store.hpp>
#include <falx/ext/oneapi/group_local_memory.hpp>
#include <falx/ext/oneapi/group_sort.hpp>
#include <falx/ext/oneapi/kernel_properties.hpp>
#include <falx/ext/oneapi/launch_queries.hpp>
#include <falx/ext/oneapi/ldg.hpp>
#include <falx/ext/oneapi/non_uniform_groups.hpp>
#include <falx/ext/oneapi/num_compute_units.hpp>
#include <falx/ext/oneapi/printf.hpp>
#include <falx/ext/oneapi/profiling_tag.hpp>
#include <falx/ext/oneapi/queue_hints.hpp>
#include <falx/ext/oneapi/reference_count.hpp>
#include <falx/ext/oneapi/sub_group_mask.hpp>
#include <falx/ext/oneapi/this_work_item.hpp>
#include <falx/ext/oneapi/work_group_static.hpp>
#include <falx/ext/opencl.hpp>
#include <falx/ext/scoped/parallel.hpp>
#include <falx/ext/target.hpp>

#ifdef SYCL_BACKEND_OPENCL
#include <sycl/backend/opencl.hpp>
#endif
#ifdef SYCL_EXT_ONEAPI_BACKEND_LEVEL_ZERO
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#endif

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
#include <numeric>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>
