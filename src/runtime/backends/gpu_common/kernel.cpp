#include "backends/gpu_common/kernel.hpp"

#include "core/kernels/facts.hpp"
#include "core/support/settings.hpp"

#include <algorithm>
#include <span>

namespace falx::runtime::gpu {
namespace {

void fill_dividers(const abi::variant &code, const void *closure, abi::gpu_arguments &arguments) {
  std::uint64_t divisors[abi::gpu_arguments::max_dividers];
  code.find_divisors(closure, &arguments, divisors);
  std::ranges::transform(std::span(divisors, code.divisor_count), arguments.dividers, divider_for);
}

} // namespace

kernel::kernel(device &target, const abi::kernel_descriptor &descriptor)
    : device_(target), image_(target, descriptor), forced_(setting(target.traits.variant_setting)),
      may_start_early_(enabled("early-launch")) {
  for (const std::unique_ptr<entry> &variant : image_.entries())
    if (is_allowed(variant->code()))
      candidates_.push_back(variant.get());

  // The general variant is built to run with any size of work-group that the device allows.
  const std::uint32_t fixed_bytes = candidates_.back()->code().fixed_bytes,
                      all_bytes = target.specs.local_memory_bytes;
  if (fixed_bytes > all_bytes)
    fail(sycl::errc::memory_allocation, "the kernel %s declares %u bytes of local memory, and %s has %u",
         display_name(descriptor).c_str(), fixed_bytes, target.specs.name.c_str(), all_bytes);
  limits = {.max_group_size = target.specs.max_group_size,
            .preferred_group_multiple = target.lanes(),
            .sub_group_size = target.lanes(),
            .max_local_bytes = all_bytes - fixed_bytes,
            .private_bytes = candidates_.front()->loaded().stack_bytes};
  // The first is the coarse variant, if there is one, and a small launch takes the second.
  if (candidates_.front()->code().items_per_thread > 1)
    candidates_[1]->loaded();
  if (image_.is_foreign()) {
    limits.max_group_size = candidates_.back()->loaded().max_threads;
    limits.max_local_bytes -= candidates_.back()->loaded().declared_bytes;
  }
}

bool kernel::is_allowed(const abi::variant &code) const {
  static const bool coarsening = enabled("coarsening"), variants = enabled("variants");
  const std::string_view symbol = code.symbol;
  if (code.fact_count == 0 || image_.is_foreign())
    return true;
  if (!forced_.empty() && (code.items_per_thread > 1 || !forced_.starts_with("coarse")))
    return symbol.substr(symbol.rfind('_') + 1) == forced_;
  return variants && (coarsening || code.items_per_thread == 1);
}

std::uint32_t kernel::resident_groups(std::uint32_t group_size, std::uint32_t local_bytes) {
  entry &likely =
      **std::ranges::find(candidates_, 1U, [](entry *variant) { return variant->code().items_per_thread; });
  return std::max(1U, likely.resident_blocks(group_size, likely.code().fixed_bytes + local_bytes)) *
         device_.specs.compute_units;
}

bool kernel::pays(const choice &coarse) {
  const std::uint32_t resident =
      coarse.variant->resident_blocks(coarse.shape.threads(), coarse.shape.local_bytes);
  if (resident == 0 || !forced_.empty())
    return resident != 0;
  return coarse.shape.block_count() >= std::uint64_t{2} * resident * device_.specs.compute_units &&
         coarse.shape.groups[0] >= 2 * coarse.shape.blocks[0];
}

kernel::choice kernel::choose(const kernel_launch &launch) {
  const std::uint32_t compute_units = device_.specs.compute_units;
  for (entry *variant : candidates_) {
    const abi::variant &code = variant->code();
    const bool coarse = code.items_per_thread > 1;
    const std::uint64_t size = launch.shape.count[0] * launch.shape.count[1] * launch.shape.count[2];
    if ((coarse && size < compute_units && forced_.empty()) || !facts_hold(code, launch))
      continue;
    const std::uint32_t max_threads = variant->loaded().max_threads;
    const choice next{
        variant, arrange(launch, code, code.shares_groups ? max_threads : variant->range_threads(), device_)};
    if (variant == candidates_.back() || (next.shape.threads() <= max_threads && (!coarse || pays(next))))
      return next;
  }
  // The plugin's general variant has no facts.
  const auto &most = device_.specs.max_groups;
  fail(sycl::errc::nd_range,
       "the kernel %s has too many work-groups for the vendor's compiler, which allows %zu x %zu x %zu; use "
       "the compiler flow",
       display_name(launch.kernel).c_str(), most[2], most[1], most[0]);
}

void kernel::launch(const kernel_launch &launch, stream &target) {
  const choice chosen = choose(launch);
  const std::size_t bytes = launch.kernel.closure_size;
  if (bytes <= device_.traits.largest_closure_parameter)
    return run_grid(chosen, launch, const_cast<void *>(launch.closure), target);

  stream::staged_closure staged = target.reserve_closure(bytes);
  const auto release = [&](const stream::staged_closure *used) { target.release_closure(*used); };
  const std::unique_ptr<stream::staged_closure, decltype(release)> owner(&staged, release);
  target.copy(staged.address, launch.closure, bytes);
  run_grid(chosen, launch, static_cast<void *>(&staged.address), target);
}

void kernel::run_grid(const choice &chosen, const kernel_launch &launch, void *closure_parameter,
                      stream &target) {
  const grid &shape = chosen.shape;
  abi::gpu_arguments arguments; // Only what the entry reads is filled in, since this is a kilobyte.
  std::ranges::copy(launch.shape.count, arguments.count);
  std::ranges::copy(shape.groups, arguments.groups);
  std::ranges::copy(globals, arguments.globals);
  arguments.local_stride = shape.local_stride;
  if (chosen.variant->code().divisor_count != 0)
    fill_dividers(chosen.variant->code(), launch.closure, arguments);

  void *parameters[] = {closure_parameter, &arguments};
  auto &[x, y, z] = arguments.first_group;
  const auto piece = [&](int axis) {
    return static_cast<std::uint32_t>(
        std::min(shape.blocks[axis] - arguments.first_group[axis], device_.specs.max_groups[axis]));
  };
  for (z = 0; z < shape.blocks[2]; z += piece(2))
    for (y = 0; y < shape.blocks[1]; y += piece(1))
      for (x = 0; x < shape.blocks[0]; x += piece(0))
        target.launch_grid({launch.kernel,
                            chosen.variant->loaded(),
                            {piece(0), piece(1), piece(2)},
                            shape.block,
                            shape.local_bytes,
                            may_start_early_ && chosen.variant->code().waits_for_previous,
                            parameters});
}

} // namespace falx::runtime::gpu
