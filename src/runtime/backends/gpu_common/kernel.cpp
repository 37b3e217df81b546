#include "backends/gpu_common/kernel.hpp"

#include "core/kernels/facts.hpp"
#include "core/support/settings.hpp"

#include <algorithm>

namespace falx::runtime::gpu {
namespace {

launch_report report_on(entry &chosen, const entry &best_plain, const kernel_launch &launch) {
  const std::string_view symbol = chosen.code().symbol ? chosen.code().symbol : "";
  return {std::string(symbol.substr(symbol.rfind('_') + 1)),
          is_contender(chosen.code()) ? std::nullopt : unproved_fact(best_plain.code(), launch),
          chosen.loaded().stack_bytes};
}

} // namespace

kernel::kernel(device &target, const abi::kernel_descriptor &descriptor, bool may_time)
    : device_(target), image_(target, descriptor), variants_(target, image_, may_time),
      may_start_early_(enabled("early-launch")) {
  entry &general = *variants_.candidates().back();
  // The general variant is built to run with any size of work-group that the device allows.
  const std::uint32_t fixed_bytes = general.code().fixed_bytes, all_bytes = target.specs.local_memory_bytes;
  if (fixed_bytes > all_bytes)
    fail(sycl::errc::memory_allocation, "the kernel %s declares %u bytes of local memory, and %s has %u",
         display_name(descriptor).c_str(), fixed_bytes, target.specs.name.c_str(), all_bytes);
  const std::uint32_t required_lanes = target.required_lanes(descriptor.compiled->asks);
  limits = {.max_group_size = target.specs.max_group_size,
            .preferred_group_multiple = target.lanes(),
            .sub_group_size = required_lanes != 0 ? required_lanes : target.lanes(),
            .max_local_bytes = all_bytes - fixed_bytes,
            .private_bytes = best_plain_variant().loaded().stack_bytes};
  if (image_.is_foreign() || target.traits.limits_blocks_by_kernel) {
    limits.max_group_size = general.loaded().max_threads;
    limits.max_local_bytes -= general.loaded().declared_bytes;
  }
  may_be_held = !image_.is_foreign() && !descriptor.is_cooperative &&
                descriptor.closure_size <= target.traits.largest_closure_parameter;
  if (descriptor.compiled->chain && optimisations().fusion &&
      !images_for(target, *descriptor.compiled->chain).empty()) {
    chain_ = chain::of(target, *descriptor.compiled->chain);
    fusion_family = chain_.get();
  }
}

entry &kernel::best_plain_variant() const {
  return **std::ranges::find_if_not(variants_.candidates(),
                                    [](entry *variant) { return is_contender(variant->code()); });
}

// Reductions are cut up by this, so it must not depend on timing.
std::uint32_t kernel::resident_groups(std::uint32_t group_size, std::uint32_t local_bytes) {
  entry &likely = best_plain_variant();
  const std::uint32_t bytes = likely.code().fixed_bytes + likely.code().local_copies * local_bytes;
  return std::max(1U, likely.resident_blocks(group_size, bytes)) * device_.specs.compute_units;
}

// Only the launch's arguments decide which variant runs, so this must hold for each that can.
std::uint32_t kernel::cooperative_groups(std::uint32_t group_size, std::uint32_t local_bytes) {
  if (!device_.traits.keeps_blocks_resident)
    return 1;
  std::uint32_t fewest = 0;
  for (entry *variant : variants_.candidates()) {
    const abi::variant &code = variant->code();
    if (is_contender(code))
      continue;
    if (const std::uint32_t blocks =
            variant->resident_blocks(group_size, code.fixed_bytes + code.local_copies * local_bytes))
      fewest = fewest == 0 ? blocks : std::min(fewest, blocks);
  }
  return fewest * device_.specs.compute_units;
}

void kernel::launch(const kernel_launch &launch, stream &target) {
  variants_.launch(launch, target, [&](const choice &chosen) { run(chosen, launch, target); });
}

void kernel::run(const choice &chosen, const kernel_launch &launch, stream &target) {
  if (launch.report) [[unlikely]]
    *launch.report = report_on(*chosen.variant, best_plain_variant(), launch);
  const std::size_t bytes = launch.kernel.closure_size;
  if (bytes <= device_.traits.largest_closure_parameter)
    return run_grid(chosen, launch, const_cast<void *>(launch.closure), target);

  stream::staged_closure staged = target.reserve_closure(bytes);
  const auto release = [&](const stream::staged_closure *used) { target.release_closure(*used); };
  const std::unique_ptr<stream::staged_closure, decltype(release)> owner(&staged, release);
  target.upload(staged.address, launch.closure, bytes);
  run_grid(chosen, launch, static_cast<void *>(&staged.address), target);
}

void kernel::run_grid(const choice &chosen, const kernel_launch &launch, void *closure_parameter,
                      stream &target) {
  const grid &shape = chosen.shape;
  abi::gpu_arguments arguments; // Only what the entry reads is filled in, since this is a kilobyte.
  fill_arguments(arguments, chosen.variant->code(), launch, shape);
  if (arguments.stop)
    arguments.stop = device_.address_of_stop_cell(arguments.stop);
  std::ranges::copy(globals, arguments.globals);

  void *parameters[] = {closure_parameter, &arguments};
  const std::array parameter_bytes = {
      launch.kernel.closure_size,
      abi::used_argument_bytes(chosen.variant->code().divisor_count, globals.size())};
  auto &[x, y, z] = arguments.first_group;
  const auto piece = [&](int axis) {
    return static_cast<std::uint32_t>(
        std::min(shape.blocks[axis] - arguments.first_group[axis], device_.specs.max_groups[axis]));
  };
  for (z = 0; z < shape.blocks[2]; z += piece(2))
    for (y = 0; y < shape.blocks[1]; y += piece(1))
      for (x = 0; x < shape.blocks[0]; x += piece(0))
        target.add_grid({launch.kernel,
                         chosen.variant->loaded(),
                         {piece(0), piece(1), piece(2)},
                         shape.block,
                         shape.local_bytes,
                         may_start_early_ && chosen.variant->code().waits_for_previous,
                         parameters,
                         parameter_bytes});
}

} // namespace falx::runtime::gpu
