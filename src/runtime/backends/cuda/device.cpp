#include "backends/cuda/device.hpp"

#include "backends/cuda/kernel.hpp"
#include "backends/cuda/stream.hpp"
#include "core/support/settings.hpp"

#include <falx/abi/gpu.hpp>
#include <falx/abi/targets/nvptx.hpp>

namespace falx::runtime::cuda {
namespace {

constexpr std::uint32_t nvidia_vendor_id = 0x10de;
constexpr std::size_t driver_alignment = 256;

int query(int device, device_attribute attribute, int offset = 0) {
  int value = 0;
  check(driver.query_device(&value, device_attribute{static_cast<int>(attribute) + offset}, device),
        "describing a GPU");
  return value;
}

/// Without concurrent access, as under WSL, the host faults on any managed memory while any kernel runs.
bool wants_managed_memory(int device) {
  const std::string choice(setting("FALX_SHARED_MEMORY"));
  if (!choice.empty() && choice != "managed" && choice != "pinned")
    fail(sycl::errc::invalid, "FALX_SHARED_MEMORY is '%s'; the valid values are managed and pinned",
         choice.c_str());
  return choice.empty() ? query(device, device_attribute::concurrent_managed_access) != 0
                        : choice == "managed";
}

device_specs describe(int device) {
  using enum device_attribute;
  using sycl::aspect;
  device_specs specs;
  char name[256] = {};
  check(driver.device_name(name, sizeof name - 1, device), "describing a GPU");
  specs.name = name;
  specs.vendor = "NVIDIA Corporation";
  specs.vendor_id = nvidia_vendor_id;
  specs.version = std::to_string(query(device, compute_capability_major)) + "." +
                  std::to_string(query(device, compute_capability_minor));
  specs.driver_version = "CUDA " + driver_version();
  specs.aspects = detail::universal_aspects | abi::aspect_set(aspect::gpu, aspect::usm_shared_allocations,
                                                              aspect::online_compiler, aspect::online_linker);
  if (query(device, host_native_atomics) != 0)
    specs.aspects |=
        abi::aspect_set(aspect::usm_atomic_host_allocations, aspect::usm_atomic_shared_allocations);

  specs.compute_units = query(device, multiprocessors);
  specs.clock_mhz = query(device, clock_khz) / 1000;
  specs.timer_resolution_ns = 500;
  specs.max_group_size = query(device, max_threads_per_block);
  for (int axis = 0; axis < abi::axes; ++axis) {
    specs.max_local[axis] = query(device, max_block_x, axis);
    specs.max_groups[axis] = max_grid[axis];
  }
  specs.sub_group_sizes = {abi::default_sub_group_size};

  std::size_t memory_bytes = 0;
  check(driver.device_memory(&memory_bytes, device), "describing a GPU");
  specs.memory_bytes = memory_bytes;
  specs.cache_bytes = query(device, l2_cache_bytes);
  specs.cache_line_bytes = 128;
  specs.local_memory_bytes = query(device, max_shared_bytes_opt_in);
  specs.dedicated_local_memory = true;
  specs.error_correction = query(device, ecc_enabled) != 0;
  return specs;
}

} // namespace

gpu::gpu(int handle) : context_(handle), shared_is_managed_(wants_managed_memory(handle)) {
  specs = describe(handle);
  architecture_ = 10 * query(handle, device_attribute::compute_capability_major) +
                  query(handle, device_attribute::compute_capability_minor);
}

bool gpu::is_pinned(memory_kind kind) const {
  return kind == memory_kind::host || (kind == memory_kind::shared && !shared_is_managed_);
}

/// The driver grants more managed memory than the card has, and paging it can stall the whole GPU.
void gpu::refuse_oversubscription(std::size_t bytes) {
  const std::uint64_t available = free_memory();
  if (bytes > available && setting("FALX_OVERSUBSCRIBE") != "1")
    fail(sycl::errc::memory_allocation,
         "%zu bytes of shared memory are more than the %zu that are free on %s; set FALX_OVERSUBSCRIBE=1 to "
         "let "
         "the driver page them",
         bytes, available, specs.name.c_str());
}

void *gpu::allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) {
  const std::size_t padded = bytes + (alignment > driver_alignment ? alignment : 0);
  if (padded < bytes)
    return nullptr;
  const context::scope current(context_);
  void *start = nullptr;
  status result = status::success;
  if (is_pinned(kind)) {
    result = driver.allocate_host(&start, padded, host_portable_and_mapped);
  } else if (kind == memory_kind::shared) {
    refuse_oversubscription(bytes);
    result = driver.allocate_managed(&start, padded, managed_attach_global);
  } else {
    result = driver.allocate_device(&start, padded);
  }
  if (result == status::out_of_memory)
    return nullptr;
  check(result, "allocating memory");

  void *aligned = static_cast<std::byte *>(start) + -reinterpret_cast<std::uintptr_t>(start) % alignment;
  if (aligned != start) {
    const std::lock_guard lock(mutex_);
    over_aligned_[aligned] = start;
  }
  return aligned;
}

void gpu::free(memory_kind kind, void *start, std::size_t /*bytes*/) noexcept {
  if (const std::lock_guard lock(mutex_); const auto moved = over_aligned_.extract(start))
    start = moved.mapped();
  // If this fails, the device is lost or the driver has shut down, and the memory went with it.
  const context::scope current(context_);
  (is_pinned(kind) ? driver.free_host : driver.free_device)(start);
}

std::uint64_t gpu::free_memory() {
  const context::scope current(context_);
  std::size_t available = 0, total = 0;
  check(driver.memory_info(&available, &total), "asking for the free memory");
  return available;
}

void *gpu::global_address(void *host, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  if (const auto known = globals_.find(host); known != globals_.end())
    return known->second;
  const context::scope current(context_);
  void *copy = nullptr;
  check(driver.allocate_device(&copy, bytes), "allocating a device_global");
  check(driver.copy(copy, host, bytes, nullptr), "initialising a device_global");
  check(driver.synchronize_stream(nullptr), "initialising a device_global");
  return globals_[host] = copy;
}

std::unique_ptr<stream> gpu::make_stream() {
  return std::make_unique<gpu_stream>(context_, shared_is_managed_);
}

std::unique_ptr<marker> gpu::make_marker(bool timed) {
  return std::make_unique<event_marker>(context_, timed ? &clock_ : nullptr);
}

std::unique_ptr<loaded_kernel> gpu::load(const abi::kernel_descriptor &kernel) {
  return std::make_unique<gpu_kernel>(*this, kernel);
}

bool gpu::loads_quickly(const abi::kernel_descriptor &kernel) {
  const abi::variant *best = best_image(kernel, architecture_);
  return best && best->runs_on == abi::target::cubin;
}

void gpu::activate() { check(driver.set_context(context_.handle()), "making a context current"); }

void *gpu::native() { return reinterpret_cast<void *>(static_cast<std::intptr_t>(context_.device())); }

bool gpu::owns_context(void *native) {
  // Asking first spares the other GPUs a context each.
  unsigned flags = 0;
  int active = 0;
  check(driver.context_state(context_.device(), &flags, &active), "asking about a context");
  return active != 0 && context_.handle() == native;
}

std::unique_ptr<stream> gpu::adopt_stream(void *native) {
  auto *handle = static_cast<CUstream_st *>(native);
  if (reinterpret_cast<std::uintptr_t>(handle) == stream_per_thread)
    fail(sycl::errc::invalid, "a queue cannot be made over the per-thread default stream, because several "
                              "threads submit its commands; create a stream for it");
  if (is_default(handle))
    return std::make_unique<gpu_stream>(context_, shared_is_managed_, handle);
  CUctx_st *owner = nullptr;
  check(driver.stream_context(handle, &owner), "asking for a stream's context");
  return owns_context(owner) ? std::make_unique<gpu_stream>(context_, shared_is_managed_, handle) : nullptr;
}

std::size_t gpu::native_bytes(void *start) {
  const context::scope current(context_);
  int owner = -1;
  if (driver.query_pointer(&owner, pointer_attribute::device, start) != status::success ||
      owner != context_.device())
    return 0;
  std::byte *first = nullptr;
  std::size_t bytes = 0;
  check(driver.query_pointer(static_cast<void *>(&first), pointer_attribute::range_start, start),
        "asking about memory");
  check(driver.query_pointer(&bytes, pointer_attribute::range_bytes, start), "asking about memory");
  return static_cast<std::size_t>(first + bytes - static_cast<std::byte *>(start));
}

} // namespace falx::runtime::cuda

namespace falx::runtime {

discovery discover_cuda() {
  using namespace cuda;
  discovery found;
  found.platform_name = "Falx CUDA";
  found.why_none = load_driver();
  if (!found.why_none.empty())
    return found;
  found.platform_version = "CUDA " + driver_version();
  found.why_none = "the NVIDIA driver finds no GPU";

  int count = 0;
  check(driver.device_count(&count), "counting GPUs");
  for (int index = 0; index < count; ++index) {
    int handle = 0;
    check(driver.device_at(&handle, index), "listing GPUs");
    auto next = std::make_unique<gpu>(handle);
    if (next->architecture() >= abi::nvptx::oldest_architecture)
      found.devices.push_back(std::move(next));
    else
      found.why_none =
          next->specs.name + " has compute capability " + next->specs.version + ", and Falx needs 7.0";
  }
  return found;
}

} // namespace falx::runtime
