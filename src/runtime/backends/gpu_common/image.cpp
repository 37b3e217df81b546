#include "backends/gpu_common/image.hpp"

#include "backends/gpu_common/grid.hpp"

#include <span>

namespace falx::runtime::gpu {
namespace {

std::span<const abi::variant> variants_of(const abi::kernel_descriptor &kernel) {
  if (!kernel.compiled)
    return {};
  return {kernel.compiled->variants, kernel.compiled->variant_count};
}

bool in_same_image(const device &target, const abi::variant &one, const abi::variant &other) {
  return one.runs_on == other.runs_on && one.architecture == other.architecture &&
         (target.traits.has_image_for_each_variant || one.code == other.code);
}

std::string why_no_image(const device &target, const abi::compiled_kernel *compiled) {
  if (!compiled)
    return "it was compiled in the library flow";
  if (const std::uint32_t lanes = target.required_lanes(compiled->asks);
      std::ranges::count(target.specs.narrow_sub_group_sizes, lanes) != 0)
    return "it needs sub-groups of " + std::to_string(lanes) + " items, for which " + target.target_name() +
           " must be among --falx-targets, and --falx-narrow-sub-groups given";
  return compiled->why_no_gpu
             ? compiled->why_no_gpu
             : "it was compiled only for other GPUs; add " + target.target_name() + " to --falx-targets";
}

[[noreturn]] void refuse(const device &target, const abi::kernel_descriptor &kernel) {
  fail(sycl::errc::kernel_not_supported,
       "the kernel %s has no code for %s, because %s; FALX_DEVICE=cpu runs it on the CPU",
       display_name(kernel).c_str(), target.specs.name.c_str(),
       why_no_image(target, kernel.compiled).c_str());
}

} // namespace

std::vector<const abi::variant *> images_for(const device &target, const abi::kernel_descriptor &kernel) {
  // Images are listed newest first, and machine code before what it was made from.
  std::vector<const abi::variant *> images;
  for (const abi::variant &code : variants_of(kernel))
    if (target.fit_of(code) != image_fit::none &&
        (images.empty() || !in_same_image(target, *images.back(), code)))
      images.push_back(&code);
  return images;
}

void entry::load() {
  const std::scoped_lock lock(loading_);
  if (is_loaded_.load(std::memory_order_relaxed))
    return;
  function_ = module_.find(code_);
  const std::uint32_t large = device_.traits.range_block_size, small = large / 2;
  const bool prefers_small = is_range_ && !is_coarse(code_) &&
                             ask_resident_blocks(small, 0) * small > ask_resident_blocks(large, 0) * large;
  range_threads_ = prefers_small ? small : large;
  is_loaded_.store(true, std::memory_order_release);
}

std::uint32_t entry::ask_resident_blocks(std::uint32_t threads, std::uint32_t local_bytes) {
  if (threads > function_->max_threads ||
      local_bytes + function_->declared_bytes > device_.specs.local_memory_bytes)
    return 0;
  return function_->resident_blocks(threads, local_bytes);
}

std::uint32_t entry::resident_blocks(std::uint32_t threads, std::uint32_t local_bytes) {
  occupancy known = last_occupancy_.load(std::memory_order_relaxed);
  if (known.threads != threads || known.local_bytes != local_bytes) {
    loaded();
    known = {static_cast<std::uint16_t>(threads),
             static_cast<std::uint16_t>(ask_resident_blocks(threads, local_bytes)), local_bytes};
    last_occupancy_.store(known, std::memory_order_relaxed);
  }
  return known.blocks;
}

loaded_image::loaded_image(device &target, const abi::kernel_descriptor &kernel) {
  const std::vector<const abi::variant *> images = images_for(target, kernel);
  if (images.empty())
    refuse(target, kernel);
  auto first = images.begin();
  while (!(module_ = target.load_image(kernel, **first, first + 1 != images.end())))
    ++first;
  for (const abi::variant &code : variants_of(kernel))
    if (in_same_image(target, code, **first))
      entries_.push_back(
          std::make_unique<entry>(target, *module_, code, kernel.kind == abi::kernel_kind::range));
}

} // namespace falx::runtime::gpu
