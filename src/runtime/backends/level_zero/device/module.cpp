#include "backends/level_zero/device/module.hpp"

#include <algorithm>

namespace falx::runtime::level_zero {

shared_module build_module(level_zero_device &device, std::span<const std::uint32_t> words,
                           const std::string &doing) {
  auto source = blank<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
  source.format = ZE_MODULE_FORMAT_IL_SPIRV;
  source.inputSize = words.size_bytes();
  source.pInputModule = reinterpret_cast<const std::uint8_t *>(words.data());
  source.pBuildFlags = device.specs.rounds_division_correctly ? "-ze-fp32-correctly-rounded-divide-sqrt" : "";
  ze_module_handle_t made = nullptr;
  ze_module_build_log_handle_t written = nullptr;
  const ze_result_t result = ze.ModuleCreate(device.home->handle(), device.id, &source, &made, &written);
  const auto log = own(written, *device.home, written ? ze.ModuleBuildLogDestroy : nullptr);
  if (result != ZE_RESULT_SUCCESS)
    fail_while(doing, result, sycl::errc::build,
               written ? query_text(ze.ModuleBuildLogGetString, written) : "");
  return own(made, *device.home, ze.ModuleDestroy);
}

driver_kernel make_kernel(context &home, shared_module module, const char *name) {
  const ze_kernel_desc_t wanted{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, name};
  auto *made = create<ze_kernel_handle_t>("creating a kernel", ze.KernelCreate, module.get(), &wanted);
  driver_kernel kernel{std::move(module), own(made, home, ze.KernelDestroy)};
  open_memory_to(made);
  return kernel;
}

void open_memory_to(ze_kernel_handle_t kernel) {
  check(ze.KernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST |
                                               ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                                               ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED),
        "opening memory to a kernel");
}

ze_kernel_properties_t properties_of(ze_kernel_handle_t kernel) {
  return query(ze.KernelGetProperties, kernel, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
}

level_zero_function::level_zero_function(const level_zero_device &device, driver_kernel built)
    : kernel(std::move(built)) {
  const ze_kernel_properties_t facts = properties_of(kernel.handle.get());
  const std::uint32_t most = facts.maxNumSubgroups * facts.maxSubgroupSize;
  max_threads = most == 0 ? device.specs.max_group_size : std::min(most, device.specs.max_group_size);
  stack_bytes = facts.privateMemSize + facts.spillMemSize;
  declared_bytes = facts.localMemSize;
}

} // namespace falx::runtime::level_zero
