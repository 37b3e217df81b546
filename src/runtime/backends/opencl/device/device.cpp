#include "backends/opencl/device/device.hpp"

#include "backends/opencl/device/module.hpp"
#include "backends/opencl/device/stream.hpp"

#include <algorithm>

namespace falx::runtime::opencl {
namespace {

template <class T> T ask(cl_device_id device, cl_device_info what) {
  return query<T>(cl.GetDeviceInfo, device, what);
}

bool is_cpu(cl_device_id device) { return ask<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU; }

abi::aspect_set aspects_of(cl_device_id device, bool has_usm) {
  using enum sycl::aspect;
  const bool is_gpu = ask<cl_device_type>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
  abi::aspect_set aspects = detail::universal_aspects | abi::aspect_set(is_cpu(device) ? cpu
                                                                        : is_gpu       ? gpu
                                                                                       : accelerator,
                                                                        online_compiler, online_linker);
  const auto set = [&](sycl::aspect aspect, bool has) {
    has ? aspects.insert(aspect) : aspects.erase(aspect);
  };
  set(fp16, has_extension(device, "cl_khr_fp16"));
  set(fp64, has_extension(device, "cl_khr_fp64"));
  set(atomic64, has_extension(device, "cl_khr_int64_base_atomics") &&
                    has_extension(device, "cl_khr_int64_extended_atomics"));

  const auto usm_has = [&](cl_device_info kind, cl_bitfield what) {
    return (ask<cl_bitfield>(device, kind) & what) != 0;
  };
  const bool svm_has_atomics = ask<cl_bitfield>(device, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_ATOMICS;
  constexpr cl_device_info host = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
                           shared = CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL;
  constexpr cl_bitfield atomics = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  set(usm_shared_allocations, !has_usm || usm_has(shared, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL));
  set(usm_atomic_host_allocations, has_usm ? usm_has(host, atomics) : svm_has_atomics);
  set(usm_atomic_shared_allocations, has_usm ? usm_has(shared, atomics) : svm_has_atomics);
  return aspects;
}

device_specs describe(cl_device_id device, bool has_usm) {
  const auto text = [&](cl_device_info what) { return query_text(cl.GetDeviceInfo, device, what); };
  device_specs specs;
  specs.name = text(CL_DEVICE_NAME);
  specs.vendor = text(CL_DEVICE_VENDOR);
  specs.version = text(CL_DEVICE_VERSION);
  specs.driver_version = text(CL_DRIVER_VERSION);
  specs.extensions = text(CL_DEVICE_EXTENSIONS);
  specs.vendor_id = ask<cl_uint>(device, CL_DEVICE_VENDOR_ID);
  specs.aspects = aspects_of(device, has_usm);

  specs.compute_units = ask<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
  specs.clock_mhz = ask<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  specs.vector_bytes = ask<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) * sizeof(float);
  specs.timer_resolution_ns =
      std::max<std::size_t>(ask<std::size_t>(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION), 1);
  specs.rounds_division_correctly =
      ask<cl_bitfield>(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  specs.max_group_size = ask<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const auto sizes = query_all<std::size_t>(cl.GetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (int axis = 0; axis < abi::axes; ++axis) {
    specs.max_local[axis] = sizes.at(axis);
    specs.max_groups[axis] = INT32_MAX;
  }
  constexpr std::string_view needed[] = {"cl_intel_required_subgroup_size", "cl_khr_subgroup_shuffle",
                                         "cl_khr_subgroup_ballot", "cl_khr_subgroup_non_uniform_arithmetic"};
  if (std::ranges::all_of(needed, [&](std::string_view name) { return lists(specs.extensions, name); }))
    specs.sub_group_sizes = query_all<std::size_t>(cl.GetDeviceInfo, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL);

  specs.memory_bytes = ask<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE);
  specs.largest_allocation = ask<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  specs.cache_bytes = ask<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  specs.cache_line_bytes = ask<cl_uint>(device, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
  specs.local_memory_bytes = std::min<cl_ulong>(ask<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE), 256 << 10);
  specs.dedicated_local_memory = ask<cl_uint>(device, CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL;
  specs.error_correction = ask<cl_bool>(device, CL_DEVICE_ERROR_CORRECTION_SUPPORT);
  specs.prints_on_wait = true;
  return specs;
}

thread_local std::vector<owned<cl_mem>> lent_buffers;

} // namespace

std::string shortcoming_of(cl_device_id device) {
  if (query_text(cl.GetDeviceInfo, device, CL_DEVICE_IL_VERSION).find("SPIR-V") == std::string::npos)
    return "takes no SPIR-V";
  if (ask<cl_uint>(device, CL_DEVICE_ADDRESS_BITS) != 64)
    return "has addresses of 32 bits";
  if (!has_extension(device, "cl_intel_unified_shared_memory") &&
      !(ask<cl_bitfield>(device, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
    return "has neither unified shared memory nor fine-grained SVM";
  if (const auto generic =
          query_all<cl_bool>(cl.GetDeviceInfo, device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT);
      !generic.empty() && !generic.front()) // Before OpenCL 3.0, they are not optional.
    return "has no generic pointers";
  if (ask<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) < abi::range_block_size)
    return "has no work-groups of " + std::to_string(abi::range_block_size) + " items";
  return {};
}

opencl_device::opencl_device(std::shared_ptr<context> shared, cl_device_id handle)
    : device(sycl::backend::opencl, describe(handle, shared->has_usm()),
             {"FALX_OPENCL_VARIANT", "FALX_OPENCL_SUB_GROUPS"}),
      home(std::move(shared)), id(handle) {}

std::unique_ptr<runtime::stream> opencl_device::make_stream() {
  // A stream passes from queue to queue, so it cannot know whether it will be timed.
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  return std::make_unique<opencl_stream>(
      *this, create("creating a queue", cl.CreateCommandQueueWithProperties, home->handle(), id, properties));
}

std::unique_ptr<runtime::stream> opencl_device::adopt_stream(void *native) {
  auto *queue = static_cast<cl_command_queue>(native);
  if (query<cl_device_id>(cl.GetCommandQueueInfo, queue, CL_QUEUE_DEVICE) != id ||
      !home->is(query<cl_context>(cl.GetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)))
    return nullptr;
  return std::make_unique<opencl_stream>(*this, queue);
}

std::unique_ptr<marker> opencl_device::make_marker(bool timed) {
  return std::make_unique<opencl_marker>(*this, timed);
}

std::unique_ptr<spirv::function> opencl_device::build(std::span<const std::uint32_t> module,
                                                      const char *entry, const std::string &doing) {
  const owned<cl_program> program =
      create(doing, cl.CreateProgramWithIL, home->handle(), module.data(), module.size_bytes());
  build_program(program.get(), *this, doing, sycl::errc::build);
  auto built = std::make_unique<opencl_function>(*this, create(doing, cl.CreateKernel, program.get(), entry));
  // Only the log tells. The queries go on reporting the size of sub-group that was asked for.
  const std::string log = query_text(cl.GetProgramBuildInfo, program.get(), id, CL_PROGRAM_BUILD_LOG);
  built->is_scalar = log.find("was not vectorized") != std::string::npos;
  return built;
}

void *opencl_device::enter() { return reinterpret_cast<void *>(lent_buffers.size()); }

void opencl_device::leave(void *previous) noexcept {
  lent_buffers.resize(reinterpret_cast<std::size_t>(previous));
}

cl_mem opencl_device::lend_buffer(void *start, std::size_t bytes) {
  return lent_buffers
      .emplace_back(create("making a buffer over an accessor's memory", cl.CreateBuffer, home->handle(),
                           CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, start))
      .get();
}

/// The offset between the clocks changes only when it is proved wrong, so intervals keep their lengths.
std::uint64_t opencl_device::host_time(std::uint64_t ticks, std::uint64_t queued, std::uint64_t earliest,
                                       std::uint64_t latest) {
  const std::int64_t offset = std::clamp<std::int64_t>(clock_offset_, earliest - queued, latest - queued);
  clock_offset_ = offset;
  return ticks + offset;
}

} // namespace falx::runtime::opencl
