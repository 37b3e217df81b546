// Chooses the few variants that are worth building.
#pragma once

#include "gpu/plan/work.hpp"
#include "gpu/reshape/coarsen.hpp"
#include "kernel/kernel.hpp"
#include "support/options.hpp"

namespace falx::compiler::gpu {

struct recipe {
  llvm::StringRef name;         ///< For the report and the entry's symbol.
  std::vector<abi::fact> facts; ///< Empty for the general variant.
  llvm::SmallVector<spread, 2> spreads = {};
  /// The block, where neither the work-group nor the runtime decides it.
  std::array<std::uint16_t, abi::axes> block = {};
  /// What coarsening must gain, as the ratio of an item's work before to its work after.
  work least_gain = {};
  bool regroups = false;  ///< Its blocks are not the work-groups.
  unsigned lane_axis = 0; ///< Along which the items of a sub-group are neighbours.
  bool is_eager = false;  ///< It spends registers on loads in flight.
  abi::bet bets_on = abi::bet::none;
};

/// Of the recipes that coarsen, only the first few that succeed are kept, for the sake of compile time.
inline constexpr unsigned most_coarse_variants = 3;

/// The most specialised first, and the general one last.
std::vector<recipe> plan_variants(llvm::Function &entry, unsigned helper_instructions,
                                  const kernel_info &info, unsigned lanes, const options &settings);

} // namespace falx::compiler::gpu
