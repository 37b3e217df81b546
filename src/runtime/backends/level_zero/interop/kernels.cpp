// Modules and kernels.
#include "backends/level_zero/device/module.hpp"
#include "backends/level_zero/device/stream.hpp"
#include "backends/level_zero/interop/objects.hpp"
#include "backends/spirv_common/imported.hpp"

#include <algorithm>

namespace falx::runtime {
namespace level_zero {
namespace {

class users_kernel final : public spirv::users_kernel {
public:
  explicit users_kernel(driver_kernel kernel)
      : spirv::users_kernel(this_backend, query_text(ze.KernelGetName, kernel.handle.get()),
                            properties_of(kernel.handle.get()).numKernelArgs),
        kernel_(std::move(kernel)) {}

  std::unique_ptr<spirv::function> function_on(spirv::device &target) override {
    return std::make_unique<level_zero_function>(static_cast<level_zero_device &>(target), kernel_);
  }

  void launch(command &running, spirv::kernel_arguments arguments, const imported_shape &shape) override {
    for (const command_group::argument &each : arguments)
      if (const ze_result_t result = pass(each); result != ZE_RESULT_SUCCESS)
        fail_while("setting argument " + std::to_string(each.index) + " of " + name, result,
                   sycl::errc::kernel_argument);
    auto &stream = static_cast<level_zero_stream &>(running.line->backend());
    check(stream.launch_prepared(kernel_.handle.get(), set_groups(shape)), "launching the kernel " + name);
    stream.keep(shared_from_this());
  }

private:
  ze_result_t pass(const command_group::argument &given) const {
    const auto set = [&](std::size_t bytes, const void *value) {
      return ze.KernelSetArgumentValue(kernel_.handle.get(), given.index, bytes, value);
    };
    if (given.address || given.bytes == 0)
      return set(sizeof given.address, given.address ? static_cast<const void *>(&given.address) : nullptr);
    return set(given.bytes, given.value.empty() ? nullptr : given.value.data());
  }

  /// Tells the kernel their size, and returns their number.
  ze_group_count_t set_groups(const imported_shape &shape) const {
    if (std::ranges::max(shape.offset) != 0 || std::ranges::max(shape.global) > UINT32_MAX)
      fail(sycl::errc::feature_not_supported,
           "the imported kernel %s can have no offset, and at most %u items in each dimension", name.c_str(),
           UINT32_MAX);
    std::uint32_t items[abi::axes], size[abi::axes];
    for (unsigned axis = 0; axis < abi::axes; ++axis) {
      items[axis] = axis < shape.dimensions ? shape.global[axis] : 1;
      size[axis] = axis < shape.dimensions ? shape.local[axis] : 1;
    }
    auto &[x, y, z] = size;
    const std::string doing = "choosing the work-groups of " + name;
    if (x == 0)
      check(ze.KernelSuggestGroupSize(kernel_.handle.get(), items[0], items[1], items[2], &x, &y, &z), doing);
    if (y * z == 0 || items[0] % x != 0 || items[1] % y != 0 || items[2] % z != 0)
      fail(sycl::errc::nd_range, "the work-groups of %s, of %u x %u x %u items, do not divide its range",
           name.c_str(), z, y, x);
    check(ze.KernelSetGroupSize(kernel_.handle.get(), x, y, z), doing);
    return {items[0] / x, items[1] / y, items[2] / z};
  }

  const driver_kernel kernel_;
};

struct module_bundle final : spirv::imported_bundle {
  module_bundle(context_state &owner, shared_module users)
      : imported_bundle(owner, {owner.devices.data(), owner.devices.size()}), module(std::move(users)) {}

  const shared_module module;
};

const driver_kernel &kernel_of(bundle &kernels, abi::kernel_descriptor &kernel) {
  home_of(*kernels.context);
  return static_cast<level_zero_function &>(spirv::general_function(kernels, kernel)).kernel;
}

} // namespace
} // namespace level_zero

ze_kernel_handle_t level_zero_object(bundle &kernels, abi::kernel_descriptor &kernel) {
  return level_zero::kernel_of(kernels, kernel).handle.get();
}

list<ze_module_handle_t> level_zero_object(bundle &kernels) {
  level_zero::home_of(*kernels.context);
  if (const auto *imported = dynamic_cast<level_zero::module_bundle *>(&kernels))
    return spirv::as_list(std::vector{imported->module.get()});
  std::vector<ze_module_handle_t> modules;
  for (abi::kernel_descriptor *kernel : kernels.kernels)
    modules.push_back(level_zero::kernel_of(kernels, *kernel).module.get());
  return spirv::as_list(std::move(modules));
}

handle<bundle> over_level_zero(ze_module_handle_t native, bool is_transferred, context_state &context) {
  using namespace level_zero;
  auto &home = home_of(context);
  auto *made = new module_bundle(context, own(native, home, is_transferred ? ze.ModuleDestroy : nullptr));
  handle<bundle> owner(made);
  for (const char *name : query_all<const char *>(nullptr, ze.ModuleGetKernelNames, native))
    made->add(std::make_shared<users_kernel>(make_kernel(home, made->module, name)));
  return owner;
}

handle<bundle> over_level_zero(ze_kernel_handle_t native, bool is_transferred, bundle &source,
                               context_state &context) {
  using namespace level_zero;
  auto &home = home_of(context);
  const auto *imported = dynamic_cast<module_bundle *>(&source);
  if (!imported || &home_of(*source.context) != &home)
    fail(sycl::errc::invalid,
         "make_kernel needs the bundle that make_kernel_bundle made of the kernel's module, "
         "in the same context");
  open_memory_to(native);
  auto *made = new module_bundle(context, imported->module);
  handle<bundle> owner(made);
  made->add(std::make_shared<users_kernel>(
      driver_kernel{made->module, own(native, home, is_transferred ? ze.KernelDestroy : nullptr)}));
  return owner;
}

} // namespace falx::runtime
