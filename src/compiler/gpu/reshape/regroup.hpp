// Frees the size of a block from the size of the work-group. regroup.cpp explains it.
#pragma once

#include <llvm/IR/Function.h>

namespace falx::compiler::gpu {

// `sizes` has the size of the work-group along each of its axes, or 0 where only the launch knows it.

/// For a kernel whose items do not cooperate. Any block of one axis can then run it.
void deal_out_items(llvm::Function &entry, llvm::ArrayRef<std::uint32_t> sizes);

/// For a kernel whose work-group is one sub-group. A block of one axis then holds `groups` of them.
void stack_groups(llvm::Function &entry, llvm::ArrayRef<std::uint32_t> sizes, unsigned groups);

} // namespace falx::compiler::gpu
