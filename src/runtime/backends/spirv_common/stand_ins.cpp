#include "backends/spirv_common/stand_ins.hpp"

#include "core/process/machine.hpp"

#include <mutex>

namespace falx::runtime::spirv {

std::vector<device_state *>
make_stand_ins(std::span<device_state *const> devices,
               const std::function<std::unique_ptr<runtime::device>(device_state &)> &make_backend) {
  static constinit std::mutex mutex;
  static constinit unsigned first_index = max_devices; // The machine's own devices count from zero.
  std::size_t needed = devices.size();
  for (const platform_state *platform : this_machine().platforms)
    needed += platform->devices.size();
  const std::scoped_lock lock(mutex);
  if (first_index < needed)
    fail(sycl::errc::runtime,
         "a program can use %zu devices, and each native context that it has made counts its own again; "
         "make fewer contexts, or take SYCL's by get_native",
         max_devices);
  auto *platform = new platform_state(devices.front()->platform);
  platform->devices.clear();
  for (device_state *device : devices)
    platform->devices.emplace_back(new device_state(*platform, make_backend(*device), --first_index))
        ->original = device;
  return platform->devices;
}

std::vector<platform_state *> platforms_of(sycl::backend kind) {
  std::vector<platform_state *> platforms = this_machine().platforms;
  std::erase_if(platforms, [&](const platform_state *each) { return each->kind != kind; });
  if (platforms.empty())
    fail(sycl::errc::backend_mismatch, "the program sees no device of %s; falx-info says why", name_of(kind));
  return platforms;
}

} // namespace falx::runtime::spirv
