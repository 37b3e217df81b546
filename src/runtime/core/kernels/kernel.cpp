#include "core/kernels/kernel.hpp"

#include "core/devices/platform.hpp"
#include "core/kernels/globals.hpp"
#include "core/schedule/async_errors.hpp"
#include "core/schedule/graph.hpp"
#include "core/support/process_stage.hpp"
#include "core/support/settings.hpp"

#include <falx/abi/targets/sub_group_size.hpp>

#include <algorithm>
#include <array>

namespace falx::runtime {

struct kernel_list {
  void add(kernel_registration &entry) {
    const std::scoped_lock lock(mutex);
    entry.previous_ = std::exchange(last, &entry);
    if (entry.previous_)
      entry.previous_->next_ = &entry;
  }

  /// Returns whether it was the last of its library, whose entries are next to each other.
  bool remove(const kernel_registration &entry, library_range library) {
    const std::scoped_lock lock(mutex);
    (entry.next_ ? entry.next_->previous_ : last) = entry.previous_;
    if (entry.previous_)
      entry.previous_->next_ = entry.next_;
    return !library.contains(entry.previous_) && !library.contains(entry.next_);
  }

  std::vector<abi::kernel_descriptor *> all() {
    const std::scoped_lock lock(mutex);
    std::vector<abi::kernel_descriptor *> kernels;
    for (const kernel_registration *entry = last; entry; entry = entry->previous_)
      kernels.push_back(entry->kernel_);
    std::ranges::reverse(kernels);
    return kernels;
  }

  std::mutex mutex;
  kernel_registration *last = nullptr;
};

namespace {

#define FALX_NAME(aspect) #aspect,
constexpr const char *aspect_names[] = {FALX_ASPECTS(FALX_NAME)};
#undef FALX_NAME

/// What `kernel_descriptor::runtime_state` points to.
struct kernel_state {
  ~kernel_state() {
    for (const loaded_kernel *one : loaded)
      delete one;
  }
  std::array<std::atomic<loaded_kernel *>, max_devices> loaded{};
};

struct loading {
  std::mutex mutex;
};

/// Sizes by axis, in SYCL's order of dimensions.
template <class Size> std::string spelled(const Size *by_axis, int dimensions) {
  std::string text;
  for (int axis = std::max(dimensions, 1) - 1; axis >= 0; --axis)
    text += std::to_string(by_axis[axis]) + (axis == 0 ? "" : " x ");
  return text;
}

bool fits(const std::uint32_t *local, const device_specs &specs, std::uint32_t max_items) {
  std::uint64_t items = 1;
  for (int axis = 0; axis < abi::axes; ++axis) {
    if (local[axis] > specs.max_local[axis])
      return false;
    items *= std::max(local[axis], 1U);
  }
  return items <= max_items;
}

void check_attributes(const device_state &device, const abi::kernel_descriptor &kernel) {
  const device_specs &specs = device.specs;
  const auto refuse = [&](const std::string &need) {
    fail(sycl::errc::kernel_not_supported, "kernel %s needs %s, which '%s' does not have",
         display_name(kernel).c_str(), need.c_str(), specs.name.c_str());
  };
  if (kernel.version != abi::version || (kernel.compiled && kernel.compiled->version != abi::version))
    fail(sycl::errc::kernel_not_supported, "a kernel was built for another ABI of Falx; rebuild it");
  if (!kernel.compiled)
    return;

  const abi::attributes &asks = kernel.compiled->asks;
  asks.required_aspects.for_each([&](sycl::aspect aspect) {
    const auto number = static_cast<std::size_t>(aspect);
    if (!specs.aspects.contains(aspect))
      refuse("aspect " + (number < std::size(aspect_names) ? aspect_names[number] : std::to_string(number)));
  });
  if (const std::uint32_t size = abi::sub_group_size_on(device.platform.kind, asks);
      size != 0 && std::ranges::count(specs.sub_group_sizes, size) == 0 &&
      std::ranges::count(specs.narrow_sub_group_sizes, size) == 0)
    refuse("sub-groups of " + std::to_string(size) + " items");
  if (!fits(asks.required_local, specs, specs.max_group_size))
    refuse("work-groups of " + spelled(asks.required_local, kernel.dimensions) + " items");
}

[[gnu::noinline]] loaded_kernel &load_first_time(device_state &device, abi::kernel_descriptor &kernel) {
  const std::scoped_lock lock(immortal<loading>().mutex);
  const std::atomic_ref state(kernel.runtime_state);
  if (!state.load())
    state.store(new kernel_state);
  std::atomic<loaded_kernel *> &loaded = static_cast<kernel_state *>(state.load())->loaded[device.index];
  if (!loaded) {
    check_attributes(device, kernel);
    std::unique_ptr<loaded_kernel> made = device.backend->load(kernel);
    if (kernel.compiled)
      for (const abi::global_variable &global :
           std::span(kernel.compiled->globals, kernel.compiled->global_count))
        made->globals.push_back(address_of_global(device, global.host_address, global.size,
                                                  {global.inner_pointers, global.inner_pointer_count}));
    loaded = made.release();
  }
  return *loaded;
}

void check_work_group(const device_specs &specs, const abi::kernel_descriptor &kernel,
                      const kernel_limits &limits, const abi::geometry &shape) {
  const auto refuse = [&](const std::string &why) {
    fail(sycl::errc::nd_range, "kernel %s cannot have work-groups of %s items: %s",
         display_name(kernel).c_str(), spelled(shape.local, kernel.dimensions).c_str(), why.c_str());
  };
  if (!fits(shape.local, specs, limits.max_group_size))
    refuse("on '" + specs.name + "' its limit is " + std::to_string(limits.max_group_size) + " in all, and " +
           spelled(specs.max_local.data(), kernel.dimensions) + " by dimension");
  // A hierarchical kernel loops over its items itself, so its shape does not show how many they are.
  if (kernel.compiled && kernel.kind == abi::kernel_kind::nd_range) {
    const std::uint32_t *required = kernel.compiled->asks.required_local;
    for (int axis = 0; axis < abi::axes; ++axis)
      if (required[axis] != 0 && required[axis] != shape.local[axis])
        refuse("its reqd_work_group_size is " + spelled(required, kernel.dimensions));
  }
  if (shape.local_bytes > limits.max_local_bytes)
    fail(sycl::errc::memory_allocation, "kernel %s asks for %u bytes of local memory, and '%s' has %u for it",
         display_name(kernel).c_str(), shape.local_bytes, specs.name.c_str(), limits.max_local_bytes);
}

void check_cooperation(device_state &device, abi::kernel_descriptor &kernel, const abi::geometry &shape) {
  const std::size_t groups = shape.count[0] * shape.count[1] * shape.count[2];
  const std::size_t size = std::size_t{shape.local[0]} * shape.local[1] * shape.local[2];
  if (groups > 1 && !kernel.is_cooperative)
    fail(sycl::errc::invalid,
         "kernel %s has a barrier of the root group; launch it with the property use_root_sync",
         display_name(kernel).c_str());
  if (const std::size_t most = most_cooperative_groups(device, kernel, size, shape.local_bytes);
      groups > most)
    fail(sycl::errc::nd_range,
         "kernel %s has use_root_sync and %zu work-groups of %zu items, but '%s' runs only %zu of them at "
         "once; "
         "keep within the query max_num_work_groups",
         display_name(kernel).c_str(), groups, size, device.specs.name.c_str(), most);
}

/// Empty if the static object at `address` is being destroyed because the program exits.
library_range library_being_unloaded(const void *address) {
  return process_is(process_stage::running) ? library_around(address) : library_range();
}

void finish_work_of(library_range library) {
  if (!library)
    return;
  finish_commands_of(library);
  drain_timelines();
}

} // namespace

loaded_kernel &load_kernel(device_state &device, abi::kernel_descriptor &kernel) {
  if (void *state = std::atomic_ref(kernel.runtime_state).load(std::memory_order_acquire))
    if (loaded_kernel *loaded =
            static_cast<kernel_state *>(state)->loaded[device.index].load(std::memory_order_acquire))
      return *loaded;
  return load_first_time(device.root(), kernel);
}

void unload_kernel(abi::kernel_descriptor &kernel) noexcept {
  delete static_cast<kernel_state *>(std::atomic_ref(kernel.runtime_state).exchange(nullptr));
}

void preload_kernels(device_state &device) {
  constexpr std::uint64_t budget_ns = 30'000'000; // Little beside the time that starting a GPU takes.
  static constinit std::array<std::atomic<bool>, max_devices> is_done{};
  if (is_done[device.index].exchange(true) || !enabled("preloading"))
    return;
  const std::uint64_t deadline = now_ns() + budget_ns;
  for (abi::kernel_descriptor *kernel : registered_kernels())
    if (device.backend->loads_quickly(*kernel) && now_ns() < deadline)
      ignoring_errors([&] { load_kernel(device, *kernel); }); // A launch would report them.
}

bool check_shape(device_state &device, abi::kernel_descriptor &kernel, const kernel_limits &limits,
                 const abi::geometry &shape) {
  if (std::ranges::count(shape.count, 0U) != 0)
    return false;
  if (has_work_groups(kernel))
    check_work_group(device.specs, kernel, limits, shape);
  std::uint64_t items = 1;
  for (int axis = 0; axis < abi::axes; ++axis)
    if (__builtin_mul_overflow(items, shape.count[axis], &items) ||
        __builtin_mul_overflow(items, shape.local[axis], &items))
      fail(sycl::errc::nd_range, "kernel %s is launched over %s %s, and size_t cannot count so many items",
           display_name(kernel).c_str(), spelled(shape.count, kernel.dimensions).c_str(),
           has_work_groups(kernel) ? "work-groups" : "items");
  if (kernel.is_cooperative || (kernel.compiled && kernel.compiled->asks.has_root_barrier)) [[unlikely]]
    check_cooperation(device, kernel, shape);
  return items != 0;
}

unload_guard::~unload_guard() { finish_work_of(library_being_unloaded(this)); }

kernel_registration::kernel_registration(abi::kernel_descriptor &kernel) noexcept : kernel_(&kernel) {
  immortal<kernel_list>().add(*this);
}

kernel_registration::~kernel_registration() {
  const library_range library = library_being_unloaded(kernel_);
  const bool is_last = immortal<kernel_list>().remove(*this, library);
  if (!library)
    return;
  if (std::atomic_ref(kernel_->runtime_state).load()) {
    finish_work_of(library);
    unload_kernel(*kernel_);
  }
  if (is_last)
    forget_globals_of(library);
}

std::vector<abi::kernel_descriptor *> registered_kernels() { return immortal<kernel_list>().all(); }

std::string display_name(const abi::kernel_descriptor &kernel) {
  constexpr std::string_view opening = "Name = ";
  std::string_view name = kernel.spelling;
  if (const std::size_t start = name.find(opening); start != std::string_view::npos && name.ends_with(']'))
    name = name.substr(start + opening.size(), name.size() - start - opening.size() - 1);
  return std::string(name);
}

bool is_compatible(device_state &device, abi::kernel_descriptor &kernel) {
  try {
    load_kernel(device, kernel);
    return true;
  } catch (const sycl::exception &error) {
    if (error.code() != sycl::errc::kernel_not_supported)
      throw;
    return false;
  }
}

const kernel_limits &limits_of(device_state &device, abi::kernel_descriptor &kernel) {
  return load_kernel(device, kernel).limits;
}

std::uint32_t resident_groups(device_state &device, abi::kernel_descriptor &kernel, std::uint32_t group_size,
                              std::uint32_t local_bytes) {
  return load_kernel(device, kernel).resident_groups(group_size, local_bytes);
}

std::size_t most_cooperative_groups(device_state &device, abi::kernel_descriptor &kernel,
                                    std::size_t group_size, std::size_t local_bytes) {
  if (group_size == 0)
    fail(sycl::errc::invalid, "a work-group of kernel %s cannot have 0 items", display_name(kernel).c_str());
  loaded_kernel &loaded = load_kernel(device, kernel);
  if (group_size > loaded.limits.max_group_size || local_bytes > loaded.limits.max_local_bytes)
    return 0;
  const std::uint32_t groups = loaded.cooperative_groups(group_size, local_bytes);
  return device.parent ? std::min(groups, device.specs.compute_units) : groups;
}

} // namespace falx::runtime
