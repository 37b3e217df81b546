// The cost model that compares a coarsened kernel with the kernel that it was made from.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::compiler::gpu {

/// What one thread does, roughly in issue slots. Every branch counts as taken, but for those to cold code.
struct work {
  double memory = 0; ///< In accesses to global and local memory.
  double all = 0;
};

work estimate_work(llvm::Function &entry);

} // namespace falx::compiler::gpu
