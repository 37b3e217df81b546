#include "backends/opencl/device/module.hpp"

#include <algorithm>

namespace falx::runtime::opencl {

opencl_function::opencl_function(const opencl_device &device, owned<cl_kernel> kernel)
    : handle(std::move(kernel)) {
  const auto number = [&](cl_kernel_work_group_info what) {
    return query<std::uint64_t>(cl.GetKernelWorkGroupInfo, handle.get(), device.id, what);
  };
  max_threads = std::min<std::uint64_t>(number(CL_KERNEL_WORK_GROUP_SIZE), device.specs.max_group_size);
  stack_bytes = number(CL_KERNEL_PRIVATE_MEM_SIZE);
  declared_bytes = number(CL_KERNEL_LOCAL_MEM_SIZE);
}

void build_program(cl_program program, const opencl_device &device, const std::string &doing,
                   sycl::errc kind) {
  const char *options =
      device.specs.rounds_division_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
  if (const cl_int result = cl.BuildProgram(program, 1, &device.id, options, nullptr, nullptr);
      result != CL_SUCCESS)
    fail_while(doing, result, kind,
               query_text(cl.GetProgramBuildInfo, program, device.id, CL_PROGRAM_BUILD_LOG));
}

} // namespace falx::runtime::opencl
