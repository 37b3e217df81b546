// Finds the platforms and their devices.
#include "backends/opencl/backend.hpp"
#include "backends/opencl/device/device.hpp"
#include "core/support/threads.hpp"

#include <cstdlib>

namespace falx::runtime::opencl {
namespace {

/// For the functions that give a list by its count and then its members.
template <class T, class List> std::vector<T> list_by(List list) {
  cl_uint count = 0;
  std::vector<T> all(list(0, nullptr, &count) == CL_SUCCESS ? count : 0);
  if (!all.empty())
    check(list(all.size(), all.data(), nullptr), "listing devices");
  return all;
}

void add_platform(discovery &found, cl_platform_id platform) {
  const auto text = [&](cl_platform_info what) { return query_text(cl.GetPlatformInfo, platform, what); };
  std::vector<cl_device_id> devices = list_by<cl_device_id>(
      [&](auto... rest) { return cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, rest...); });
  std::erase_if(devices, [&](cl_device_id device) {
    const std::string lack = shortcoming_of(device);
    if (!lack.empty())
      found.why_none += (found.why_none.empty() ? "" : ", and ") +
                        query_text(cl.GetDeviceInfo, device, CL_DEVICE_NAME) + " " + lack;
    return !lack.empty();
  });
  if (devices.empty())
    return;
  // PoCL 7 would load a value again behind a barrier, when local memory may hold another.
  if (text(CL_PLATFORM_NAME) == "Portable Computing Language")
    setenv("POCL_PREGION_VALUE_REMAT", "0", /*overwrite=*/0);
  found_platform &next = found.platforms.emplace_back(text(CL_PLATFORM_NAME), text(CL_PLATFORM_VERSION));
  next.vendor = text(CL_PLATFORM_VENDOR);
  const auto shared = std::make_shared<context>(platform, devices);
  for (cl_device_id device : devices)
    next.devices.push_back(std::make_unique<opencl_device>(shared, device));
}

} // namespace

discovery discover() {
  if (std::string problem = load_driver(); !problem.empty())
    return {{}, std::move(problem)};
  const signals_blocked for_new_threads;
  discovery found;
  for (cl_platform_id platform :
       list_by<cl_platform_id>([](auto... all) { return cl.GetPlatformIDs(all...); }))
    add_platform(found, platform);
  if (found.why_none.empty())
    found.why_none = "no OpenCL driver finds a device";
  return found;
}

} // namespace falx::runtime::opencl
