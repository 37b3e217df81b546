// Along which axes the values of a kernel differ between the items of one thread.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instruction.h>

namespace falx::compiler::gpu {

/// Bit n stands for the nth spread.
using spread_set = unsigned;

class dependence {
public:
  /// `ids` has, for each spread, the value that differs along it.
  dependence(llvm::Function &entry, llvm::ArrayRef<llvm::Instruction *> ids);

  /// Items that differ only along other spreads may share the value, or the effect, of `instruction`.
  spread_set of(const llvm::Value *instruction) const { return sets_.lookup(instruction); }

private:
  void add(const llvm::Instruction &instruction, spread_set more);
  void find_writers(const llvm::Instruction &memory);

  spread_set all_;
  llvm::DenseMap<const llvm::Value *, spread_set> sets_;
  /// The arrays and variables that each instruction may write.
  llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<const llvm::Instruction *, 1>> written_by_;
  llvm::SmallVector<const llvm::Instruction *> changed_;
};

/// The function that `instruction` calls, if that holds a part of the kernel.
llvm::Function *region_called_by(const llvm::Instruction &instruction);

/// Whether `instruction` gives the address of memory that belongs to an item or a work-group.
bool is_owned_memory(const llvm::Instruction &instruction);

} // namespace falx::compiler::gpu
