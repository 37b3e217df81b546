// Judges whether vectors pay for a kernel, and how wide they should be.
#pragma once

#include "cpu/analysis/plan.hpp"

#include <llvm/IR/Function.h>

namespace falx::compiler::cpu {

struct estimate {
  /// Rough counts of micro-operations for one work-item.
  double scalar = 0;
  double vector = 0;
  /// The size in one lane of the values that are alive together in the busiest code.
  unsigned live_bytes = 0;

  bool has_divergent_loop = false;
  unsigned instructions = 0;

  bool vectors_pay() const { return vector < scalar; }
  /// The best width for `target` that is at most `limit`.
  unsigned width(abi::target target, unsigned limit) const;
};

/// `kernel` has its ids bound for the width in `trial`.
estimate estimate_cost(llvm::Function &kernel, const plan &trial);

} // namespace falx::compiler::cpu
