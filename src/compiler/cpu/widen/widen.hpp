// Turns the code of one work-item into that of one vector.
#pragma once

#include "cpu/analysis/plan.hpp"

#include <llvm/IR/Function.h>

namespace falx::compiler::cpu {

/// `kernel` has been linearised.
void widen(llvm::Function &kernel, const plan &chosen);

} // namespace falx::compiler::cpu
