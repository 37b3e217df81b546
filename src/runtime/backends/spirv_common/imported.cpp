#include "backends/spirv_common/imported.hpp"

#include "backends/gpu_common/kernel.hpp"
#include "core/kernels/kernel.hpp"
#include "core/support/immortal.hpp"

#include <algorithm>

namespace falx::runtime {
namespace spirv {
namespace {

std::vector<command_group::argument> &arguments_of(command_group &group) {
  if (!dynamic_cast<device *>(group.queue->device.backend.get()))
    fail(sycl::errc::feature_not_supported,
         "only a kernel that was imported from OpenCL or Level Zero is given "
         "arguments; a function object captures its own");
  return group.arguments;
}

class imported_launch final : public host_function {
public:
  imported_launch(users_kernel &kernel, std::vector<command_group::argument> arguments,
                  const imported_shape &shape)
      : kernel_(kernel.shared_from_this()), arguments_(std::move(arguments)), shape_(shape) {}

  void run(command &running) override {
    if (std::ranges::count(shape_.global, 0U) != 0)
      return;
    const std::scoped_lock lock(immortal<launching>().mutex);
    kernel_->launch(running, arguments_, shape_);
  }

private:
  /// The arguments are a kernel's own state, and one kernel may have been imported twice.
  struct launching {
    std::mutex mutex;
  };

  const std::shared_ptr<users_kernel> kernel_;
  const std::vector<command_group::argument> arguments_;
  const imported_shape shape_;
};

} // namespace

imported_bundle::described_kernel::described_kernel(std::shared_ptr<users_kernel> given)
    : users(std::move(given)) {
  code.runs_on = abi::target::imported;
  code.code = users.get();
  code.symbol = users->name.c_str();
  compiled.version = descriptor.version = abi::version;
  compiled.slot_count = users->parameter_count;
  compiled.variants = &code;
  compiled.variant_count = 1;
  descriptor.kind = abi::kernel_kind::nd_range;
  descriptor.spelling = users->name.c_str();
  descriptor.name_key = &descriptor;
  descriptor.compiled = &compiled;
}

imported_bundle::described_kernel::~described_kernel() { unload_kernel(descriptor); }

imported_bundle::imported_bundle(context_state &owner, view<device_state *> targets)
    : devices_(targets.begin(), targets.end()) {
  context = handle<context_state>::share(&owner);
  devices = {devices_.data(), devices_.size()};
  values = &values_;
}

void imported_bundle::add(std::shared_ptr<users_kernel> kernel) {
  descriptors_.push_back(&described_.emplace_back(std::move(kernel)).descriptor);
  kernels = {descriptors_.data(), descriptors_.size()};
}

gpu::function &general_function(bundle &kernels, abi::kernel_descriptor &kernel) {
  const auto *able =
      std::ranges::find_if(kernels.devices, [&](device_state *each) { return is_compatible(*each, kernel); });
  device_state &chosen = **(able == kernels.devices.end() ? kernels.devices.begin() : able);
  return static_cast<gpu::kernel &>(load_kernel(kernels.context->worker_for(chosen), kernel))
      .general_function();
}

} // namespace spirv

void set_argument(command_group &group, int index, argument_kind kind, const void *start, std::size_t bytes) {
  command_group::argument &added = spirv::arguments_of(group).emplace_back(index, bytes);
  const auto *first = static_cast<const std::byte *>(start);
  if (kind == argument_kind::value)
    added.value.assign(first, first + bytes);
  else if (kind == argument_kind::pointer)
    added = {index, 0, const_cast<void *>(start)};
}

void set_argument(command_group &group, int index, const requirement &need) {
  spirv::arguments_of(group).emplace_back(index, need.bytes,
                                          require(group, need, side::device) + need.offset);
}

void launch_imported(command_group &group, bundle &kernels, abi::kernel_descriptor &kernel,
                     const imported_shape &shape) {
  if (!is_imported(kernel))
    fail(sycl::errc::feature_not_supported,
         "the kernel %s cannot be launched as a kernel object; pass its function object",
         display_name(kernel).c_str());
  // The devices that share a context of the driver's are one platform, be they stand-ins or not.
  if (&group.queue->device.platform !=
      &kernels.context->worker_for(*kernels.context->devices.front()).platform)
    fail(sycl::errc::invalid, "the kernel %s belongs to another context than the queue", kernel.spelling);
  native_command(group, new spirv::imported_launch(spirv::users_kernel::behind(*kernel.compiled->variants),
                                                   std::move(group.arguments), shape));
}

} // namespace falx::runtime
