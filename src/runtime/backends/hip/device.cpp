// One AMD GPU.
#include "backends/gpu_common/shared_memory.hpp"
#include "backends/hip/backend.hpp"
#include "backends/hip/marker.hpp"
#include "backends/hip/module.hpp"
#include "backends/hip/stream.hpp"
#include "core/schedule/stops.hpp"

#include <falx/abi/targets/amdgpu.hpp>

#include <algorithm>
#include <charconv>

namespace falx::runtime::hip {
namespace {

constexpr std::uint32_t amd_vendor_id = 0x1002;
/// The hardware counts the threads along an axis in 32 bits.
constexpr std::array<std::uint64_t, abi::axes> max_grid = {UINT32_MAX / abi::max_group_size, 65535, 65535};

gpu::traits traits_of(const context &own) {
  return {.largest_closure_parameter = abi::amdgpu::largest_closure_parameter,
          .allocation_alignment = 256,
          .allocation_granule = std::size_t{2} << 20,
          .variant_setting = "FALX_HIP_VARIANT",
          .keeps_blocks_resident = own.query(device_attribute::cooperative_launch) != 0};
}

/// Zero unless the name is one such as "gfx90a".
std::uint32_t number_of(std::string_view architecture) {
  std::uint32_t number = 0;
  if (architecture.starts_with("gfx"))
    std::from_chars(architecture.data() + 3, architecture.data() + architecture.size(), number, 16);
  return number;
}

device_specs describe(const context &own) {
  using enum device_attribute;
  using enum sycl::aspect;
  device_properties properties{};
  check(own.call(driver.describe_device, &properties, own.device()), "describing a GPU");
  const std::string_view target = properties.architecture;
  device_specs specs;
  specs.version = target.substr(0, target.find(':'));
  specs.name = properties.name[0] != '\0' ? properties.name : "AMD " + specs.version;
  specs.vendor = "Advanced Micro Devices, Inc.";
  specs.vendor_id = amd_vendor_id;
  specs.driver_version = "HIP " + driver_version();
  specs.aspects =
      detail::universal_aspects | abi::aspect_set(gpu, usm_shared_allocations, online_compiler, online_linker,
                                                  ext_intel_device_info_uuid, ext_intel_pci_address,
                                                  ext_intel_memory_clock_rate, ext_intel_memory_bus_width,
                                                  ext_intel_max_mem_bandwidth);
  if (own.query(host_native_atomics) != 0)
    specs.aspects |= abi::aspect_set(usm_atomic_host_allocations, usm_atomic_shared_allocations);

  specs.compute_units = own.query(compute_units);
  specs.clock_mhz = own.query(clock_khz) / 1000;
  specs.timer_resolution_ns = 1000;
  specs.max_group_size = std::min(own.query(max_threads_per_block), abi::max_group_size);
  for (int axis = 0; axis < abi::axes; ++axis)
    specs.max_local[axis] = own.query(max_block_x, axis);
  specs.max_groups = max_grid;
  for (std::size_t lanes = abi::amdgpu::wave_size(number_of(specs.version));
       lanes >= abi::amdgpu::least_sub_group_size; lanes /= 2)
    specs.sub_group_sizes.push_back(lanes);

  specs.memory_bytes = properties.memory_bytes;
  specs.cache_bytes = own.query(l2_cache_bytes);
  specs.cache_line_bytes = 128;
  specs.local_memory_bytes = own.query(max_shared_bytes);
  specs.dedicated_local_memory = true;
  specs.has_own_globals = true;
  specs.error_correction = own.query(ecc_enabled) != 0;
  return specs;
}

class hip_device final : public gpu::device {
public:
  explicit hip_device(const context &own)
      : device(traits_of(own)), context_(own),
        shared_(own.query(device_attribute::concurrent_managed_access) != 0) {
    specs = describe(context_);
    architecture_ = number_of(specs.version);
  }

  void *allocate_from_driver(memory_kind kind, std::size_t bytes) override;
  void free_to_driver(memory_kind kind, void *start) noexcept override {
    // If this fails, the device is lost or the driver has shut down, and the memory went with it.
    context_.call(shared_.is_pinned(kind) ? driver.free_host : driver.free_device, start);
  }
  bool is_pageable(const void *address) override { return !owner_of(address); }
  std::uint64_t free_memory() override;
  bool has_driver_to_itself() override { return !driver_has_other_users(); }

  std::unique_ptr<stream> make_stream() override { return stream_over(context_.create_stream()); }
  std::unique_ptr<marker> make_marker(bool timed) override {
    return std::make_unique<event_marker>(context_, timed ? &clock_ : nullptr);
  }

  gpu::image_fit fit_of(const abi::variant &code) const override {
    const bool fits = code.runs_on == abi::target::amdgpu && code.architecture == architecture_;
    return fits ? gpu::image_fit::ready : gpu::image_fit::none;
  }
  std::unique_ptr<gpu::module> load_image(const abi::kernel_descriptor &kernel, const abi::variant &code,
                                          bool has_other_image) override;
  std::string target_name() const override { return "hip:" + specs.version; }
  std::uint64_t *address_of_stop_cell(std::uint64_t *cell) const override {
    return stop_cells_ + (cell - stop_cells().data());
  }

  hardware_facts describe_hardware() override;
  bool can_reach(runtime::device &peer, bool with_atomics) override;
  void set_access(runtime::device &peer, bool enabled) override;

  void *enter() override { return as_handle(context_.enter()); }
  void leave(void *previous) noexcept override {
    driver.set_device(static_cast<int>(reinterpret_cast<std::intptr_t>(previous)));
  }
  void *native() override { return as_handle(context_.device()); }
  void *native_context() override;
  bool owns_context(void *native) override { return native == native_context(); }
  std::unique_ptr<stream> adopt_stream(void *native) override;
  std::size_t native_bytes(void *start) override;

  std::uint32_t architecture() const { return architecture_; }

private:
  static void *as_handle(int device) { return reinterpret_cast<void *>(static_cast<std::intptr_t>(device)); }
  static int number_of_peer(runtime::device &peer) {
    return static_cast<hip_device &>(peer).context_.device();
  }

  std::unique_ptr<stream> stream_over(ihipStream_t *handle) {
    return std::make_unique<hip_stream>(*this, context_, shared_.is_managed(), handle);
  }
  /// The GPU that the memory was allocated for, unless HIP does not know the address.
  std::optional<int> owner_of(const void *address) const;
  void map_stop_cells();

  const context context_;
  gpu::shared_memory shared_;
  event_marker::clock clock_{context_};
  std::uint32_t architecture_ = 0;
  std::once_flag mapped_stop_cells_;
  std::uint64_t *stop_cells_ = nullptr; ///< Where this GPU sees core's.
};

void *hip_device::allocate_from_driver(memory_kind kind, std::size_t bytes) {
  void *start = nullptr;
  status result = status::out_of_memory;
  if (shared_.is_pinned(kind))
    result = context_.call(driver.allocate_host, &start, bytes, host_portable_and_mapped);
  else if (kind == memory_kind::device)
    result = context_.call(driver.allocate_device, &start, bytes);
  else if (shared_.may_manage(*this, bytes))
    result = context_.call(driver.allocate_managed, &start, bytes, managed_attach_global);
  // Nothing but the size can be the invalid value.
  if (result == status::out_of_memory || result == status::invalid_value)
    return nullptr;
  check(result, "allocating memory");
  return start;
}

std::optional<int> hip_device::owner_of(const void *address) const {
  int owner = -1;
  const bool had_no_error = context_.call(driver.last_error) == status::success;
  const status result =
      context_.call(driver.query_pointer, &owner, pointer_attribute::device, const_cast<void *>(address));
  if (result != status::success && had_no_error) // The user's own HIP code would take it for its own.
    context_.call(driver.take_last_error);
  return result == status::success && owner >= 0 ? std::optional(owner) : std::nullopt;
}

std::uint64_t hip_device::free_memory() {
  std::size_t available = 0, total = 0;
  check(context_.call(driver.memory_info, &available, &total), "asking for the free memory");
  return available;
}

/// Memory of HIP's own would be gone after `hipDeviceReset`, and at exit, when the cells are still read.
void hip_device::map_stop_cells() {
  static constinit std::once_flag registered;
  constexpr std::string_view doing = "mapping the memory in which kernels report that they stopped";
  const std::span cells = stop_cells();
  std::call_once(registered, [&] {
    check(context_.call(driver.register_host, cells.data(), cells.size_bytes(), host_portable_and_mapped),
          doing);
  });
  void *address = nullptr;
  check(context_.call(driver.address_on_device, &address, cells.data(), 0), doing);
  stop_cells_ = static_cast<std::uint64_t *>(address);
}

std::unique_ptr<gpu::module> hip_device::load_image(const abi::kernel_descriptor &kernel,
                                                    const abi::variant &code, bool /*has_other_image*/) {
  if (kernel.compiled->stop_count != 0) {
    learn_stops(*kernel.compiled);
    std::call_once(mapped_stop_cells_, [&] { map_stop_cells(); });
  }
  return std::make_unique<hip_module>(context_, kernel, code);
}

hardware_facts hip_device::describe_hardware() {
  device_uuid uuid{};
  char address[32] = {};
  check(context_.call(driver.identify_device, &uuid, context_.device()), "describing a GPU");
  check(context_.call(driver.locate_device, address, sizeof address - 1, context_.device()),
        "describing a GPU");
  return {.uuid = std::to_array(uuid.bytes),
          .pci_address = address,
          .memory_clock_khz = context_.query(device_attribute::memory_clock_khz),
          .memory_bus_bits = context_.query(device_attribute::memory_bus_bits)};
}

bool hip_device::can_reach(runtime::device &peer, bool with_atomics) {
  const auto has = [&](peer_attribute attribute) {
    int value = 0;
    check(context_.call(driver.query_peer, &value, attribute, context_.device(), number_of_peer(peer)),
          "asking about a peer");
    return value != 0;
  };
  return has(peer_attribute::access) && (!with_atomics || has(peer_attribute::atomics));
}

void hip_device::set_access(runtime::device &peer, bool enabled) {
  const status result = enabled ? context_.call(driver.enable_peer, number_of_peer(peer), 0)
                                : context_.call(driver.disable_peer, number_of_peer(peer));
  // The program's own HIP code, or a library's, may have done the same.
  if (result != status::peer_access_enabled && result != status::peer_access_not_enabled)
    check(result, "changing the access to a peer");
}

void *hip_device::native_context() {
  ihipCtx_t *handle = nullptr;
  check(context_.call(driver.retain_context, &handle, context_.device()), "asking for a context");
  return handle;
}

std::unique_ptr<stream> hip_device::adopt_stream(void *native) {
  auto *handle = static_cast<ihipStream_t *>(native);
  if (reinterpret_cast<std::uintptr_t>(handle) == stream_per_thread)
    gpu::refuse_stream_per_thread();
  int owner = context_.device(); // The handles below that one mean the default stream of the current device.
  if (reinterpret_cast<std::uintptr_t>(handle) > stream_per_thread)
    check(context_.call(driver.stream_device, handle, &owner), "asking for a stream's device");
  return owner == context_.device() ? stream_over(handle) : nullptr;
}

std::size_t hip_device::native_bytes(void *start) {
  if (owner_of(start) != context_.device())
    return 0;
  void *first = nullptr;
  std::size_t bytes = 0;
  check(context_.call(driver.allocation_around, &first, &bytes, start), "asking about memory");
  return static_cast<std::size_t>(static_cast<std::byte *>(first) + bytes - static_cast<std::byte *>(start));
}

} // namespace

/// Many processors have a small GPU built in. It must not become the default device of a program that has no
/// code for it.
discovery discover() {
  if (std::string problem = load_driver(); !problem.empty())
    return {{}, std::move(problem)};
  discovery found{{}, "ROCm finds no GPU"};
  found.platforms.push_back({"Falx HIP", "HIP " + driver_version(), {}});

  int count = 0;
  if (const status result = driver.device_count(&count); result != status::no_device)
    check(result, "counting GPUs");
  for (int index = 0; index < count; ++index) {
    auto next = std::make_unique<hip_device>(context(index));
    const std::string it_is = next->specs.name + " is a " + next->specs.version;
    if (std::ranges::count(abi::amdgpu::architectures, next->architecture()) == 0)
      found.why_none = it_is + ", for which Falx makes no code";
    else if (!has_images_for(next->architecture()))
      found.why_none = it_is + "; add " + next->target_name() + " to --falx-targets";
    else
      found.platforms.front().devices.push_back(std::move(next));
  }
  return found;
}

} // namespace falx::runtime::hip
