// The answers to the information descriptors of platforms, devices and contexts.
#include "api/results.hpp"
#include "core/devices/platform.hpp"
#include "core/images/shapes.hpp"
#include "core/memory/block_pool.hpp"
#include "core/support/settings.hpp"

#include <falx/abi/operations.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace falx::runtime {
namespace {

namespace info = sycl::info;

answer all_orders() {
  using enum abi::order;
  return numbers(std::array{relaxed, acquire, release, acq_rel, seq_cst});
}

answer scopes_from(abi::scope narrowest) {
  return numbers(std::views::iota(to_number(narrowest), to_number(abi::scope::system) + 1));
}

answer ieee_config(bool rounds_division) {
  using enum info::fp_config;
  std::vector config{denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma};
  if (rounds_division)
    config.push_back(correctly_rounded_divide_sqrt);
  return numbers(config);
}

answer vector_width(const device_specs &specs, std::uint32_t element_bytes) {
  return number(std::max(1U, specs.vector_bytes / element_bytes));
}

answer aspects_of(const device_specs &specs) {
  std::vector<sycl::aspect> aspects;
  specs.aspects.for_each([&](sycl::aspect one) { aspects.push_back(one); });
  return numbers(aspects);
}

/// Without a list of the driver's, OpenCL's names for the aspects that Falx's other devices all have.
answer extensions_of(const device_specs &specs) {
  if (!specs.extensions.empty()) {
    std::vector<std::string> words;
    for (const std::string_view word : split(specs.extensions, ' '))
      words.emplace_back(word);
    std::vector<const char *> starts(words.size());
    std::ranges::transform(words, starts.begin(), &std::string::c_str);
    const view<const char *> all{starts.data(), starts.size()};
    return {.texts = {all, keep(std::pair(std::move(words), std::move(starts)))}};
  }
  static constexpr const char *names[] = {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_int64_base_atomics",
                                          "cl_khr_int64_extended_atomics"};
  return {.texts = {{names, std::size(names)}, {}}};
}

answer most_groups(const device_specs &specs) {
  std::size_t total = 1;
  for (const std::uint64_t groups : specs.max_groups)
    if (__builtin_mul_overflow(total, groups, &total))
      return number(SIZE_MAX);
  return number(total);
}

answer architecture_of(const device_state &device) {
  unsigned major = 0, minor = 0;
  const std::string &version = device.specs.version; // As in "7.5" or "gfx90a".
  const char *end = version.data() + version.size();
  if (device.platform.kind == sycl::backend::ext_oneapi_hip) {
    std::from_chars(version.data() + version.find_first_not_of("gfx"), end, minor, 16);
  } else if (device.platform.kind == sycl::backend::cuda) {
    if (const char *dot = std::from_chars(version.data(), end, major).ptr; dot != end)
      std::from_chars(dot + 1, end, minor);
  }
  return number(device.has(sycl::aspect::cpu) ? 1 : 10 * major + minor);
}

answer ways_to_divide(const device_specs &specs) {
  using enum info::partition_property;
  return specs.max_sub_devices == 0 ? answer{} : numbers(std::array{partition_equally, partition_by_counts});
}

/// For a query that only a device with the aspect answers.
hardware_facts hardware_of(const device_state &device, sycl::aspect needed, const char *query) {
  if (!device.has(needed))
    fail(sycl::errc::feature_not_supported, "'%s' cannot tell its %s; ask for the query's aspect first",
         device.specs.name.c_str(), query);
  return device.backend->describe_hardware();
}

/// What the pools hold is the program's for the asking.
answer free_memory_of(const device_state &device) {
  trim_pools(const_cast<device_state *>(&device));
  return number(std::min(device.backend->free_memory(), device.specs.memory_bytes));
}

answer bandwidth_of(const hardware_facts &facts) {
  constexpr std::uint64_t transfers_per_cycle = 2;
  return number(transfers_per_cycle * facts.memory_clock_khz * 1000 * facts.memory_bus_bits / 8);
}

answer only_opencl(const device_state &device, const char *name, answer given) {
  if (device.platform.kind != sycl::backend::opencl)
    fail(sycl::errc::invalid, "info::device::%s exists only for OpenCL devices", name);
  return given;
}

} // namespace

answer ask(const platform_state &platform, platform_query query) {
  using enum platform_query;
  switch (query) {
  case version:
    return text(platform.version);
  case name:
    return text(platform.name);
  case vendor:
    return text(platform.vendor);
  case profile:
    return text("FULL_PROFILE");
  case extensions:
    return extensions_of(platform.devices.front()->specs);
  }
  __builtin_unreachable();
}

answer ask(const context_state &context, context_query query) {
  using enum context_query;
  switch (query) {
  case reference_count:
    return number(context.handles.load());
  case platform:
    return number(&context.devices.front()->platform);
  case devices:
    return numbers(context.devices);
  case atomic_memory_order_capabilities:
  case atomic_fence_order_capabilities:
    return all_orders();
  case atomic_memory_scope_capabilities:
    return scopes_from(abi::scope::sub_group);
  case atomic_fence_scope_capabilities:
    return scopes_from(abi::scope::work_item);
  }
  __builtin_unreachable();
}

answer ask(const device_state &device, device_query query) {
  const device_specs &specs = device.specs;
  using enum device_query;
  // A table, with one line for each query.
  // clang-format off
  switch (query) {
  // What the device is.
  case device_type:
    return number(device.has(sycl::aspect::gpu)   ? info::device_type::gpu
                  : device.has(sycl::aspect::cpu) ? info::device_type::cpu
                                                  : info::device_type::accelerator);
  case platform: return number(&device.platform);
  case name: return text(specs.name);
  case vendor: return text(specs.vendor);
  case vendor_id: return number(specs.vendor_id);
  case version: case backend_version: return text(specs.version);
  case architecture: return architecture_of(device);
  case driver_version: return text(specs.driver_version);
  case aspects: return aspects_of(specs);
  case extensions: return extensions_of(specs);
  case is_available: case is_endian_little: return number(true);
  case is_compiler_available: return number(device.has(sycl::aspect::online_compiler));
  case is_linker_available: return number(device.has(sycl::aspect::online_linker));
  case queue_profiling: return number(device.has(sycl::aspect::queue_profiling));
  case profiling_timer_resolution: return number(specs.timer_resolution_ns);
  case built_in_kernels: case built_in_kernel_ids: return {};
  case profile: return only_opencl(device, "profile", text("FULL_PROFILE"));
  case execution_capabilities:
    return only_opencl(device, "execution_capabilities", numbers(std::array{info::execution_capability::exec_kernel}));
  case preferred_interop_user_sync: return only_opencl(device, "preferred_interop_user_sync", number(true));

  // Execution.
  case max_compute_units: return number(specs.compute_units);
  case max_clock_frequency: return number(specs.clock_mhz);
  case max_work_item_dimensions: return number(abi::axes);
  case max_work_item_sizes: return numbers(specs.max_local);
  case max_work_group_size: return number(specs.max_group_size);
  case max_work_group_range: return numbers(specs.max_groups);
  case max_work_group_range_size: return most_groups(specs);
  case max_num_sub_groups: return number(specs.max_group_size / std::ranges::min(specs.sub_group_sizes));
  case sub_group_sizes: return numbers(specs.sub_group_sizes);
  case max_parameter_size: return number(specs.max_closure_bytes);
  case printf_buffer_size: return number(1 << 20);
  case half_fp_config: return device.has(sycl::aspect::fp16) ? ieee_config(specs.rounds_division_correctly) : answer{};
  case single_fp_config: return ieee_config(specs.rounds_division_correctly);
  case double_fp_config: return device.has(sycl::aspect::fp64) ? ieee_config(false) : answer{};
  case atomic_memory_order_capabilities: case atomic_fence_order_capabilities: return all_orders();
  case atomic_memory_scope_capabilities: return scopes_from(abi::scope::sub_group);
  case atomic_fence_scope_capabilities: return scopes_from(abi::scope::work_item);

  // Kernels are vectorised across work-items, so they gain nothing from vectors of their own.
  case preferred_vector_width_char: case preferred_vector_width_short: case preferred_vector_width_int:
  case preferred_vector_width_long: case preferred_vector_width_long_long: case preferred_vector_width_half:
  case preferred_vector_width_float: case preferred_vector_width_double:
    return number(1);
  case native_vector_width_char: return vector_width(specs, 1);
  case native_vector_width_short: case native_vector_width_half: return vector_width(specs, 2);
  case native_vector_width_int: case native_vector_width_float: return vector_width(specs, 4);
  case native_vector_width_long: case native_vector_width_long_long: case native_vector_width_double:
    return vector_width(specs, 8);

  // Memory. Constant buffers are global memory.
  case address_bits: return number(64);
  case global_mem_size: return number(specs.memory_bytes);
  case max_mem_alloc_size: case max_constant_buffer_size: return number(std::min(specs.memory_bytes, specs.largest_allocation));
  case max_constant_args: return number(specs.max_closure_bytes / sizeof(void *));
  // The standard's least value: the bits of the largest vector. A sub-buffer may start anywhere all the same.
  case mem_base_addr_align: return number(16 * 64);
  case global_mem_cache_type: return number(info::global_mem_cache_type::read_write);
  case global_mem_cache_line_size: return number(specs.cache_line_bytes);
  case global_mem_cache_size: return number(specs.cache_bytes);
  case local_mem_type:
    return number(specs.dedicated_local_memory ? info::local_mem_type::local : info::local_mem_type::global);
  case local_mem_size: return number(specs.local_memory_bytes);
  case error_correction_support: return number(specs.error_correction);
  case host_unified_memory: return number(specs.uses_host_memory);
  case free_memory: return free_memory_of(device);

  // The hardware.
  case device_id: return number(hardware_of(device, sycl::aspect::ext_intel_device_id, "device id").device_id);
  case uuid: return numbers(hardware_of(device, sycl::aspect::ext_intel_device_info_uuid, "UUID").uuid);
  case pci_address: return text(hardware_of(device, sycl::aspect::ext_intel_pci_address, "PCI address").pci_address);
  case memory_clock_rate:
    return number(hardware_of(device, sycl::aspect::ext_intel_memory_clock_rate, "memory's clock").memory_clock_khz / 1000);
  case memory_bus_width:
    return number(hardware_of(device, sycl::aspect::ext_intel_memory_bus_width, "memory's bus").memory_bus_bits);
  case max_mem_bandwidth:
    return bandwidth_of(hardware_of(device, sycl::aspect::ext_intel_max_mem_bandwidth, "memory's bandwidth"));
  case intel_gpu_topology:
    fail(sycl::errc::feature_not_supported, "'%s' has no slices or execution units of Intel's", specs.name.c_str());

  // Images. Each takes only its bytes of the closure, so the counts are the standard's least.
  case image_support: return number(true);
  case max_read_image_args: return number(128);
  case max_write_image_args: return number(8);
  case max_samplers: return number(16);
  case image2d_max_width: return number(image_limits_of(device).plane[0]);
  case image2d_max_height: return number(image_limits_of(device).plane[1]);
  case image3d_max_width: return number(image_limits_of(device).volume[0]);
  case image3d_max_height: return number(image_limits_of(device).volume[1]);
  case image3d_max_depth: return number(image_limits_of(device).volume[2]);
  case image_max_buffer_size: return number(image_limits_of(device).line);
  case image_max_array_size: return number(image_limits_of(device).layered[2]);
  case image_row_pitch_align: return number(image_limits_of(device).pitch_alignment);
  case max_image_linear_width: return number(image_limits_of(device).usm_plane[0]);
  case max_image_linear_height: return number(image_limits_of(device).usm_plane[1]);
  case max_image_linear_row_pitch: return number(image_limits_of(device).usm_pitch_bytes);
  case mipmap_max_anisotropy: return number(image_limits_of(device).anisotropy);

  // Sub-devices.
  case parent_device:
    if (!device.parent)
      fail(sycl::errc::invalid, "'%s' is not a sub-device, so it has no parent", specs.name.c_str());
    return number(device.parent);
  case partition_max_sub_devices: return number(specs.max_sub_devices);
  case partition_properties: return ways_to_divide(specs);
  case partition_affinity_domains: return {};
  case partition_type_property: return number(device.partitioned_by);
  case partition_type_affinity_domain: return number(info::partition_affinity_domain::not_applicable);
  }
  // clang-format on
  __builtin_unreachable();
}

} // namespace falx::runtime
