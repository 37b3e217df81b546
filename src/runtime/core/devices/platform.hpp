// What core keeps for each platform, device and context.
#pragma once

#include "core/devices/backend.hpp"
#include "core/memory/block_pool.hpp"
#include "core/schedule/timeline.hpp"

#include <falx/api/backend.hpp>
#include <falx/api/property_list.hpp>

#include <atomic>
#include <string>
#include <vector>

namespace falx::runtime {

/// Over all platforms. Further devices are left out.
inline constexpr std::size_t max_devices = 32;

struct device_state {
  device_state(platform_state &owner, std::unique_ptr<device> found, unsigned number);

  bool has(sycl::aspect aspect) const noexcept { return specs.aspects.contains(aspect); }

  timeline &take_timeline();
  void give_back(timeline &line);
  /// The timeline over the user's stream, which is never given back.
  timeline &timeline_over(std::unique_ptr<stream> adopted);
  /// For copies that belong to no queue.
  timeline &service_timeline();
  /// Waits for all that is issued to the device.
  void drain();

  platform_state &platform;
  const std::unique_ptr<device> backend;
  const device_specs &specs;
  const unsigned index; ///< Below `max_devices`.

  marker_pool markers;
  marker_pool timed_markers;
  block_pool buffer_memory;
  block_pool device_scratch;
  block_pool host_scratch;

private:
  std::once_flag preloaded_;
  std::mutex mutex_;
  std::vector<timeline *> timelines_;
  std::vector<timeline *> spare_timelines_;
  std::atomic<timeline *> service_{nullptr};
};

struct context_state {
  bool contains(const device_state &device) const noexcept;

  std::atomic<std::uint32_t> handles{1};
  std::vector<device_state *> devices;
  sycl::async_handler on_error;
  sycl::property_list properties;
};

handle<context_state> make_context(std::vector<device_state *> devices, sycl::async_handler on_error,
                                   const sycl::property_list &properties);

struct platform_state {
  sycl::backend kind;
  std::string name;
  std::string version;
  std::vector<device_state *> devices; ///< At least one.
  handle<context_state> default_context;
};

struct machine {
  std::vector<platform_state *> platforms; ///< Those of GPUs first.
  std::vector<std::string> absences;       ///< Why other devices are missing, a sentence each.
};

/// Starts the backends on the first call. Throws if the settings that choose devices make no sense.
const machine &this_machine();

/// Waits for all that is issued to any device, and starts no backend.
void drain_devices() noexcept;

const char *name_of(sycl::backend kind) noexcept;

/// Core's own optimisations, under the names that `FALX_DISABLE` knows them by.
struct core_optimisations {
  core_optimisations();
  bool lazy_markers;
  bool copy_streams;
  bool memory_pool;
  bool in_place_buffers;
  bool packing;
};

inline const core_optimisations &optimisations() { return immortal<core_optimisations>(); }

} // namespace falx::runtime
