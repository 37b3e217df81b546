// The answer to each information descriptor.
#include "core/devices/platform.hpp"

#include <falx/api/bundle/kernel_id.hpp>
#include <falx/api/queue.hpp>
#include <falx/ext/khr/max_work_group_queries.hpp>

#include <algorithm>

namespace sycl::info {
namespace {

using falx::detail::state_of;
using falx::runtime::device_specs;

std::vector<memory_order> all_orders() {
  using enum memory_order;
  return {relaxed, acquire, release, acq_rel, seq_cst};
}

std::vector<memory_scope> scopes_from(memory_scope narrowest) {
  std::vector<memory_scope> scopes;
  for (auto scope = static_cast<int>(narrowest); scope <= static_cast<int>(memory_scope::system); ++scope)
    scopes.push_back(static_cast<memory_scope>(scope));
  return scopes;
}

std::vector<fp_config> ieee_config(bool of_double) {
  using enum fp_config;
  std::vector<fp_config> config{denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma};
  if (!of_double)
    config.push_back(correctly_rounded_divide_sqrt);
  return config;
}

std::uint32_t vector_width(const device_specs &specs, std::uint32_t element_bytes) {
  return std::max(1U, specs.vector_bytes / element_bytes);
}

std::vector<aspect> aspects_of(const device_specs &specs) {
  std::vector<aspect> aspects;
  specs.aspects.for_each([&](aspect one) { aspects.push_back(one); });
  return aspects;
}

/// OpenCL's names for the aspects that every device has.
std::vector<std::string> common_extensions() {
  return {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"};
}

template <class Descriptor> typename Descriptor::return_type only_opencl(const char *name) {
  falx::runtime::fail(errc::invalid, "info::device::%s exists only for OpenCL devices", name);
}

sycl::device no_parent(const device_specs &specs) {
  falx::runtime::fail(errc::invalid, "'%s' is not a sub-device, so it has no parent", specs.name.c_str());
}

template <int Dimensions, class Sizes> range<Dimensions> from_axes(const Sizes &by_axis) {
  range<Dimensions> sizes;
  for (int dimension = 0; dimension < Dimensions; ++dimension)
    sizes[dimension] = by_axis[Dimensions - 1 - dimension];
  return sizes;
}

} // namespace

#define FALX_ANSWER(Object, name, ...)                                                                       \
  Object::name::return_type Object::name::query([[maybe_unused]] const sycl::Object &object) {               \
    return __VA_ARGS__;                                                                                      \
  }
#define FALX_DEVICE(name, ...)                                                                               \
  device::name::return_type device::name::query(const sycl::device &object) {                                \
    [[maybe_unused]] const device_specs &specs = state_of(object).specs;                                     \
    return __VA_ARGS__;                                                                                      \
  }
#define FALX_VECTOR_WIDTHS(type, bytes)                                                                      \
  FALX_DEVICE(preferred_vector_width_##type, 1) /* Kernels are vectorised across work-items. */              \
  FALX_DEVICE(native_vector_width_##type, vector_width(specs, bytes))

FALX_ANSWER(platform, version, state_of(object).version)
FALX_ANSWER(platform, name, state_of(object).name)
FALX_ANSWER(platform, vendor, "Falx")
FALX_ANSWER(platform, profile, "FULL_PROFILE")
FALX_ANSWER(platform, extensions, common_extensions())

FALX_ANSWER(context, platform, object.get_platform())
FALX_ANSWER(context, devices, object.get_devices())
FALX_ANSWER(context, atomic_memory_order_capabilities, all_orders())
FALX_ANSWER(context, atomic_fence_order_capabilities, all_orders())
FALX_ANSWER(context, atomic_memory_scope_capabilities, scopes_from(memory_scope::sub_group))
FALX_ANSWER(context, atomic_fence_scope_capabilities, scopes_from(memory_scope::work_item))

FALX_ANSWER(queue, context, object.get_context())
FALX_ANSWER(queue, device, object.get_device())

// What the device is.
FALX_DEVICE(device_type, object.is_cpu()   ? info::device_type::cpu
                         : object.is_gpu() ? info::device_type::gpu
                                           : info::device_type::accelerator)
FALX_DEVICE(platform, object.get_platform())
FALX_DEVICE(name, specs.name)
FALX_DEVICE(vendor, specs.vendor)
FALX_DEVICE(vendor_id, specs.vendor_id)
FALX_DEVICE(version, specs.version)
FALX_DEVICE(backend_version, specs.version)
FALX_DEVICE(driver_version, specs.driver_version)
FALX_DEVICE(aspects, aspects_of(specs))
FALX_DEVICE(extensions, common_extensions())
FALX_DEVICE(is_available, true)
FALX_DEVICE(is_endian_little, true)
FALX_DEVICE(is_compiler_available, object.has(aspect::online_compiler))
FALX_DEVICE(is_linker_available, object.has(aspect::online_linker))
FALX_DEVICE(queue_profiling, object.has(aspect::queue_profiling))
FALX_DEVICE(profiling_timer_resolution, specs.timer_resolution_ns)
FALX_DEVICE(built_in_kernels, {})
FALX_DEVICE(built_in_kernel_ids, {})
FALX_DEVICE(profile, only_opencl<profile>("profile"))
FALX_DEVICE(execution_capabilities, only_opencl<execution_capabilities>("execution_capabilities"))
FALX_DEVICE(preferred_interop_user_sync,
            only_opencl<preferred_interop_user_sync>("preferred_interop_user_sync"))

// Execution.
FALX_DEVICE(max_compute_units, specs.compute_units)
FALX_DEVICE(max_clock_frequency, specs.clock_mhz)
FALX_DEVICE(max_work_item_dimensions, falx::abi::axes)
FALX_DEVICE(max_work_group_size, specs.max_group_size)
FALX_DEVICE(max_num_sub_groups,
            specs.max_group_size / static_cast<std::uint32_t>(std::ranges::min(specs.sub_group_sizes)))
FALX_DEVICE(sub_group_sizes, specs.sub_group_sizes)
FALX_DEVICE(max_parameter_size, specs.max_closure_bytes)
FALX_DEVICE(printf_buffer_size, std::size_t{1} << 20)
FALX_VECTOR_WIDTHS(char, 1)
FALX_VECTOR_WIDTHS(short, 2)
FALX_VECTOR_WIDTHS(int, 4)
FALX_VECTOR_WIDTHS(long, 8)
FALX_VECTOR_WIDTHS(long_long, 8)
FALX_VECTOR_WIDTHS(half, 2)
FALX_VECTOR_WIDTHS(float, 4)
FALX_VECTOR_WIDTHS(double, 8)
FALX_DEVICE(half_fp_config, ieee_config(false))
FALX_DEVICE(single_fp_config, ieee_config(false))
FALX_DEVICE(double_fp_config, ieee_config(true))
FALX_DEVICE(atomic_memory_order_capabilities, all_orders())
FALX_DEVICE(atomic_fence_order_capabilities, all_orders())
FALX_DEVICE(atomic_memory_scope_capabilities, scopes_from(memory_scope::sub_group))
FALX_DEVICE(atomic_fence_scope_capabilities, scopes_from(memory_scope::work_item))

// Memory. Constant buffers are global memory, and a sub-buffer is only a pointer, so it may start anywhere.
FALX_DEVICE(address_bits, 64)
FALX_DEVICE(global_mem_size, specs.memory_bytes)
FALX_DEVICE(max_mem_alloc_size, specs.memory_bytes)
FALX_DEVICE(max_constant_buffer_size, specs.memory_bytes)
FALX_DEVICE(max_constant_args, specs.max_closure_bytes / sizeof(void *))
FALX_DEVICE(mem_base_addr_align, 8)
FALX_DEVICE(global_mem_cache_type, info::global_mem_cache_type::read_write)
FALX_DEVICE(global_mem_cache_line_size, specs.cache_line_bytes)
FALX_DEVICE(global_mem_cache_size, specs.cache_bytes)
FALX_DEVICE(local_mem_type,
            specs.dedicated_local_memory ? info::local_mem_type::local : info::local_mem_type::global)
FALX_DEVICE(local_mem_size, specs.local_memory_bytes)
FALX_DEVICE(error_correction_support, specs.error_correction)
FALX_DEVICE(host_unified_memory, specs.uses_host_memory)

// No device has images.
FALX_DEVICE(image_support, false)
FALX_DEVICE(max_read_image_args, 0)
FALX_DEVICE(max_write_image_args, 0)
FALX_DEVICE(image2d_max_height, 0)
FALX_DEVICE(image2d_max_width, 0)
FALX_DEVICE(image3d_max_height, 0)
FALX_DEVICE(image3d_max_width, 0)
FALX_DEVICE(image3d_max_depth, 0)
FALX_DEVICE(image_max_buffer_size, 0)
FALX_DEVICE(image_max_array_size, 0)
FALX_DEVICE(max_samplers, 0)

// No device can be divided.
FALX_DEVICE(parent_device, no_parent(specs))
FALX_DEVICE(partition_max_sub_devices, 0)
FALX_DEVICE(partition_properties, {})
FALX_DEVICE(partition_affinity_domains, {})
FALX_DEVICE(partition_type_property, partition_property::no_partition)
FALX_DEVICE(partition_type_affinity_domain, partition_affinity_domain::not_applicable)

template <int Dimensions>
range<Dimensions> device::max_work_item_sizes<Dimensions>::query(const sycl::device &object) {
  return from_axes<Dimensions>(state_of(object).specs.max_local);
}
template struct device::max_work_item_sizes<1>;
template struct device::max_work_item_sizes<2>;
template struct device::max_work_item_sizes<3>;

} // namespace sycl::info

namespace sycl::khr::info::device {

template <int Dimensions>
range<Dimensions> max_work_group_range<Dimensions>::query(const sycl::device &object) {
  return sycl::info::from_axes<Dimensions>(falx::detail::state_of(object).specs.max_groups);
}
template struct max_work_group_range<1>;
template struct max_work_group_range<2>;
template struct max_work_group_range<3>;

std::size_t max_work_group_range_size::query(const sycl::device &object) {
  std::size_t total = 1;
  for (const std::uint64_t groups : falx::detail::state_of(object).specs.max_groups)
    if (__builtin_mul_overflow(total, groups, &total))
      return SIZE_MAX;
  return total;
}

} // namespace sycl::khr::info::device
