// One NVIDIA GPU.
#include "backends/cuda/backend.hpp"
#include "backends/cuda/hardware.hpp"
#include "backends/cuda/marker.hpp"
#include "backends/cuda/module.hpp"
#include "backends/cuda/stream.hpp"
#include "backends/cuda/textures.hpp"
#include "backends/gpu_common/shared_memory.hpp"

#include <falx/abi/targets/nvptx.hpp>

namespace falx::runtime::cuda {
namespace {

constexpr std::uint32_t nvidia_vendor_id = 0x10de;
constexpr std::array<std::uint64_t, abi::axes> max_grid = {(1U << 31) - 1, 65535, 65535};
constexpr gpu::traits cuda_traits = {.largest_closure_parameter = abi::nvptx::largest_closure_parameter,
                                     .allocation_alignment = 256,
                                     .allocation_granule = std::size_t{2} << 20,
                                     .variant_setting = "FALX_CUDA_VARIANT"};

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
  specs.aspects |= hardware_aspects() | abi::aspect_set(aspect::ext_oneapi_mipmap_anisotropy);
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
  specs.narrow_sub_group_sizes.assign(std::begin(abi::nvptx::narrow_sub_group_sizes),
                                      std::end(abi::nvptx::narrow_sub_group_sizes));

  std::size_t memory_bytes = 0;
  check(driver.device_memory(&memory_bytes, device), "describing a GPU");
  specs.memory_bytes = memory_bytes;
  specs.cache_bytes = query(device, l2_cache_bytes);
  specs.cache_line_bytes = 128;
  specs.local_memory_bytes = query(device, max_shared_bytes_opt_in);
  specs.dedicated_local_memory = true;
  specs.has_own_globals = true;
  specs.prints_on_wait = true;
  specs.replays_launches = true;
  specs.error_correction = query(device, ecc_enabled) != 0;
  return specs;
}

class cuda_device final : public gpu::device {
public:
  /// `handle` is the driver's `CUdevice`.
  explicit cuda_device(int handle);

  void *allocate_from_driver(memory_kind kind, std::size_t bytes) override;
  void free_to_driver(memory_kind kind, void *start) noexcept override;
  bool is_pageable(const void *address) override;
  std::uint64_t free_memory() override;
  bool has_driver_to_itself() override { return !driver_has_other_users(); }

  std::unique_ptr<stream> make_stream() override { return stream_with_priority(0); }
  std::unique_ptr<stream> make_urgent_stream() override { return stream_with_priority(-1); }
  std::unique_ptr<marker> make_marker(bool timed) override;

  gpu::image_fit fit_of(const abi::variant &code) const override;
  std::unique_ptr<gpu::module> load_image(const abi::kernel_descriptor &kernel, const abi::variant &code,
                                          bool has_other_image) override {
    return load_module(context_, *this, kernel, code, has_other_image);
  }
  std::string target_name() const override { return "cuda:sm_" + std::to_string(architecture_); }
  std::uint32_t required_lanes(const abi::attributes &asks) const override {
    return asks.cuda_sub_group_size;
  }

  hardware_facts describe_hardware() override { return hardware_of(context_.device()); }
  texture_unit *textures() override { return &textures_; }
  bool can_reach(runtime::device &peer, bool with_atomics) override {
    return cuda::can_reach(context_, static_cast<cuda_device &>(peer).context_, with_atomics);
  }
  void set_access(runtime::device &peer, bool enabled) override {
    cuda::set_access(context_, static_cast<cuda_device &>(peer).context_, enabled);
  }

  void *enter() override { return context_.enter(); }
  void leave(void *previous) noexcept override { context::leave(static_cast<CUctx_st *>(previous)); }
  void *native() override;
  void *native_context() override { return context_.handle(); }
  bool owns_context(void *native) override;
  std::unique_ptr<stream> adopt_stream(void *native) override;
  std::size_t native_bytes(void *start) override;

  /// The compute capability, as in 90.
  unsigned architecture() const { return architecture_; }

private:
  std::unique_ptr<stream> stream_with_priority(int priority);

  context context_;
  event_marker::clock clock_{context_};
  cuda_textures textures_{context_};
  unsigned architecture_ = 0;
  gpu::shared_memory shared_;
};

cuda_device::cuda_device(int handle)
    : device(cuda_traits), context_(handle),
      shared_(query(handle, device_attribute::concurrent_managed_access) != 0) {
  specs = describe(handle);
  architecture_ = 10 * query(handle, device_attribute::compute_capability_major) +
                  query(handle, device_attribute::compute_capability_minor);
}

void *cuda_device::allocate_from_driver(memory_kind kind, std::size_t bytes) {
  const context::scope current(context_);
  void *start = nullptr;
  status result = status::out_of_memory;
  if (shared_.is_pinned(kind))
    result = driver.allocate_host(&start, bytes, host_portable_and_mapped);
  else if (kind == memory_kind::device)
    result = driver.allocate_device(&start, bytes);
  else if (shared_.may_manage(*this, bytes))
    result = driver.allocate_managed(&start, bytes, managed_attach_global);
  // Nothing but the size can be the invalid value.
  if (result == status::out_of_memory || result == status::invalid_value)
    return nullptr;
  check(result, "allocating memory");
  return start;
}

void cuda_device::free_to_driver(memory_kind kind, void *start) noexcept {
  // If this fails, the device is lost or the driver has shut down, and the memory went with it.
  const context::scope current(context_);
  (shared_.is_pinned(kind) ? driver.free_host : driver.free_device)(start);
}

bool cuda_device::is_pageable(const void *address) {
  const context::scope current(context_);
  int owner = 0;
  return driver.query_pointer(&owner, pointer_attribute::device, address) == status::invalid_value;
}

std::uint64_t cuda_device::free_memory() {
  const context::scope current(context_);
  std::size_t available = 0, total = 0;
  check(driver.memory_info(&available, &total), "asking for the free memory");
  return available;
}

std::unique_ptr<stream> cuda_device::stream_with_priority(int priority) {
  return std::make_unique<cuda_stream>(*this, context_, shared_.is_managed(),
                                       context_.create_stream(priority));
}

std::unique_ptr<marker> cuda_device::make_marker(bool timed) {
  return std::make_unique<event_marker>(context_, timed ? &clock_ : nullptr);
}

/// Machine code runs on later GPUs of its own generation, and PTX on all later ones.
gpu::image_fit cuda_device::fit_of(const abi::variant &code) const {
  const bool is_old_enough = code.architecture <= architecture_;
  if (code.runs_on == abi::target::cubin && is_old_enough && code.architecture / 10 == architecture_ / 10)
    return gpu::image_fit::ready;
  if (code.runs_on == abi::target::cuda_function || (code.runs_on == abi::target::ptx && is_old_enough))
    return gpu::image_fit::needs_compiling;
  return gpu::image_fit::none;
}

void *cuda_device::native() {
  return reinterpret_cast<void *>(static_cast<std::intptr_t>(context_.device()));
}

bool cuda_device::owns_context(void *native) {
  // Asking first spares the other GPUs a context each.
  unsigned flags = 0;
  int active = 0;
  check(driver.context_state(context_.device(), &flags, &active), "asking about a context");
  return active != 0 && context_.handle() == native;
}

std::unique_ptr<stream> cuda_device::adopt_stream(void *native) {
  auto *handle = static_cast<CUstream_st *>(native);
  if (reinterpret_cast<std::uintptr_t>(handle) == stream_per_thread)
    gpu::refuse_stream_per_thread();
  if (is_default(handle))
    return std::make_unique<cuda_stream>(*this, context_, shared_.is_managed(), handle);
  CUctx_st *owner = nullptr;
  check(driver.stream_context(handle, &owner), "asking for a stream's context");
  return owns_context(owner) ? std::make_unique<cuda_stream>(*this, context_, shared_.is_managed(), handle)
                             : nullptr;
}

std::size_t cuda_device::native_bytes(void *start) {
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

} // namespace

discovery discover() {
  if (std::string problem = load_driver(); !problem.empty())
    return {{}, std::move(problem)};
  discovery found{{}, "the NVIDIA driver finds no GPU"};
  found.platforms.push_back({"Falx CUDA", "CUDA " + driver_version(), {}});

  int count = 0;
  check(driver.device_count(&count), "counting GPUs");
  for (int index = 0; index < count; ++index) {
    int handle = 0;
    check(driver.device_at(&handle, index), "listing GPUs");
    auto next = std::make_unique<cuda_device>(handle);
    if (next->architecture() >= abi::nvptx::oldest_architecture)
      found.platforms.front().devices.push_back(std::move(next));
    else
      found.why_none =
          next->specs.name + " has compute capability " + next->specs.version + ", and Falx needs 7.0";
  }
  return found;
}

} // namespace falx::runtime::cuda
