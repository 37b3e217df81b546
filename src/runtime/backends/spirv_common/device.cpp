#include "backends/spirv_common/device.hpp"

#include "backends/spirv_common/image.hpp"
#include "backends/spirv_common/imported.hpp"
#include "core/schedule/stops.hpp"
#include "core/support/settings.hpp"

#include <falx/abi/targets/spirv.hpp>

#include <algorithm>

namespace falx::runtime {
namespace spirv {
namespace {

constinit std::atomic<bool> program_has_spirv = false;

std::uint32_t vector_lanes(const device_specs &specs) { return specs.vector_bytes / sizeof(float); }

gpu::traits traits_of(const device_specs &specs, const char *variant_setting) {
  const bool is_cpu = specs.aspects.contains(sycl::aspect::cpu);
  return {.largest_closure_parameter = UINT32_MAX, // The stream stages a large one with the other arguments.
          .allocation_alignment = device::alignment,
          .allocation_granule = std::size_t{64} << 10,
          .variant_setting = variant_setting,
          .range_block_size = is_cpu && specs.max_group_size >= abi::max_group_size ? abi::max_group_size
                                                                                    : abi::range_block_size,
          // A CPU's driver loops over each row, and a row of one vector does not repay its loop.
          .longest_reshaped_row = is_cpu ? std::optional(vector_lanes(specs)) : std::nullopt,
          .limits_blocks_by_kernel = !is_cpu,
          .keeps_blocks_resident = false,
          .prefers_long_rows = is_cpu,
          .has_image_for_each_variant = true};
}

std::string kind_of_sub_groups(const char *name, const device_specs &specs) {
  std::string choice(setting(name));
  if (choice.empty())
    return specs.aspects.contains(sycl::aspect::cpu) ? "memory" : "device";
  if (choice != "device" && choice != "memory" && choice != "software")
    fail(sycl::errc::invalid, "%s is '%s'; the valid values are device, memory and software", name,
         choice.c_str());
  return choice;
}

class split_module final : public gpu::module {
public:
  split_module(device &owner, const abi::kernel_descriptor &kernel, bool is_imported)
      : device_(owner), kernel_(kernel) {
    is_foreign = is_imported;
  }

  std::unique_ptr<gpu::function> find(const abi::variant &code) override {
    if (is_foreign)
      return users_kernel::behind(code).function_on(device_);
    return &code == probed_code_ && probed_ ? std::move(probed_) : build(code);
  }

  /// Builds `code` ahead of its first launch, to learn whether it can run.
  bool can_run(const abi::variant &code) {
    probed_ = build(code);
    probed_code_ = &code;
    return probed_->max_threads != 0;
  }

private:
  std::unique_ptr<function> build(const abi::variant &code) {
    const std::uint32_t lanes = check_needs(kernel_, code, device_.specs);
    tailoring wanted = device_.tailoring_for(kernel_);
    if (lanes != 0)
      wanted.lanes = 0;
    std::unique_ptr<function> built =
        device_.build(tailored(code, wanted), code.symbol, "building the kernel " + display_name(kernel_));
    built->takes_one_row = lanes != 0;
    if (lanes != 0 && built->is_scalar) // Its collectives would give wrong values.
      built->max_threads = 0;
    return built;
  }

  device &device_;
  const abi::kernel_descriptor &kernel_;
  const abi::variant *probed_code_ = nullptr;
  std::unique_ptr<function> probed_;
};

} // namespace

bool has_images() { return program_has_spirv; }

/// No driver says. A compute unit of Intel's GPUs is one execution unit, with about this many threads.
std::uint32_t function::resident_blocks(std::uint32_t threads, std::uint32_t /*local_bytes*/) {
  constexpr std::uint32_t usual_threads = 256;
  return std::max(usual_threads / threads, 1U);
}

device::device(sycl::backend backend_kind, device_specs described, const settings &names)
    : gpu::device(traits_of(described, names.variant)), kind(backend_kind) {
  specs = std::move(described);
  const std::string sub_groups = kind_of_sub_groups(names.sub_groups, specs);
  if (sub_groups != "software")
    own_sub_group_sizes_ = specs.sub_group_sizes;
  exchanges_in_memory_ = sub_groups == "memory" && !own_sub_group_sizes_.empty();
  if (exchanges_in_memory_)
    specs.local_memory_bytes -= std::min(abi::spirv::most_exchange_bytes, specs.local_memory_bytes);
  if (exchanges_in_memory_ || specs.aspects.contains(sycl::aspect::cpu))
    local_padding_ = abi::local_memory_alignment;
  specs.local_memory_bytes -= std::min(local_padding_, specs.local_memory_bytes);
  specs.sub_group_sizes.assign(std::begin(abi::spirv::sub_group_sizes),
                               std::end(abi::spirv::sub_group_sizes));
  specs.max_group_size = std::min<std::uint32_t>(specs.max_group_size, abi::max_group_size);
  for (std::uint32_t &most : specs.max_local)
    most = std::min(most, specs.max_group_size);
  specs.largest_allocation -= 1; // Core adds a byte.
  specs.aspects.erase(sycl::aspect::ext_intel_free_memory);
  specs.has_own_globals = true;
}

tailoring device::tailoring_for(const abi::kernel_descriptor &kernel) const {
  tailoring wanted{.exchanges_in_memory = exchanges_in_memory_, .aligns_local_memory = local_padding_ != 0};
  // Of the drivers for CPUs, only Intel's has sub-groups that will do.
  if (!specs.aspects.contains(sycl::aspect::cpu) || own_sub_group_sizes_.empty() || !enabled("tailoring"))
    return wanted;
  // In a loop, a CPU waits for each result unless its sub-group fills several registers. Only the rows of a
  // range kernel are sure to be long enough for that.
  const std::uint32_t wide = 2 * vector_lanes(specs);
  const bool widens = kernel.kind == abi::kernel_kind::range && kernel.compiled->has_loops != 0 &&
                      std::ranges::count(own_sub_group_sizes_, wide) != 0;
  wanted.imports_fma = true;
  wanted.lanes = widens ? wide : 0;
  return wanted;
}

gpu::image_fit device::fit_of(const abi::variant &code) const {
  const bool fits = code.runs_on == abi::target::spirv
                        ? code.architecture == abi::spirv::any_device ||
                              std::ranges::count(own_sub_group_sizes_, code.architecture) != 0
                        : code.runs_on == abi::target::imported && users_kernel::behind(code).kind == kind;
  return fits ? gpu::image_fit::needs_compiling : gpu::image_fit::none;
}

std::unique_ptr<gpu::module> device::load_image(const abi::kernel_descriptor &kernel,
                                                const abi::variant &code, bool has_other_image) {
  const std::span variants(kernel.compiled->variants, kernel.compiled->variant_count);
  // A fast variant may have lost what the general one needs, and a kernel must not be refused half way.
  for (const abi::variant &each : variants)
    if (each.runs_on == abi::target::spirv)
      check_needs(kernel, each, specs);
  learn_stops(*kernel.compiled);
  auto loaded = std::make_unique<split_module>(*this, kernel, code.runs_on == abi::target::imported);
  if (!has_other_image || !specs.aspects.contains(sycl::aspect::cpu))
    return loaded;
  // Intel's driver for CPUs has sub-groups only in the kernels that it manages to vectorise. Any launch may
  // need the general variant, which is the image's last.
  const auto is_in_image = [&](const abi::variant &each) {
    return each.runs_on == code.runs_on && each.architecture == code.architecture;
  };
  return loaded->can_run(*std::find_if(variants.rbegin(), variants.rend(), is_in_image)) ? std::move(loaded)
                                                                                         : nullptr;
}

} // namespace spirv

void expect_spirv() noexcept { spirv::program_has_spirv = true; }

} // namespace falx::runtime
