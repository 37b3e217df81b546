// Platforms, devices, contexts and queues.
#include "backends/opencl/interop/devices.hpp"

#include "backends/spirv_common/stand_ins.hpp"
#include "core/support/immortal.hpp"

#include <algorithm>

namespace falx::runtime {
namespace opencl {
namespace {

struct users_contexts {
  std::mutex mutex;
  std::map<cl_context, std::vector<device_state *>> stand_ins;
};

const std::vector<device_state *> &stand_ins_for(cl_context users,
                                                 const std::vector<device_state *> &devices) {
  auto &known = immortal<users_contexts>();
  const std::scoped_lock lock(known.mutex);
  if (const auto found = known.stand_ins.find(users); found != known.stand_ins.end())
    return found->second;
  std::vector<cl_device_id> ids(devices.size());
  std::ranges::transform(devices, ids.begin(), [](device_state *device) { return backend_of(*device).id; });
  const auto shared = std::make_shared<context>(backend_of(*devices.front()).home->platform, ids, users);
  return known.stand_ins[users] = spirv::make_stand_ins(devices, [&](device_state &device) {
           return std::make_unique<opencl_device>(shared, backend_of(device).id);
         });
}

} // namespace

opencl_device &backend_of(device_state &device) {
  native_of(sycl::backend::opencl, device);
  return static_cast<opencl_device &>(*device.backend);
}

opencl_device &backend_of(context_state &context) {
  return backend_of(context.worker_for(*context.devices.front()));
}

void check_context(cl_context owner, context_state &context, const char *what) {
  if (!backend_of(context).home->is(owner))
    fail(sycl::errc::invalid, "the %s belongs to another OpenCL context than the sycl::context", what);
}

} // namespace opencl

using opencl::cl;

cl_platform_id opencl_object(platform_state &platform) {
  return opencl::backend_of(*platform.devices.front()).home->platform;
}

cl_device_id opencl_object(device_state &device) { return opencl::backend_of(device).id; }

cl_context opencl_object(context_state &context) {
  return opencl::retained(opencl::backend_of(context).home->handle());
}

cl_command_queue opencl_object(queue_state &queue) {
  return opencl::retained(static_cast<cl_command_queue>(native_of(sycl::backend::opencl, queue)));
}

platform_state &over_opencl(cl_platform_id platform) {
  for (platform_state *each : spirv::platforms_of(sycl::backend::opencl))
    if (opencl_object(*each) == platform)
      return *each;
  fail(sycl::errc::invalid, "the program sees no device of the OpenCL platform %p; falx-info says why",
       static_cast<void *>(platform));
}

handle<context_state> over_opencl(cl_context context, handle<error_handler> on_error) {
  for (platform_state *platform : spirv::platforms_of(sycl::backend::opencl))
    if (platform->devices.front()->backend->owns_context(context))
      return make_context(platform->devices, std::move(on_error), {});
  std::vector<device_state *> devices;
  for (cl_device_id id : opencl::query_all<cl_device_id>(cl.GetContextInfo, context, CL_CONTEXT_DEVICES))
    devices.push_back(&device_over(sycl::backend::opencl, id));
  handle<context_state> made = make_context(devices, std::move(on_error), {});
  made->stand_ins = opencl::stand_ins_for(context, devices);
  return made;
}

bool opencl_has_extension(platform_state &platform, const char *name) {
  cl_platform_id id = opencl_object(platform);
  return opencl::lists(opencl::query_text(cl.GetPlatformInfo, id, CL_PLATFORM_EXTENSIONS), name);
}

std::uint32_t opencl_reference_count(opencl_type type, void *object) {
  spirv::platforms_of(sycl::backend::opencl);
  const auto count = [&]<class Handle, class... Rest>(cl_int (*function)(Handle, Rest...), cl_uint what) {
    return opencl::query<cl_uint>(function, static_cast<Handle>(object), what);
  };
  switch (type) {
  case opencl_type::context:
    return count(cl.GetContextInfo, CL_CONTEXT_REFERENCE_COUNT);
  case opencl_type::queue:
    return count(cl.GetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT);
  case opencl_type::event:
    return count(cl.GetEventInfo, CL_EVENT_REFERENCE_COUNT);
  case opencl_type::memory:
    return count(cl.GetMemObjectInfo, CL_MEM_REFERENCE_COUNT);
  case opencl_type::program:
    return count(cl.GetProgramInfo, CL_PROGRAM_REFERENCE_COUNT);
  case opencl_type::kernel:
    return count(cl.GetKernelInfo, CL_KERNEL_REFERENCE_COUNT);
  case opencl_type::device:
    return count(cl.GetDeviceInfo, CL_DEVICE_REFERENCE_COUNT);
  }
  __builtin_unreachable();
}

} // namespace falx::runtime
