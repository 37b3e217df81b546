#include "core/devices/platform.hpp"

#include "backends/check/hooks.hpp"
#include "core/devices/device_filter.hpp"
#include "core/kernels/kernel.hpp"
#include "core/process/exit.hpp"
#include "core/process/trace.hpp"
#include "core/schedule/async_errors.hpp"
#include "core/support/settings.hpp"

#include <algorithm>

namespace falx::runtime {
namespace {

struct backend_entry {
  backend_names names;
  sycl::backend kind;
  discovery (*discover)();
};

// Among devices of equal score a selector takes the first.
constexpr backend_entry backends[] = {
    {{"cuda", "gpu", {}}, sycl::backend::cuda, discover_cuda},
    {{"cpu", "cpu", {"opencl", "native_cpu"}}, sycl::backend::cpu, discover_cpu},
};

constexpr backend_entry checker = {backends[1].names, sycl::backend::cpu, check::discover};

constinit std::atomic<const machine *> started{nullptr};

void add_platform(machine &found, const backend_entry &entry, const device_filter &filter, unsigned &count) {
  const std::string name(entry.names.name);
  if (!filter.may_allow(entry.names)) {
    found.absences.push_back(name + ": hidden by " + filter.source());
    return;
  }
  discovery result;
  try {
    result = entry.discover();
  } catch (const sycl::exception &error) {
    if (error.code() == sycl::errc::invalid) // A wrong setting must not quietly send the work elsewhere.
      throw;
    result.why_none = error.what();
  }

  auto platform = std::make_unique<platform_state>(
      platform_state{entry.kind, result.platform_name, result.platform_version, {}, {}});
  for (unsigned number = 0; number < result.devices.size() && count < max_devices; ++number)
    if (filter.allows(entry.names, number))
      platform->devices.push_back(new device_state(*platform, std::move(result.devices[number]), count++));

  if (result.devices.empty()) {
    found.absences.push_back(name + ": " + result.why_none);
  } else if (platform->devices.empty()) {
    found.absences.push_back(name + ": has devices 0 to " + std::to_string(result.devices.size() - 1) +
                             ", all hidden by " + filter.source());
  } else {
    platform->default_context = make_context(platform->devices, {}, {});
    found.platforms.push_back(platform.release());
  }
}

const machine *start_backends() {
  std::vector<backend_names> known;
  for (const backend_entry &entry : backends)
    known.push_back(entry.names);
  const device_filter filter(setting("FALX_DEVICE"), setting("ONEAPI_DEVICE_SELECTOR"), known);
  check_switches();
  start_tracing();

  auto found = std::make_unique<machine>();
  unsigned count = 0;
  for (const backend_entry &entry :
       check::active ? std::span(&checker, 1) : std::span<const backend_entry>(backends))
    add_platform(*found, entry, filter, count);
  install_exit_handler();
  started.store(found.get(), std::memory_order_release);
  return found.release();
}

} // namespace

const machine &this_machine() {
  static const machine *const found = start_backends();
  return *found;
}

void drain_devices() noexcept {
  if (const machine *found = started.load(std::memory_order_acquire))
    for (const platform_state *platform : found->platforms)
      for (device_state *device : platform->devices)
        ignoring_errors([&] { device->drain(); });
}

const char *name_of(sycl::backend kind) noexcept {
  const auto *entry = std::ranges::find(backends, kind, &backend_entry::kind);
  return entry == std::end(backends) ? "a backend that Falx lacks" : entry->names.name.data();
}

core_optimisations::core_optimisations()
    : lazy_markers(enabled("lazy-markers")), copy_streams(enabled("copy-streams")),
      memory_pool(enabled("memory-pool") && !check::active), in_place_buffers(enabled("in-place-buffers")),
      packing(enabled("packing")) {}

device_state::device_state(platform_state &owner, std::unique_ptr<device> found, unsigned number)
    : platform(owner), backend(std::move(found)), specs(backend->specs), index(number),
      markers(*backend, false), timed_markers(*backend, true), buffer_memory(this, memory_kind::device),
      device_scratch(this, memory_kind::device), host_scratch(this, memory_kind::host) {}

timeline &device_state::take_timeline() {
  {
    // One that still has work would hold up its new queue.
    const std::scoped_lock lock(mutex_);
    const auto idle = std::ranges::find_if(spare_timelines_, &timeline::poll_all);
    if (idle != spare_timelines_.end()) {
      timeline &line = **idle;
      spare_timelines_.erase(idle);
      return line;
    }
  }
  std::unique_ptr<stream> made = backend->make_stream();
  std::call_once(preloaded_, preload_kernels, *this);
  const std::scoped_lock lock(mutex_);
  return *timelines_.emplace_back(new timeline(*this, std::move(made)));
}

void device_state::give_back(timeline &line) {
  const std::scoped_lock lock(mutex_);
  spare_timelines_.push_back(&line);
}

timeline &device_state::timeline_over(std::unique_ptr<stream> adopted) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(timelines_, adopted->native(), &timeline::native);
  timeline &line =
      known != timelines_.end() ? **known : *timelines_.emplace_back(new timeline(*this, std::move(adopted)));
  line.expose();
  return line;
}

timeline &device_state::service_timeline() {
  timeline *line = service_.load(std::memory_order_acquire);
  if (line)
    return *line;
  timeline &made = take_timeline();
  if (service_.compare_exchange_strong(line, &made))
    return made;
  give_back(made);
  return *line;
}

void device_state::drain() {
  std::unique_lock lock(mutex_);
  for (std::size_t n = 0; n < timelines_.size(); ++n) { // NOLINT(modernize-loop-convert): it may grow.
    timeline *line = timelines_[n];
    lock.unlock();
    line->wait_issued();
    lock.lock();
  }
}

bool context_state::contains(const device_state &device) const noexcept {
  return std::ranges::find(devices, &device) != devices.end();
}

handle<context_state> make_context(std::vector<device_state *> devices, sycl::async_handler on_error,
                                   const sycl::property_list &properties) {
  if (devices.empty())
    fail(sycl::errc::invalid, "a context needs at least one device");
  for (const device_state *device : devices)
    if (&device->platform != &devices.front()->platform)
      fail(sycl::errc::invalid, "a context cannot hold both '%s' and '%s': they are of different platforms",
           devices.front()->specs.name.c_str(), device->specs.name.c_str());
  return handle(new context_state{1, std::move(devices), std::move(on_error), properties});
}

void retain(context_state *context) noexcept { context->handles.fetch_add(1, std::memory_order_relaxed); }

void release(context_state *context) noexcept {
  if (context->handles.fetch_sub(1, std::memory_order_acq_rel) == 1)
    delete context;
}

device_shape shape_of(const device_state &device) noexcept {
  const device_specs &specs = device.specs;
  return {device.has(sycl::aspect::cpu), specs.compute_units, specs.max_group_size, specs.local_memory_bytes};
}

} // namespace falx::runtime
