// Makes one block do the work of several work-groups.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::compiler::gpu {

/// If it returns false, the entry is spoilt. `local_stride` is 0 unless it is a known constant.
bool coarsen(llvm::Function &entry, unsigned copies, std::uint32_t local_stride);

} // namespace falx::compiler::gpu
