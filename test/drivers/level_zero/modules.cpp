// Modules and kernels are OpenCL's programs and kernels.
#include "objects.hpp"

#include <cstring>
#include <numeric>
#include <sstream>

namespace mock_ze {
namespace {

template <class Function, class... Subject> std::string text_of(Function function, Subject... subject) {
  std::size_t bytes = 0;
  function(subject..., 0, nullptr, &bytes);
  std::vector<char> text(bytes + 1);
  function(subject..., bytes, text.data(), nullptr);
  return text.data();
}

ze_result_t give_text(const std::string &text, std::size_t *bytes, char *place) {
  if (place)
    text.copy(place, *bytes);
  return give(bytes, text.size() + 1);
}

ze_result_t build(ze_context_handle_t context, ze_device_handle_t /*device*/, const ze_module_desc_t *source,
                  ze_module_handle_t *made, ze_module_build_log_handle_t *log) {
  cl_program program =
      clCreateProgramWithIL(engine().context, source->pInputModule, source->inputSize, nullptr);
  const cl_int result = clBuildProgram(program, 1, &engine().id, "", nullptr, nullptr);
  if (log)
    *log = new _ze_module_build_log_handle_t{
        text_of(clGetProgramBuildInfo, program, engine().id, CL_PROGRAM_BUILD_LOG)};
  if (result != CL_SUCCESS)
    return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  *made = new _ze_module_handle_t{context, program};
  std::istringstream names(text_of(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES));
  for (std::string name; std::getline(names, name, ';');)
    (*made)->names.push_back(name);
  return ZE_RESULT_SUCCESS;
}

ze_result_t set_argument(ze_kernel_handle_t kernel, std::uint32_t index, std::size_t bytes,
                         const void *value) {
  if (index >= kernel->is_set.size())
    return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
  require(value || bytes <= local_bytes, "a kernel is given too much local memory");
  // OpenCL does not say which parameters of SPIR-V are pointers, but refuses one for any other.
  cl_int result = CL_INVALID_ARG_SIZE;
  if (bytes == sizeof(void *))
    result =
        clSetKernelArgSVMPointer(kernel->kernel, index, value ? *static_cast<void *const *>(value) : nullptr);
  if (result != CL_SUCCESS)
    result = clSetKernelArg(kernel->kernel, index, bytes, value);
  kernel->is_set[index] = result == CL_SUCCESS;
  return result == CL_SUCCESS ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
}

} // namespace
} // namespace mock_ze

MOCK_ZE_TABLE(Module, module) {
  using namespace mock_ze;
  table.pfnCreate = build;
  table.pfnDestroy = [](auto *module) {
    require(module->kernels == 0, "a module is destroyed before its kernels");
    clReleaseProgram(module->program);
    return delete module, ZE_RESULT_SUCCESS;
  };
  table.pfnGetKernelNames = [](auto *module, auto *count, auto *names) {
    return give_list(count, names, module->names.size(),
                     [&](auto &name, auto index) { name = module->names[index].c_str(); });
  };
}

MOCK_ZE_TABLE(ModuleBuildLog, module_build_log) {
  table.pfnDestroy = [](auto *log) { return delete log, ZE_RESULT_SUCCESS; };
  table.pfnGetString = [](auto *log, auto *bytes, auto *place) {
    return mock_ze::give_text(log->text, bytes, place);
  };
}

MOCK_ZE_TABLE(Kernel, kernel) {
  using namespace mock_ze;
  table.pfnCreate = [](auto *module, auto *wanted, auto *made) {
    cl_kernel kernel = clCreateKernel(module->program, wanted->pKernelName, nullptr);
    cl_uint arguments = 0;
    if (clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, nullptr) != CL_SUCCESS)
      return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
    ++module->kernels;
    return give(made,
                new _ze_kernel_handle_t{module, wanted->pKernelName, kernel, std::vector<bool>(arguments)});
  };
  table.pfnDestroy = [](auto *kernel) {
    const std::scoped_lock lock(commands().mutex);
    require(kernel->launches == 0, "a kernel is destroyed while it runs");
    --kernel->module->kernels;
    clReleaseKernel(kernel->kernel);
    return delete kernel, ZE_RESULT_SUCCESS;
  };
  table.pfnGetName = [](auto *kernel, auto *bytes, auto *place) {
    return give_text(kernel->name, bytes, place);
  };
  table.pfnGetProperties = [](auto *kernel, auto *facts) {
    facts->numKernelArgs = kernel->is_set.size();
    facts->maxSubgroupSize = 32;
    return give(&facts->maxNumSubgroups, most_group_items / 32);
  };
  table.pfnSetArgumentValue = set_argument;
  table.pfnSetIndirectAccess = [](auto *kernel, auto flags) { return give(&kernel->reaches, flags); };
  table.pfnSetGroupSize = [](auto *kernel, auto x, auto y, auto z) {
    return x * y * z == 0 || x * y * z > most_group_items ? ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION
                                                          : give(&kernel->group, {x, y, z});
  };
  table.pfnSuggestGroupSize = [](auto, auto items, auto, auto, auto *x, auto *y, auto *z) {
    *y = *z = 1;
    return give(x, std::gcd(items, most_group_items));
  };
}
