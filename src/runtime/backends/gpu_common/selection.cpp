#include "backends/gpu_common/selection.hpp"

#include "core/kernels/facts.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/settings.hpp"

#include <boost/container_hash/hash.hpp>

#include <algorithm>
#include <bit>

namespace falx::runtime::gpu {
namespace {

constexpr std::size_t most_classes = 64; ///< Of launch, for one kernel.
/// A variant that leaves an item at most this share of its work is worth a device that is far from full.
constexpr unsigned little_work_percent = 60;
constexpr std::uint64_t fewest_threads_per_unit = 256, fewest_items_to_regroup = 256;
/// With this many work-groups for each compute unit, the time to start them counts.
constexpr std::uint64_t many_groups_per_unit = 64;
/// So few cannot hide the latency of memory, and all are resident however many registers they take.
constexpr std::uint64_t few_items_per_unit = 512;

std::string_view name_of(const abi::variant &code) {
  const std::string_view symbol = code.symbol;
  return symbol.substr(symbol.rfind('_') + 1);
}

/// Launches are alike if the model chooses alike, and their sizes agree in their two leading bits.
std::uint64_t class_of(const kernel_launch &launch, const choice &likely) {
  std::size_t kind = boost::hash_value(name_of(likely.variant->code()));
  for (int axis = 0; axis < abi::axes; ++axis) {
    const std::uint64_t count = launch.shape.count[axis];
    const int dropped = std::max<int>(std::bit_width(count), 2) - 2;
    boost::hash_combine(kind, count >> dropped << dropped);
    boost::hash_combine(kind, launch.shape.local[axis]);
  }
  boost::hash_combine(kind, launch.shape.local_bytes);
  return kind;
}

} // namespace

selection::selection(device &target, const loaded_image &image, bool may_time)
    : device_(target), is_foreign_(image.is_foreign()), forced_(setting(target.traits.variant_setting)) {
  for (const std::unique_ptr<entry> &variant : image.entries())
    if (is_allowed(variant->code()))
      candidates_.push_back(variant.get());
  // The plain variants differ too little to repay a contest.
  is_timing_ = may_time && forced_.empty() && is_contender(candidates_.front()->code()) && enabled("timing");
}

bool selection::is_allowed(const abi::variant &code) const {
  static const bool coarsening = enabled("coarsening"), variants = enabled("variants");
  if (code.fact_count == 0 || is_foreign_ || name_of(code) == forced_)
    return true;
  if (!forced_.empty()) // Where a contender is not valid, the best of the plain ones stands in.
    return !is_contender(code) && forced_ != "tuned" && forced_ != "fitted" && forced_ != "general";
  return variants && (coarsening || !is_contender(code));
}

/// For a contender. It asks nothing of the driver, so that a variant is loaded only to be used.
std::optional<grid> selection::arrange_if_valid(entry &variant, const kernel_launch &launch) const {
  const abi::variant &code = variant.code();
  const std::uint64_t least_items = code.bets_on != abi::bet::none ? 0
                                    : code.regroups ? fewest_items_to_regroup
                                                    : fewest_threads_per_unit * device_.specs.compute_units;
  if ((item_count(launch.shape) < least_items && forced_.empty()) || !facts_hold(code, launch))
    return std::nullopt;
  if (const std::optional longest = device_.traits.longest_reshaped_row;
      longest && forced_.empty() &&
      (launch.kernel.kind == abi::kernel_kind::range || launch.shape.local[0] > *longest))
    return std::nullopt;
  const grid shape = arrange(launch, code, abi::range_block_size, device_);
  if (!shape.is_possible)
    return std::nullopt;
  if (code.bets_on != abi::bet::none)
    return suits(code, launch, shape) ? std::optional(shape) : std::nullopt;
  if (!forced_.empty())
    return shape;
  if (code.regroups)
    return shape.threads() != group_size(launch.shape) ? std::optional(shape) : std::nullopt;
  const bool mostly_full = 2 * shape.full_blocks >= shape.block_count();
  const bool reaches_units = 2 * shape.full_blocks >= device_.specs.compute_units;
  return mostly_full && reaches_units && suits(code, launch, shape) ? std::optional(shape) : std::nullopt;
}

std::optional<choice> selection::fit(entry &variant, const kernel_launch &launch) const {
  const abi::variant &code = variant.code();
  if (is_contender(code)) {
    const std::optional<grid> shape = arrange_if_valid(variant, launch);
    if (!shape || variant.resident_blocks(shape->threads(), shape->local_bytes) == 0)
      return std::nullopt;
    return choice{&variant, *shape};
  }
  if (!facts_hold(code, launch))
    return std::nullopt;
  const function &loaded = variant.loaded();
  const grid shape =
      arrange(launch, code, code.shares_groups ? loaded.max_threads : variant.range_threads(), device_);
  const bool fits = shape.threads() <= loaded.max_threads &&
                    shape.local_bytes + loaded.declared_bytes <= device_.specs.local_memory_bytes;
  return fits || &variant == candidates_.back() ? std::optional(choice{&variant, shape}) : std::nullopt;
}

choice selection::fit_or(entry &variant, const kernel_launch &launch, const choice &otherwise) const {
  return &variant == otherwise.variant ? otherwise : fit(variant, launch).value_or(otherwise);
}

bool selection::fills_device(const choice &coarse) const {
  const grid &shape = coarse.shape;
  const std::uint64_t units = device_.specs.compute_units;
  if (coarse.variant->code().work_percent <= little_work_percent)
    return shape.full_blocks >= units &&
           shape.full_blocks * shape.threads() >= units * fewest_threads_per_unit;
  return 4 * shape.block_count() >=
         3 * units * coarse.variant->resident_blocks(shape.threads(), shape.local_bytes);
}

/// Whether the work-groups are so small that they waste the device, or so few that they leave most of it
/// idle.
bool selection::misfits_device(const abi::geometry &shape) const {
  const std::uint64_t units = device_.specs.compute_units, lanes = device_.lanes(), size = group_size(shape);
  if (group_count(shape) < many_groups_per_unit * units)
    return 2 * group_count(shape) < units && size >= 4 * lanes;
  const bool wastes_lanes = 4 * size < 3 * lanes * divide_up(size, lanes);
  const bool can_coarsen =
      std::ranges::any_of(candidates_, [](const entry *each) { return is_coarse(each->code()); });
  return wastes_lanes || (size <= 2 * lanes && !can_coarsen);
}

bool selection::is_favoured(const abi::variant &code, const abi::geometry &shape) const {
  if (code.bets_on == abi::bet::none)
    return !code.regroups || misfits_device(shape);
  return code.bets_on == abi::bet::any_launch ||
         (code.bets_on == abi::bet::few_items &&
          item_count(shape) <= few_items_per_unit * device_.specs.compute_units);
}

choice selection::by_model(const kernel_launch &launch) const {
  for (entry *variant : candidates_) {
    const abi::variant &code = variant->code();
    if (forced_.empty() && !is_favoured(code, launch.shape))
      continue;
    if (const std::optional<choice> next = fit(*variant, launch);
        next && (!is_coarse(code) || !forced_.empty() || fills_device(*next)))
      return *next;
  }
  // The plugin's general variant has no facts.
  const auto &most = device_.specs.max_groups;
  fail(sycl::errc::nd_range,
       "the kernel %s has too many work-groups for the vendor's compiler, which allows %zu x %zu x %zu; use "
       "the compiler flow",
       display_name(launch.kernel).c_str(), most[2], most[1], most[0]);
}

selection::race *selection::race_for(const kernel_launch &launch, const choice &likely) {
  if (item_count(launch.shape) < fewest_items_to_regroup && launch.kernel.compiled->has_loops == 0)
    return nullptr;
  const std::scoped_lock lock(mutex_);
  // Even to look for a known winner costs as much as a few short launches.
  if (races_.empty() && !warmth_.add_launch(item_count(launch.shape)))
    return nullptr;
  if (code_and_device_ == 0) {
    const abi::variant &code = candidates_.front()->code();
    code_and_device_ = std::hash<std::string_view>()({static_cast<const char *>(code.code), code.code_size});
    boost::hash_combine(code_and_device_, device_.specs.name);
  }
  const std::uint64_t kind = class_of(launch, likely);
  if (const auto found = races_.find(kind); found != races_.end())
    return found->second.get();
  if (races_.size() == most_classes)
    return nullptr;
  return races_.emplace(kind, make_race(launch, likely, kind)).first->second.get();
}

std::unique_ptr<selection::race> selection::make_race(const kernel_launch &launch, const choice &likely,
                                                      std::uint64_t kind) const {
  std::vector<entry *> entrants = {likely.variant};
  for (entry *variant : candidates_) {
    const bool contends = is_contender(variant->code());
    if (!(contends ? arrange_if_valid(*variant, launch).has_value() : facts_hold(variant->code(), launch)))
      continue;
    if (variant != likely.variant)
      entrants.push_back(variant);
    if (!contends) // The plain variants after it only assume less.
      break;
  }
  std::vector<tuner::entrant> described(entrants.size());
  std::ranges::transform(entrants, described.begin(), [](const entry *variant) {
    return tuner::entrant{name_of(variant->code()), static_cast<double>(variant->code().work_percent)};
  });

  std::size_t key = code_and_device_;
  boost::hash_combine(key, kind);
  const tuner::launch_size size{item_count(launch.shape), launch.kernel.compiled->has_loops != 0};
  return std::make_unique<race>(std::move(entrants), device_, std::move(described), size,
                                races_.empty() ? warmth_ : warmth(), key);
}

void selection::launch_in_race(race &held, const kernel_launch &launch, const choice &likely, stream &target,
                               const std::function<void(const choice &)> &run) const {
  choice chosen = likely;
  held.judge.launch(
      target, [&](std::size_t entrant) { chosen = fit_or(*held.entrants[entrant], launch, likely); },
      [&] { run(chosen); });
}

} // namespace falx::runtime::gpu
