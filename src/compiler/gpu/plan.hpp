// Chooses the few variants that are worth building.
#pragma once

#include "kernel/kernel.hpp"
#include "support/options.hpp"

namespace falx::compiler::gpu {

struct recipe {
  llvm::StringRef name;         ///< For the report and the entry's symbol.
  std::vector<abi::fact> facts; ///< Empty for the general variant.
  unsigned items_per_thread = 1;
};

/// The most specialised first, and the general one last.
std::vector<recipe> plan_variants(llvm::Function &entry, const kernel_info &info, const options &settings);

} // namespace falx::compiler::gpu
