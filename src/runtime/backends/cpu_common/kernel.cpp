#include "backends/cpu_common/kernel.hpp"

#include "backends/cpu_common/cooperation.hpp"
#include "backends/cpu_common/workspace.hpp"
#include "core/kernels/facts.hpp"

#include <span>

namespace falx::runtime::cpu {
namespace {

/// No vector straddles the edge of a chunk, and threads share no cache line of an array of bytes.
constexpr std::uint64_t vector_items = 64;

/// Vectorised kernels load, blend and store whole vectors that reach this far beyond their local memory.
constexpr std::size_t local_margin = 1024;

/// A vector store that straddles two pages is many times slower, so small tiles are kept within one.
constexpr std::size_t local_alignment = 4096;

struct kernel_body {
  abi::cpu_entry entry;
  abi::geometry shape;
  std::size_t arena_bytes;
  const kernel *owner;
  std::uint64_t queue;
  bool is_vectorised, is_fused;
  std::uint32_t closure_size;

  void operator()(const void *closure, std::uint64_t first, std::uint64_t last) const {
    workspace &space = workspace::get();
    std::byte *padded = space.local_memory.reserve(shape.local_bytes + 2 * local_margin, local_alignment);
    const abi::cpu_worker worker{padded + local_margin, space.arena.reserve(arena_bytes), is_fused};
    space.closure = {static_cast<const std::byte *>(closure), closure_size};
    this_thread.local_memory = worker.local_memory;
    this_thread.sub_group_width = owner->limits.sub_group_size;
    this_thread.runs_kernel = true;
    space.run(owner->stack_bytes(is_vectorised), [&](fiber &own) {
      space.kernel_frame = __builtin_frame_address(0);
      space.queue = queue;
      space.waiting_since.reset();
      space.scheduler.begin_kernel(own, owner->fiber_stack_bytes(), owner->limits.private_bytes);
      if (_setjmp(space.scheduler.escape) == 0)
        entry(closure, &shape, first, last, &worker);
      else
        space.scheduler.recover();
    });
    this_thread.stack_floor = nullptr;
    this_thread.runs_kernel = false;
  }
};

/// A task of one index, which runs all work-groups of a cooperative launch.
struct cooperative_body {
  kernel_body body;

  void operator()(const void *closure, std::uint64_t /*first*/, std::uint64_t /*last*/) const {
    const auto &count = body.shape.count;
    run_together(count[0] * count[1] * count[2],
                 [&](std::uint64_t group) { body(closure, group, group + 1); });
  }
};

std::size_t arena_bytes(const abi::variant &variant, const abi::geometry &shape) {
  const std::size_t items = std::size_t{shape.local[0]} * shape.local[1] * shape.local[2];
  return variant.fixed_bytes + variant.item_bytes * ((items + 63) / 64 * 64);
}

/// `variants` are those that might have run, the best first.
launch_report report_on(const abi::variant *chosen, std::span<const abi::variant *const> variants,
                        const kernel_launch &launch) {
  if (!chosen)
    return {"portable", variants.empty() ? std::nullopt : unproved_fact(*variants.back(), launch)};
  const std::string_view symbol = chosen->symbol ? chosen->symbol : "";
  launch_report report{std::string(symbol.substr(symbol.rfind(".v") + 1)), std::nullopt};
  if (symbol.ends_with(".general") && variants.size() > 1)
    report.unproved = unproved_fact(*variants[variants.size() - 2], launch);
  return report;
}

std::uint64_t grain(const kernel_launch &launch, std::uint64_t count, bool vectorised,
                    std::uint64_t threads) {
  // A few scalar items may each be long, so those are dealt out one by one.
  if (launch.kernel.kind != abi::kernel_kind::range || (!vectorised && count < vector_items * threads))
    return 1;
  const std::uint64_t row = launch.shape.count[0];
  return row == count || count / row < 8 * threads ? vector_items : row;
}

} // namespace

kernel::kernel(const abi::kernel_descriptor &descriptor, const device_specs &specs, instruction_set isa)
    : threads_(specs.compute_units) {
  limits = {.max_group_size = specs.max_group_size,
            .preferred_group_multiple = abi::default_sub_group_size,
            .sub_group_size = abi::default_sub_group_size,
            .max_local_bytes = specs.local_memory_bytes,
            .private_bytes = 0};
  const abi::compiled_kernel *compiled = descriptor.compiled;
  if (!compiled)
    return;
  has_loops_ = compiled->has_loops;
  if (const std::uint32_t bytes = compiled->private_bytes; bytes != abi::compiled_kernel::unknown_bytes) {
    limits.private_bytes = bytes;
    stack_bytes_ = fiber_stack_bytes_ = item_stack_bytes(bytes);
    vector_stack_bytes_ = item_stack_bytes(vector_items * bytes); // Each lane has its own variables.
  }
  if (compiled->asks.required_sub_group_size != 0)
    limits.sub_group_size = compiled->asks.required_sub_group_size;
  const auto collect = [&](abi::target target) {
    for (const abi::variant &variant : std::span(compiled->variants, compiled->variant_count))
      if (variant.runs_on == target)
        variants_.push_back(&variant);
  };
  if (isa >= instruction_set::x86_64_v4)
    collect(abi::target::x86_64_v4);
  if (isa >= instruction_set::x86_64_v3)
    collect(abi::target::x86_64_v3);
}

std::uint32_t kernel::cooperative_groups(std::uint32_t group_size, std::uint32_t /*local_bytes*/) {
  return most_groups_together(threads_, group_size);
}

const abi::variant *kernel::choose_variant(const kernel_launch &launch) const {
  for (const abi::variant *variant : variants_)
    if (variant->fact_count == 0 || facts_hold(*variant, launch))
      return variant;
  return nullptr;
}

task kernel::prepare(const kernel_launch &launch, std::uint32_t threads, bool is_fused) {
  const abi::geometry &shape = launch.shape;
  const abi::variant *variant = choose_variant(launch);
  if (launch.report) [[unlikely]]
    *launch.report = report_on(variant, variants_, launch);
  kernel_body body{launch.kernel.portable,    shape, 0, this, launch.queue, variant != nullptr, is_fused,
                   launch.kernel.closure_size};
  if (variant) {
    body.entry = reinterpret_cast<abi::cpu_entry>(const_cast<void *>(variant->code));
    body.arena_bytes = arena_bytes(*variant, shape);
  }
  task work(body, shape.count[0] * shape.count[1] * shape.count[2]);
  work.grain = grain(launch, work.last, variant != nullptr, threads);
  work.may_be_long = has_loops_;
  work.cost = &cost_;
  work.tiny = cost_.ticks_for(work.last) < tiny_ticks;
  if (launch.kernel.is_cooperative && work.last > 1)
    work = task(cooperative_body{body}, 1);
  work.data = launch.closure;
  work.data_bytes = launch.kernel.closure_size;
  work.data_alignment = launch.kernel.closure_alignment;
  return work;
}

} // namespace falx::runtime::cpu
