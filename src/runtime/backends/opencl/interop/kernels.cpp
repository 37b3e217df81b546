// Programs and kernels.
#include "backends/opencl/device/module.hpp"
#include "backends/opencl/interop/devices.hpp"
#include "backends/spirv_common/imported.hpp"

#include <algorithm>

namespace falx::runtime {
namespace opencl {
namespace {

class users_kernel final : public spirv::users_kernel {
public:
  explicit users_kernel(cl_kernel kernel)
      : spirv::users_kernel(sycl::backend::opencl,
                            query_text(cl.GetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
                            query<cl_uint>(cl.GetKernelInfo, kernel, CL_KERNEL_NUM_ARGS)),
        kernel_(kernel) {}

  std::unique_ptr<spirv::function> function_on(spirv::device &target) override {
    return std::make_unique<opencl_function>(static_cast<opencl_device &>(target), kernel_);
  }

  void launch(command &running, spirv::kernel_arguments arguments, const imported_shape &shape) override {
    opencl_device &device = backend_of(running.line->owner());
    auto *queue = static_cast<cl_command_queue>(native_queue(sycl::backend::opencl, running));
    for (const command_group::argument &each : arguments)
      if (const cl_int result = pass(each, device); result != CL_SUCCESS)
        fail_while("setting argument " + std::to_string(each.index) + " of a kernel", result,
                   sycl::errc::kernel_argument);
    std::uint64_t never = 0;
    device.home->open_memory_to(kernel_.get(), never);
    constexpr std::string_view doing = "launching an imported kernel";
    check(cl.EnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr), doing); // The queue may be out of order.
    check(cl.EnqueueNDRangeKernel(queue, kernel_.get(), shape.dimensions, shape.offset, shape.global,
                                  shape.local[0] == 0 ? nullptr : shape.local, 0, nullptr, nullptr),
          doing);
    check(cl.Flush(queue), doing);
  }

private:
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
};

void check_program(cl_program program, bundle &kernels) {
  check_context(query<cl_context>(cl.GetProgramInfo, program, CL_PROGRAM_CONTEXT), *kernels.context,
                "cl_program");
}

void add_kernels_of(cl_program program, spirv::imported_bundle &kernels, sycl::errc failure) {
  check_program(program, kernels);
  for (device_state *device : kernels.devices)
    if (const opencl_device &on = backend_of(*device);
        query<cl_program_binary_type>(cl.GetProgramBuildInfo, program, on.id, CL_PROGRAM_BINARY_TYPE) !=
        CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
      build_program(program, on, "building a cl_program", failure);
  std::vector<cl_kernel> made(query<std::size_t>(cl.GetProgramInfo, program, CL_PROGRAM_NUM_KERNELS));
  if (!made.empty())
    check(cl.CreateKernelsInProgram(program, made.size(), made.data(), nullptr), "creating kernels");
  for (cl_kernel kernel : made)
    kernels.add(std::make_shared<users_kernel>(owned<cl_kernel>(kernel, /*add_ref=*/false).get()));
}

cl_kernel handle_of(bundle &kernels, abi::kernel_descriptor &kernel) {
  backend_of(*kernels.context);
  return static_cast<opencl_function &>(spirv::general_function(kernels, kernel)).handle.get();
}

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
  return spirv::as_list(std::move(programs));
}

handle<bundle> over_opencl(view<cl_program> programs, view<cl_kernel> kernels, context_state &context,
                           view<device_state *> devices, sycl::errc failure) {
  opencl::backend_of(context);
  auto *made = new spirv::imported_bundle(context, devices);
  handle<bundle> owner(made);
  for (cl_program program : programs)
    opencl::add_kernels_of(program, *made, failure);
  for (cl_kernel kernel : kernels) {
    opencl::check_program(opencl::query<cl_program>(opencl::cl.GetKernelInfo, kernel, CL_KERNEL_PROGRAM),
                          *made);
    made->add(std::make_shared<opencl::users_kernel>(kernel));
  }
  return owner;
}

} // namespace falx::runtime
