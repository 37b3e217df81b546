// Prepares a kernel for doing the work of several work-groups in one instruction stream.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

#include <optional>

namespace falx::compiler::gpu {

struct divergence {
  /// The instructions that each work-group needs its own copy of.
  llvm::DenseSet<const llvm::Instruction *> varying;
  /// The only branches on varying conditions. Nothing visible happens before one, so where the work-groups
  /// disagree they can start again one by one.
  llvm::SmallVector<llvm::BranchInst *> guards;
};

/// Moves all other control flow that depends on `seeds` into functions, a call of which is one varying
/// instruction. Fails if a collective is in such a place.
std::optional<divergence> isolate_divergence(llvm::Function &entry,
                                             llvm::ArrayRef<llvm::Instruction *> seeds);

bool has_collectives(const llvm::BasicBlock &block);

} // namespace falx::compiler::gpu
