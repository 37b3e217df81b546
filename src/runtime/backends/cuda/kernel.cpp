#include "backends/cuda/kernel.hpp"

#include "backends/cuda/device.hpp"
#include "core/kernels/facts.hpp"
#include "core/support/settings.hpp"

#include <falx/abi/targets/nvptx.hpp>

#include <algorithm>
#include <span>

namespace falx::runtime::cuda {
namespace {

/// `FALX_CUDA_VARIANT` names the one variant to use wherever its facts hold, for comparing it with others.
std::string_view forced_variant() {
  static const std::string name(setting("FALX_CUDA_VARIANT"));
  return name;
}

bool is_allowed(const abi::variant &code) {
  static const bool coarsening = enabled("coarsening"), variants = enabled("variants");
  const std::string_view symbol = code.symbol;
  if (code.fact_count == 0 || code.runs_on == abi::target::cuda_function)
    return true;
  if (!forced_variant().empty() && (code.items_per_thread > 1 || !forced_variant().starts_with("coarse")))
    return symbol.substr(symbol.rfind('_') + 1) == forced_variant();
  return variants && (coarsening || code.items_per_thread == 1);
}

constexpr early_launch::attribute start_early;

status enqueue(entry &variant, const early_launch &call, void **parameters) {
  static const bool may_start_early = enabled("early-launch");
  CUfunc_st *function = variant.loaded().handle;
  if (variant.code().waits_for_previous && may_start_early)
    return driver.launch_early(&call, function, parameters, nullptr);
  return driver.launch(function, call.blocks[0], call.blocks[1], call.blocks[2], call.block[0], call.block[1],
                       call.block[2], call.shared_bytes, call.stream, parameters, nullptr);
}

void fill_dividers(const abi::variant &code, const void *closure, abi::gpu_arguments &arguments) {
  std::uint64_t divisors[abi::gpu_arguments::max_dividers];
  code.find_divisors(closure, &arguments, divisors);
  std::ranges::transform(std::span(divisors, code.divisor_count), arguments.dividers, divider_for);
}

} // namespace

gpu_kernel::gpu_kernel(gpu &device, const abi::kernel_descriptor &kernel)
    : device_(device), image_(device, kernel) {
  for (const std::unique_ptr<entry> &variant : image_.entries())
    if (is_allowed(variant->code()))
      candidates_.push_back(variant.get());
  for (const abi::global_variable &global :
       std::span(kernel.compiled->globals, kernel.compiled->global_count))
    globals_.push_back(device.global_address(global.host_address, global.size));

  // The general variant is built to run with any size of work-group that the device allows.
  const std::uint32_t fixed_bytes = candidates_.back()->code().fixed_bytes,
                      all_bytes = device.specs.local_memory_bytes;
  if (fixed_bytes > all_bytes)
    fail(sycl::errc::memory_allocation, "the kernel %s declares %u bytes of local memory, and %s has %u",
         display_name(kernel).c_str(), fixed_bytes, device.specs.name.c_str(), all_bytes);
  limits = {.max_group_size = device.specs.max_group_size,
            .preferred_group_multiple = abi::default_sub_group_size,
            .sub_group_size = abi::default_sub_group_size,
            .max_local_bytes = all_bytes - fixed_bytes,
            .private_bytes = candidates_.front()->loaded().stack_bytes};
  // The first is the coarse variant, if there is one, and a small launch takes the second.
  if (candidates_.front()->code().items_per_thread > 1)
    candidates_[1]->loaded();
  if (entry &only = *candidates_.back(); only.code().runs_on == abi::target::cuda_function) {
    limits.max_group_size = only.loaded().max_threads;
    limits.max_local_bytes -= only.loaded().declared_bytes;
  }
}

std::uint32_t gpu_kernel::resident_groups(std::uint32_t group_size, std::uint32_t local_bytes) {
  entry &likely =
      **std::ranges::find(candidates_, 1U, [](entry *variant) { return variant->code().items_per_thread; });
  return std::max(1U, likely.resident_blocks(group_size, likely.code().fixed_bytes + local_bytes)) *
         device_.specs.compute_units;
}

bool gpu_kernel::pays(const choice &coarse) {
  const std::uint32_t resident =
      coarse.variant->resident_blocks(coarse.shape.threads(), coarse.shape.shared_bytes);
  if (resident == 0 || !forced_variant().empty())
    return resident != 0;
  return coarse.shape.block_count() >= std::uint64_t{2} * resident * device_.specs.compute_units &&
         coarse.shape.groups[0] >= 2 * coarse.shape.blocks[0];
}

gpu_kernel::choice gpu_kernel::choose(const kernel_launch &launch) {
  const std::uint32_t multiprocessors = device_.specs.compute_units;
  for (entry *variant : candidates_) {
    const abi::variant &code = variant->code();
    const bool coarse = code.items_per_thread > 1;
    const std::uint64_t size = launch.shape.count[0] * launch.shape.count[1] * launch.shape.count[2];
    if ((coarse && size < multiprocessors && forced_variant().empty()) || !facts_hold(code, launch))
      continue;
    const entry::function &function = variant->loaded();
    const choice next{variant, arrange(launch, code,
                                       code.shares_groups ? function.max_threads : function.range_threads,
                                       multiprocessors)};
    if (variant == candidates_.back() ||
        (next.shape.threads() <= function.max_threads && (!coarse || pays(next))))
      return next;
  }
  // The plugin's general variant has no facts.
  fail(
      sycl::errc::nd_range,
      "the kernel %s has too many work-groups for the nvcc flow, which allows 2^31 - 1 in the last dimension "
      "and 65535 in the others; use the compiler flow",
      display_name(launch.kernel).c_str());
}

void gpu_kernel::launch(const kernel_launch &launch, CUstream_st *stream) {
  run(choose(launch), launch, stream);
}

void gpu_kernel::run(const choice &chosen, const kernel_launch &launch, CUstream_st *stream) {
  const std::size_t bytes = launch.kernel.closure_size;
  if (bytes <= abi::nvptx::largest_closure_parameter)
    return run_grid(chosen, launch, const_cast<void *>(launch.closure), stream);

  const context::scope current(device_.primary_context());
  void *copy = nullptr;
  const status pooled = driver.allocate_in_stream(&copy, bytes, stream);
  const bool has_pools = pooled != status::not_supported; // Some virtual GPUs have none.
  check(has_pools ? pooled : driver.allocate_device(&copy, bytes), "allocating memory for a large closure");
  const auto release = [&](void *memory) {
    if (has_pools)
      driver.free_in_stream(memory, stream);
    else if (driver.synchronize_stream(stream) == status::success)
      driver.free_device(memory);
  };
  const std::unique_ptr<void, decltype(release)> owner(copy, release);
  check(driver.copy(copy, launch.closure, bytes, stream), "copying a large closure");
  run_grid(chosen, launch, static_cast<void *>(&copy), stream);
}

void gpu_kernel::run_grid(const choice &chosen, const kernel_launch &launch, void *closure_parameter,
                          CUstream_st *stream) {
  const grid &shape = chosen.shape;
  abi::gpu_arguments arguments; // Only what the entry reads is filled in, since this is a kilobyte.
  std::ranges::copy(launch.shape.count, arguments.count);
  std::ranges::copy(shape.groups, arguments.groups);
  std::ranges::copy(globals_, arguments.globals);
  arguments.local_stride = shape.local_stride;
  if (chosen.variant->code().divisor_count != 0)
    fill_dividers(chosen.variant->code(), launch.closure, arguments);

  void *parameters[] = {closure_parameter, &arguments};
  auto &[x, y, z] = arguments.first_group;
  const auto piece = [&](int axis) {
    return static_cast<unsigned>(std::min(shape.blocks[axis] - arguments.first_group[axis], max_grid[axis]));
  };
  for (z = 0; z < shape.blocks[2]; z += piece(2))
    for (y = 0; y < shape.blocks[1]; y += piece(1))
      for (x = 0; x < shape.blocks[0]; x += piece(0)) {
        const early_launch call{{piece(0), piece(1), piece(2)},
                                {shape.block[0], shape.block[1], shape.block[2]},
                                shape.shared_bytes,
                                stream,
                                &start_early};
        const status result =
            device_.primary_context().run(stream, [&] { return enqueue(*chosen.variant, call, parameters); });
        if (result != status::success)
          fail_while("launching the kernel " + display_name(launch.kernel), result);
      }
}

} // namespace falx::runtime::cuda
