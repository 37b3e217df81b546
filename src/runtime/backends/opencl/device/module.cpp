#include "backends/opencl/device/module.hpp"

#include "backends/spirv_common/image.hpp"
#include "core/schedule/stops.hpp"

#include <algorithm>

namespace falx::runtime::opencl {
namespace {

class opencl_module final : public gpu::module {
public:
  opencl_module(opencl_device &device, const abi::kernel_descriptor &kernel, bool is_imported)
      : device_(device), kernel_(kernel) {
    is_foreign = is_imported;
  }

  std::unique_ptr<gpu::function> find(const abi::variant &code) override {
    if (is_foreign)
      return std::make_unique<opencl_function>(device_, static_cast<cl_kernel>(const_cast<void *>(code.code)),
                                               false);
    const std::uint32_t lanes = spirv::check_needs(kernel_, code, device_.specs);
    const std::string doing = "building the kernel " + display_name(kernel_);
    const owned<cl_program> program =
        create(doing, cl.CreateProgramWithIL, device_.home->handle(), code.code, code.code_size);
    build(program.get(), device_, doing, sycl::errc::build);
    return std::make_unique<opencl_function>(
        device_, create(doing, cl.CreateKernel, program.get(), code.symbol), lanes != 0);
  }

private:
  opencl_device &device_;
  const abi::kernel_descriptor &kernel_;
};

} // namespace

opencl_function::opencl_function(const opencl_device &device, owned<cl_kernel> kernel, bool is_row)
    : handle(std::move(kernel)), takes_one_row(is_row), specs_(device.specs) {
  const auto number = [&](cl_kernel_work_group_info what) {
    return query<std::uint64_t>(cl.GetKernelWorkGroupInfo, handle.get(), device.id, what);
  };
  max_threads = std::min<std::uint64_t>(number(CL_KERNEL_WORK_GROUP_SIZE), specs_.max_group_size);
  stack_bytes = number(CL_KERNEL_PRIVATE_MEM_SIZE);
  declared_bytes = number(CL_KERNEL_LOCAL_MEM_SIZE);
}

/// OpenCL cannot say. A compute unit of Intel's GPUs is one execution unit, with about this many threads.
std::uint32_t opencl_function::resident_blocks(std::uint32_t threads, std::uint32_t /*local_bytes*/) {
  constexpr std::uint32_t usual_threads = 256;
  return std::max(usual_threads / threads, 1U);
}

void build(cl_program program, const opencl_device &device, const std::string &doing, sycl::errc kind) {
  const char *options =
      device.specs.rounds_division_correctly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
  if (const cl_int result = cl.BuildProgram(program, 1, &device.id, options, nullptr, nullptr);
      result != CL_SUCCESS)
    fail_while(doing, result, kind,
               query_text(cl.GetProgramBuildInfo, program, device.id, CL_PROGRAM_BUILD_LOG));
}

std::unique_ptr<gpu::module> load_module(opencl_device &device, const abi::kernel_descriptor &kernel,
                                         const abi::variant &code) {
  // A fast variant may have lost what the general one needs, and a kernel must not be refused half way.
  for (const abi::variant &each : std::span(kernel.compiled->variants, kernel.compiled->variant_count))
    if (each.runs_on == abi::target::spirv)
      spirv::check_needs(kernel, each, device.specs);
  learn_stops(*kernel.compiled);
  return std::make_unique<opencl_module>(device, kernel, code.runs_on == abi::target::imported);
}

} // namespace falx::runtime::opencl
