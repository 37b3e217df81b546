// The variants, of which a kernel gets those that suit it:
//
//   turned     one item, in sub-groups that lie along another axis than the first
//   eager      one item, with as many loads in flight as its registers hold
//   regrouped  one item, in blocks of another size than the work-group
//   packed     4 x 4 items for each thread, consecutive along both axes
//   tiled      4 x 4, where a warp still takes a piece of a row
//   paired     the same with 2 x 2, for smaller launches and for kernels that need many registers
//   wide       4 consecutive items, whose accesses become wide ones
//   deep       4 items of one axis that share their loads
//   coarse     2, 4 or 8 items of one axis, whose loads are in flight together
//   tuned      one item, with the facts that most launches allow; those above assume them too
//   fitted     one item, with the facts that nearly all allow
//   general    no facts
#include "gpu/plan/plan.hpp"

#include "gpu/plan/facts.hpp"
#include "gpu/plan/strides.hpp"
#include "kernel/helpers.hpp"
#include "kernel/inline_ptx.hpp"
#include "kernel/primitive.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

// In instructions. Above the first, threads have enough to do, unless they can share it. Above the second,
// the copies would not fit in the instruction cache. Above the third, compile time matters more than a fast
// fallback.
constexpr unsigned largest_to_coarsen = 400, largest_to_share = 900, largest_with_fallback = 2000;
constexpr unsigned fewest_loads_to_tile = 12, stacked_groups = 4;
constexpr unsigned longest_short_kernel = 200, fewest_loads_to_hoist = 16;

constexpr work shares_work = {.memory = 1.5, .all = 1.25};
constexpr work shares_along_both_axes = {.memory = 2, .all = 1.5};
constexpr work shares_and_widens = {.memory = 4.5, .all = 1.5};
constexpr work widens_accesses = {.memory = 1.25, .all = 1.1};

/// Enough for a thread to have some dozens of bytes in flight. Work-groups that share a thread also share
/// their barriers, so a kernel that has any gains from more.
unsigned items_in_flight(Function &entry, const global_accesses &found) {
  std::uint64_t bytes = 0;
  for (const Instruction *load : found.loads)
    if (isa<LoadInst>(load))
      bytes += entry.getDataLayout().getTypeStoreSize(load->getType()) * (is_in_loop(load) ? 4 : 1);
  if (!calls_of(entry, primitive::barrier).empty())
    return bytes <= 8 ? 8 : bytes <= 32 ? 4 : 2;
  return bytes <= 16 ? 4 : 2;
}

bool has_loops(Function &entry) { return !LoopInfo(DominatorTree(entry)).empty(); }

bool loads_eight_bytes(const Instruction *load) {
  return isa<LoadInst>(load) && load->getDataLayout().getTypeStoreSize(load->getType()) >= 8;
}

/// Whether items store neighbouring elements of more than 8 bytes. If a thread takes four in a row, each of
/// its stores fills only a part of a sector that no other lane writes.
bool stores_long_elements(const global_accesses &found, unsigned axis) {
  lane_strides strides(axis);
  return any_of(found.stores, [&](const Instruction *store) {
    const double bytes = strides.scatter_of(*store) * lane_strides::line_bytes;
    return bytes > 8 && bytes < lane_strides::line_bytes;
  });
}

/// The axes along which the kernel tells its work-groups apart.
SmallVector<unsigned, abi::axes> axes_in_use(Function &entry, const kernel_info &info) {
  const auto ids =
      calls_of(entry, info.kind == abi::kernel_kind::range ? primitive::item_id : primitive::group_id);
  SmallVector<unsigned, abi::axes> axes;
  for (const unsigned axis : seq(info.dimensions))
    if (any_of(ids, [&](const CallBase *id) { return constant_operand(*id, 0) == axis; }))
      axes.push_back(axis);
  return axes;
}

class coarse_planner {
public:
  coarse_planner(Function &entry, const kernel_info &info, const options &settings,
                 std::vector<abi::fact> tuned)
      : entry_(entry), info_(info), settings_(settings), tuned_(std::move(tuned)), found_(entry, info.slots),
        axes_(axes_in_use(entry, info)),
        items_may_move_(settings.enabled("consecutive-items") && !cooperates(entry)) {}

  std::vector<recipe> run() {
    const unsigned size = entry_.getInstructionCount();
    if (axes_.empty() || size > largest_to_share || (found_.loads.empty() && found_.stores.empty()))
      return {};
    const bool loops = any_of(found_.loads, is_in_loop);
    const bool may_share = loops || found_.loads.size() >= 4;
    const bool is_short = size <= largest_to_coarsen;
    const unsigned first = axes_.front(), in_flight = items_in_flight(entry_, found_);

    const auto add_wide = [&] {
      if (consecutive(first, 4).consecutive && (is_short || may_share) &&
          (loops || !stores_long_elements(found_, first)))
        add("wide", {consecutive(first, 4)}, is_short ? widens_accesses : shares_work);
    };
    // Without a loop, a kernel soon runs at the speed of memory, and then more threads serve it better.
    // Four items of 8 bytes need two wide accesses, which each use half of a line, so the model prefers
    // `coarse`.
    const bool wide_comes_last = !may_share && any_of(found_.loads, loads_eight_bytes);
    if (!loops && !wide_comes_last)
      add_wide();
    if ((loops || found_.loads.size() >= fewest_loads_to_tile) && axes_.size() > 1 &&
        settings_.enabled("tiling")) {
      if (loops && consecutive(first, 4).consecutive)
        add("packed", {consecutive(first, 4), consecutive(axes_[1], 4)}, shares_and_widens);
      add("tiled", {{first, 4}, consecutive(axes_[1], 4)}, shares_along_both_axes);
      add("paired", {{first, 2}, consecutive(axes_[1], 2)}, shares_work);
    }
    if (loops)
      add_wide();
    if (may_share && in_flight < 4)
      add("deep", {{first, 4}}, shares_work);
    if (is_short || may_share)
      add("coarse", {{first, in_flight}}, is_short ? work{} : shares_work);
    if (wide_comes_last)
      add_wide();
    return std::move(recipes_);
  }

private:
  std::array<std::uint16_t, abi::axes> range_block() const {
    constexpr std::uint16_t threads = abi::range_block_size, row = 32;
    return info_.dimensions == 1 ? std::array<std::uint16_t, abi::axes>{threads, 1, 1}
                                 : std::array<std::uint16_t, abi::axes>{row, threads / row, 1};
  }

  /// Consecutive items if the kernel allows that, and otherwise the same item of each work-group.
  spread consecutive(unsigned axis, unsigned copies) const {
    const unsigned size =
        info_.kind == abi::kernel_kind::range ? range_block()[axis] : known_local_size(tuned_, axis);
    return {axis, copies, items_may_move_ && size % copies == 0, size};
  }

  void add(StringRef name, ArrayRef<spread> spreads, work least_gain) {
    recipe &made = recipes_.emplace_back(recipe{name, tuned_, to_vector<2>(spreads), {}, least_gain});
    for (const spread &along : spreads)
      if (along.consecutive && along.group_size == 0)
        made.facts.push_back({abi::fact::kind::local_multiple_of, along.axis, along.copies});
    if (spreads.front().consecutive && settings_.enabled("alignment"))
      add_aligned_arrays(made.facts, info_);
    const bool needs_block = info_.dimensions == 1 || spreads.size() > 1 || spreads.front().consecutive;
    if (info_.kind == abi::kernel_kind::range && needs_block)
      made.block = range_block();
  }

  Function &entry_;
  const kernel_info &info_;
  const options &settings_;
  const std::vector<abi::fact> tuned_;
  const global_accesses found_;
  const SmallVector<unsigned, abi::axes> axes_;
  const bool items_may_move_;
  std::vector<recipe> recipes_;
};

std::optional<recipe> plan_regrouping(Function &entry, const kernel_info &info, ArrayRef<abi::fact> tuned,
                                      unsigned lanes) {
  if (info.kind != abi::kernel_kind::nd_range || entry.getInstructionCount() > largest_with_fallback ||
      may_wait(entry))
    return std::nullopt;
  recipe made{.name = "regrouped", .facts = tuned, .regroups = true};
  unsigned size = 1;
  for (const unsigned axis : seq(info.dimensions))
    size *= known_local_size(tuned, axis);
  // A few large work-groups of a short kernel are soon done wherever they run.
  const bool has_little_to_gain = size >= 4 * lanes && size % lanes == 0 &&
                                  entry.getInstructionCount() <= longest_short_kernel && !has_loops(entry);
  if (!cooperates(entry))
    return has_little_to_gain ? std::nullopt : std::optional(made);
  made.block = {static_cast<std::uint16_t>(stacked_groups * lanes), 1, 1};
  // Where only the launch knows the size, few launches will have this one.
  const bool is_worth_trying = size == 0 && entry.getInstructionCount() <= largest_to_coarsen;
  return size == lanes || is_worth_trying ? std::optional(made) : std::nullopt;
}

/// About how many lines each lane adds to what its sub-group fetches, if the lanes lie along axis 0, and if
/// they lie along `axis`.
std::pair<double, double> scatter_if_turned(unsigned axis, const global_accesses &found) {
  lane_strides straight(0), turned(axis);
  double before = 0, after = 0;
  for (const Instruction *access : concat<Instruction *const>(found.loads, found.stores)) {
    const double one = straight.scatter_of(*access), other = turned.scatter_of(*access);
    // A lone access that is scattered either way, as through a table of indices, counts for neither.
    const double weight = is_in_loop(access) ? 8 : one == 1 && other == 1 ? 0 : 1;
    before += weight * one;
    after += weight * other;
  }
  return {before, after};
}

std::optional<recipe> plan_turning(Function &entry, const kernel_info &info, ArrayRef<abi::fact> tuned) {
  if (info.dimensions == 1 || cooperates(entry))
    return std::nullopt;
  const global_accesses found(entry, info.slots);
  recipe made{.name = "turned", .facts = tuned, .bets_on = abi::bet::any_launch};
  double best_ratio = 1.0 / 3;
  for (const unsigned axis : axes_in_use(entry, info))
    if (const auto [before, after] = scatter_if_turned(axis, found);
        before >= 0.6 && after < best_ratio * before && known_local_size(tuned, axis) != 1) {
      best_ratio = after / before;
      made.lane_axis = axis;
    }
  if (info.kind == abi::kernel_kind::range) {
    made.block = {abi::range_block_size / 32, 1, 1};
    made.block[made.lane_axis] = 32;
  }
  return made.lane_axis != 0 ? std::optional(made) : std::nullopt;
}

std::optional<recipe> plan_eagerness(Function &entry, const kernel_info &info, ArrayRef<abi::fact> tuned,
                                     const options &settings) {
  const global_accesses found(entry, info.slots);
  recipe made{.name = "eager", .facts = tuned, .is_eager = true, .bets_on = abi::bet::no_launch};
  if (none_of(found.loads, is_in_loop))
    return found.loads.size() >= fewest_loads_to_hoist ? std::optional(made) : std::nullopt;
  made.bets_on = abi::bet::few_items;
  // A launch of few items should also reach all the compute units.
  const bool has_flat_groups = all_of(seq(1U, unsigned{info.dimensions}),
                                      [&](unsigned axis) { return known_local_size(tuned, axis) == 1; });
  made.regroups = info.kind == abi::kernel_kind::nd_range && has_flat_groups && !cooperates(entry) &&
                  settings.enabled("regrouping");
  return made;
}

std::vector<recipe> plan_contenders(Function &entry, const kernel_info &info, ArrayRef<abi::fact> tuned,
                                    unsigned lanes, const options &settings) {
  std::vector<recipe> recipes;
  const auto add = [&](std::optional<recipe> made) {
    if (made)
      recipes.push_back(std::move(*made));
  };
  const bool may_bet = entry.getInstructionCount() <= largest_with_fallback && !may_wait(entry);
  if (may_bet && settings.enabled("turning"))
    add(plan_turning(entry, info, tuned));
  if (may_bet && settings.enabled("early-loads"))
    add(plan_eagerness(entry, info, tuned, settings));
  if (settings.enabled("regrouping"))
    add(plan_regrouping(entry, info, tuned, lanes));
  if (settings.enabled("coarsening") && !resists_coarsening(entry))
    append_range(recipes, coarse_planner(entry, info, settings, tuned).run());
  return recipes;
}

} // namespace

std::vector<recipe> plan_variants(Function &entry, unsigned helper_instructions, const kernel_info &info,
                                  unsigned lanes, const options &settings) {
  std::vector<recipe> recipes;
  // No launch can use the variants of a kernel whose sub-groups the GPU lacks.
  const bool can_run = info.asks.required_sub_group_size == 0 || info.asks.required_sub_group_size == lanes;
  if (can_run && info.kind != abi::kernel_kind::single_task && settings.enabled("variants")) {
    // Inline PTX may read the thread's true place, and touch any memory.
    const bool is_opaque = !inline_ptx_in(entry).empty();
    // A helper may wait or cooperate unseen, and copies of its call would share no work.
    const bool keeps_shape = is_opaque || info.is_cooperative || calls_helpers(entry);
    // Helpers gain nothing from the further facts, and an assembler compiles them again for each variant.
    const bool is_mostly_helpers =
        helper_instructions > std::max(largest_with_fallback, entry.getInstructionCount());
    const std::vector<abi::fact> fitted = fitted_facts(info),
                                 tuned = is_opaque || is_mostly_helpers ? fitted
                                                                        : tuned_facts(entry, info, settings);
    if (!keeps_shape && info.kind != abi::kernel_kind::hierarchical)
      recipes = plan_contenders(entry, info, tuned, lanes, settings);
    if (tuned.size() > fitted.size())
      recipes.push_back({"tuned", tuned});
    if (tuned.size() == fitted.size() || entry.getInstructionCount() <= largest_with_fallback)
      recipes.push_back({"fitted", fitted});
  }
  recipes.push_back({"general", {}});
  return recipes;
}

} // namespace falx::compiler::gpu
