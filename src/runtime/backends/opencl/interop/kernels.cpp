// Programs and kernels. One that the user has built gets a descriptor, so that bundles and queries treat it
// like any other, and is launched as a native command.
#include "api/specialization.hpp"
#include "backends/gpu_common/kernel.hpp"
#include "backends/opencl/device/module.hpp"
#include "backends/opencl/interop/devices.hpp"
#include "core/kernels/kernel.hpp"
#include "core/submit/command_group.hpp"
#include "core/support/immortal.hpp"

#include <algorithm>
#include <list>

namespace falx::runtime {
namespace opencl {
namespace {

struct imported_kernel {
  explicit imported_kernel(cl_kernel users)
      : handle(users), name(query_text(cl.GetKernelInfo, users, CL_KERNEL_FUNCTION_NAME)) {
    code.runs_on = abi::target::imported;
    code.code = users;
    code.symbol = name.c_str();
    compiled.version = descriptor.version = abi::version;
    compiled.slot_count = query<cl_uint>(cl.GetKernelInfo, users, CL_KERNEL_NUM_ARGS);
    compiled.variants = &code;
    compiled.variant_count = 1;
    descriptor.kind = abi::kernel_kind::nd_range;
    descriptor.spelling = name.c_str();
    descriptor.name_key = &descriptor;
    descriptor.compiled = &compiled;
  }
  imported_kernel(const imported_kernel &) = delete;
  imported_kernel &operator=(const imported_kernel &) = delete;
  ~imported_kernel() { unload_kernel(descriptor); }

  const owned<cl_kernel> handle;
  const std::string name;
  abi::variant code{};
  abi::compiled_kernel compiled{};
  abi::kernel_descriptor descriptor{};
};

struct imported_bundle final : bundle {
  void add(cl_program program) {
    check_context(query<cl_context>(cl.GetProgramInfo, program, CL_PROGRAM_CONTEXT), *context, "cl_program");
    if (std::ranges::count(programs, owned<cl_program>(program)) == 0)
      programs.emplace_back(program);
  }

  void add(cl_kernel kernel) {
    add(query<cl_program>(cl.GetKernelInfo, kernel, CL_KERNEL_PROGRAM));
    descriptors.push_back(&imported.emplace_back(kernel).descriptor);
    kernels = {descriptors.data(), descriptors.size()};
  }

  void add_kernels_of(cl_program program, sycl::errc failure) {
    add(program);
    for (device_state *device : devices)
      if (const opencl_device &on = backend_of(*device);
          query<cl_program_binary_type>(cl.GetProgramBuildInfo, program, on.id, CL_PROGRAM_BINARY_TYPE) !=
          CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        build(program, on, "building a cl_program", failure);
    std::vector<cl_kernel> made(query<std::size_t>(cl.GetProgramInfo, program, CL_PROGRAM_NUM_KERNELS));
    if (!made.empty())
      check(cl.CreateKernelsInProgram(program, made.size(), made.data(), nullptr), "creating kernels");
    for (cl_kernel kernel : made)
      add(owned<cl_kernel>(kernel, /*add_ref=*/false).get());
  }

  std::vector<owned<cl_program>> programs;
  std::list<imported_kernel> imported;
  std::vector<abi::kernel_descriptor *> descriptors;
  std::vector<device_state *> own_devices;
  specialization_values own_values;
};

cl_kernel handle_of(bundle &kernels, abi::kernel_descriptor &kernel) {
  backend_of(*kernels.context);
  const auto *device =
      std::ranges::find_if(kernels.devices, [&](device_state *each) { return is_compatible(*each, kernel); });
  loaded_kernel &loaded = load_kernel(
      kernels.context->worker_for(**(device == kernels.devices.end() ? kernels.devices.begin() : device)),
      kernel);
  return static_cast<opencl_function &>(static_cast<gpu::kernel &>(loaded).general_function()).handle.get();
}

std::vector<command_group::argument> &arguments_of(command_group &group) {
  if (group.queue->device.platform.kind != sycl::backend::opencl)
    fail(
        sycl::errc::feature_not_supported,
        "only a kernel that was imported from OpenCL is given arguments; a function object captures its own");
  return group.arguments;
}

class imported_launch final : public host_function {
public:
  imported_launch(cl_kernel kernel, std::vector<command_group::argument> arguments,
                  const imported_shape &shape)
      : kernel_(kernel), arguments_(std::move(arguments)), shape_(shape) {}

  void run(command &running) override {
    if (std::ranges::count(shape_.global, 0U) != 0)
      return;
    opencl_device &device = backend_of(running.line->owner());
    auto *queue = static_cast<cl_command_queue>(native_queue(sycl::backend::opencl, running));
    const std::scoped_lock lock(immortal<launching>().mutex);
    for (const command_group::argument &each : arguments_)
      if (const cl_int result = pass(each, device); result != CL_SUCCESS)
        fail_while("setting argument " + std::to_string(each.index) + " of a kernel", result,
                   sycl::errc::kernel_argument);
    std::uint64_t never = 0;
    device.home->open_memory_to(kernel_.get(), never);
    constexpr std::string_view doing = "launching an imported kernel";
    check(cl.EnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr), doing); // The queue may be out of order.
    check(cl.EnqueueNDRangeKernel(queue, kernel_.get(), shape_.dimensions, shape_.offset, shape_.global,
                                  shape_.local[0] == 0 ? nullptr : shape_.local, 0, nullptr, nullptr),
          doing);
    check(cl.Flush(queue), doing);
  }

private:
  /// The arguments are a kernel's own state, and one kernel may have been imported twice.
  struct launching {
    std::mutex mutex;
  };

  cl_int pass(const command_group::argument &given, opencl_device &device) const {
    if (given.address && given.bytes != 0) {
      cl_mem buffer = device.lend_buffer(given.address, given.bytes);
      return cl.SetKernelArg(kernel_.get(), given.index, sizeof(cl_mem), static_cast<void *>(&buffer));
    }
    if (given.bytes == 0)
      return device.home->pass_pointer(kernel_.get(), given.index, given.address);
    return cl.SetKernelArg(kernel_.get(), given.index, given.bytes,
                           given.value.empty() ? nullptr : given.value.data());
  }

  const owned<cl_kernel> kernel_;
  const std::vector<command_group::argument> arguments_;
  const imported_shape shape_;
};

} // namespace
} // namespace opencl

cl_kernel opencl_object(bundle &kernels, abi::kernel_descriptor &kernel) {
  return opencl::retained(opencl::handle_of(kernels, kernel));
}

list<cl_program> opencl_object(bundle &kernels) {
  opencl::backend_of(*kernels.context);
  std::vector<cl_program> programs;
  for (abi::kernel_descriptor *kernel : kernels.kernels)
    if (auto *program = opencl::query<cl_program>(opencl::cl.GetKernelInfo,
                                                  opencl::handle_of(kernels, *kernel), CL_KERNEL_PROGRAM);
        std::ranges::count(programs, program) == 0)
      programs.push_back(program);
  std::ranges::for_each(programs, opencl::retained<_cl_program>);
  return opencl::as_list(std::move(programs));
}

handle<bundle> over_opencl(view<cl_program> programs, view<cl_kernel> kernels, context_state &context,
                           view<device_state *> devices, sycl::errc failure) {
  opencl::backend_of(context);
  auto *made = new opencl::imported_bundle;
  handle<bundle> owner(made);
  made->context = handle<context_state>::share(&context);
  made->own_devices.assign(devices.begin(), devices.end());
  made->devices = {made->own_devices.data(), devices.count};
  made->values = &made->own_values;
  for (cl_program program : programs)
    made->add_kernels_of(program, failure);
  for (cl_kernel kernel : kernels)
    made->add(kernel);
  return owner;
}

void set_argument(command_group &group, int index, argument_kind kind, const void *start, std::size_t bytes) {
  command_group::argument &added = opencl::arguments_of(group).emplace_back(index, bytes);
  const auto *first = static_cast<const std::byte *>(start);
  if (kind == argument_kind::value)
    added.value.assign(first, first + bytes);
  else if (kind == argument_kind::pointer)
    added = {index, 0, const_cast<void *>(start)};
}

void set_argument(command_group &group, int index, const requirement &need) {
  opencl::arguments_of(group).emplace_back(index, need.bytes,
                                           require(group, need, side::device) + need.offset);
}

void launch_imported(command_group &group, bundle &kernels, abi::kernel_descriptor &kernel,
                     const imported_shape &shape) {
  if (!is_imported(kernel))
    fail(sycl::errc::feature_not_supported,
         "the kernel %s cannot be launched as a kernel object; pass its function object",
         display_name(kernel).c_str());
  if (group.queue->device.platform.kind != sycl::backend::opencl ||
      opencl::backend_of(group.queue->device).home != opencl::backend_of(*kernels.context).home)
    fail(sycl::errc::invalid, "the kernel %s belongs to another context than the queue", kernel.spelling);
  auto *users = static_cast<cl_kernel>(const_cast<void *>(kernel.compiled->variants->code));
  native_command(group, new opencl::imported_launch(users, std::move(group.arguments), shape));
}

} // namespace falx::runtime
