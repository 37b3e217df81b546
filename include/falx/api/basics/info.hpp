// The descriptors that name what can be asked of platforms, devices, contexts and queues.
#pragma once

#include <falx/abi/runtime/info.hpp>
#include <falx/api/basics/answer.hpp>
#include <falx/api/basics/aspect.hpp>
#include <falx/device/basics/memory_order.hpp>
#include <falx/device/index/range.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace sycl {

class context;
class device;
class kernel_id;
class platform;
class queue;

namespace info {

namespace platform {
FALX_DESCRIPTOR(platform, version, std::string)
FALX_DESCRIPTOR(platform, name, std::string)
FALX_DESCRIPTOR(platform, vendor, std::string)
FALX_DESCRIPTOR(platform, profile, std::string)
FALX_DESCRIPTOR(platform, extensions, std::vector<std::string>)
} // namespace platform

namespace context {
FALX_DESCRIPTOR(context, platform, sycl::platform)
FALX_DESCRIPTOR(context, devices, std::vector<sycl::device>)
FALX_DESCRIPTOR(context, atomic_memory_order_capabilities, std::vector<memory_order>)
FALX_DESCRIPTOR(context, atomic_fence_order_capabilities, std::vector<memory_order>)
FALX_DESCRIPTOR(context, atomic_memory_scope_capabilities, std::vector<memory_scope>)
FALX_DESCRIPTOR(context, atomic_fence_scope_capabilities, std::vector<memory_scope>)
FALX_DESCRIPTOR(context, reference_count, std::uint32_t)
} // namespace context

namespace queue {
FALX_DESCRIPTOR(queue, context, sycl::context)
FALX_DESCRIPTOR(queue, device, sycl::device)
FALX_DESCRIPTOR(queue, reference_count, std::uint32_t)
} // namespace queue

namespace device {

template <int Dimensions = 3> struct max_work_item_sizes {
  FALX_QUERY(device, max_work_item_sizes, range<Dimensions>)
};

FALX_DESCRIPTOR(device, device_type, info::device_type)
FALX_DESCRIPTOR(device, vendor_id, std::uint32_t)
FALX_DESCRIPTOR(device, max_compute_units, std::uint32_t)
FALX_DESCRIPTOR(device, max_work_item_dimensions, std::uint32_t)
FALX_DESCRIPTOR(device, max_work_group_size, std::size_t)
FALX_DESCRIPTOR(device, max_num_sub_groups, std::uint32_t)
FALX_DESCRIPTOR(device, sub_group_sizes, std::vector<std::size_t>)
FALX_DESCRIPTOR(device, preferred_vector_width_char, std::uint32_t)
FALX_DESCRIPTOR(device, preferred_vector_width_short, std::uint32_t)
FALX_DESCRIPTOR(device, preferred_vector_width_int, std::uint32_t)
FALX_DESCRIPTOR(device, preferred_vector_width_long, std::uint32_t)
FALX_DESCRIPTOR(device, preferred_vector_width_long_long, std::uint32_t)
FALX_DESCRIPTOR(device, preferred_vector_width_float, std::uint32_t)
FALX_DESCRIPTOR(device, preferred_vector_width_double, std::uint32_t)
FALX_DESCRIPTOR(device, preferred_vector_width_half, std::uint32_t)
FALX_DESCRIPTOR(device, native_vector_width_char, std::uint32_t)
FALX_DESCRIPTOR(device, native_vector_width_short, std::uint32_t)
FALX_DESCRIPTOR(device, native_vector_width_int, std::uint32_t)
FALX_DESCRIPTOR(device, native_vector_width_long, std::uint32_t)
FALX_DESCRIPTOR(device, native_vector_width_long_long, std::uint32_t)
FALX_DESCRIPTOR(device, native_vector_width_float, std::uint32_t)
FALX_DESCRIPTOR(device, native_vector_width_double, std::uint32_t)
FALX_DESCRIPTOR(device, native_vector_width_half, std::uint32_t)
FALX_DESCRIPTOR(device, max_clock_frequency, std::uint32_t)
FALX_DESCRIPTOR(device, address_bits, std::uint32_t)
FALX_DESCRIPTOR(device, max_mem_alloc_size, std::uint64_t)
FALX_DESCRIPTOR(device, image_support, bool)
FALX_DESCRIPTOR(device, max_read_image_args, std::uint32_t)
FALX_DESCRIPTOR(device, max_write_image_args, std::uint32_t)
FALX_DESCRIPTOR(device, image2d_max_height, std::size_t)
FALX_DESCRIPTOR(device, image2d_max_width, std::size_t)
FALX_DESCRIPTOR(device, image3d_max_height, std::size_t)
FALX_DESCRIPTOR(device, image3d_max_width, std::size_t)
FALX_DESCRIPTOR(device, image3d_max_depth, std::size_t)
FALX_DESCRIPTOR(device, image_max_buffer_size, std::size_t)
FALX_DESCRIPTOR(device, image_max_array_size, std::size_t)
FALX_DESCRIPTOR(device, max_samplers, std::uint32_t)
FALX_DESCRIPTOR(device, max_parameter_size, std::size_t)
FALX_DESCRIPTOR(device, mem_base_addr_align, std::uint32_t)
FALX_DESCRIPTOR(device, half_fp_config, std::vector<fp_config>)
FALX_DESCRIPTOR(device, single_fp_config, std::vector<fp_config>)
FALX_DESCRIPTOR(device, double_fp_config, std::vector<fp_config>)
FALX_DESCRIPTOR(device, global_mem_cache_type, info::global_mem_cache_type)
FALX_DESCRIPTOR(device, global_mem_cache_line_size, std::uint32_t)
FALX_DESCRIPTOR(device, global_mem_cache_size, std::uint64_t)
FALX_DESCRIPTOR(device, global_mem_size, std::uint64_t)
FALX_DESCRIPTOR(device, max_constant_buffer_size, std::uint64_t)
FALX_DESCRIPTOR(device, max_constant_args, std::uint32_t)
FALX_DESCRIPTOR(device, local_mem_type, info::local_mem_type)
FALX_DESCRIPTOR(device, local_mem_size, std::uint64_t)
FALX_DESCRIPTOR(device, error_correction_support, bool)
FALX_DESCRIPTOR(device, host_unified_memory, bool)
FALX_DESCRIPTOR(device, atomic_memory_order_capabilities, std::vector<memory_order>)
FALX_DESCRIPTOR(device, atomic_fence_order_capabilities, std::vector<memory_order>)
FALX_DESCRIPTOR(device, atomic_memory_scope_capabilities, std::vector<memory_scope>)
FALX_DESCRIPTOR(device, atomic_fence_scope_capabilities, std::vector<memory_scope>)
FALX_DESCRIPTOR(device, profiling_timer_resolution, std::size_t)
FALX_DESCRIPTOR(device, is_endian_little, bool)
FALX_DESCRIPTOR(device, is_available, bool)
FALX_DESCRIPTOR(device, is_compiler_available, bool)
FALX_DESCRIPTOR(device, is_linker_available, bool)
FALX_DESCRIPTOR(device, execution_capabilities, std::vector<execution_capability>)
FALX_DESCRIPTOR(device, queue_profiling, bool)
FALX_DESCRIPTOR(device, built_in_kernels, std::vector<std::string>)
FALX_DESCRIPTOR(device, built_in_kernel_ids, std::vector<kernel_id>)
FALX_DESCRIPTOR(device, platform, sycl::platform)
FALX_DESCRIPTOR(device, name, std::string)
FALX_DESCRIPTOR(device, vendor, std::string)
FALX_DESCRIPTOR(device, driver_version, std::string)
FALX_DESCRIPTOR(device, profile, std::string)
FALX_DESCRIPTOR(device, version, std::string)
FALX_DESCRIPTOR(device, backend_version, std::string)
FALX_DESCRIPTOR(device, aspects, std::vector<aspect>)
FALX_DESCRIPTOR(device, extensions, std::vector<std::string>)
FALX_DESCRIPTOR(device, printf_buffer_size, std::size_t)
FALX_DESCRIPTOR(device, preferred_interop_user_sync, bool)
FALX_DESCRIPTOR(device, parent_device, sycl::device)
FALX_DESCRIPTOR(device, partition_max_sub_devices, std::uint32_t)
FALX_DESCRIPTOR(device, partition_properties, std::vector<partition_property>)
FALX_DESCRIPTOR(device, partition_affinity_domains, std::vector<partition_affinity_domain>)
FALX_DESCRIPTOR(device, partition_type_property, partition_property)
FALX_DESCRIPTOR(device, partition_type_affinity_domain, partition_affinity_domain)

} // namespace device

} // namespace info
} // namespace sycl
