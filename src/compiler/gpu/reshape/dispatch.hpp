// Which items a thread of a coarsened kernel has. backends/gpu_common/grid.cpp is the other side.
#pragma once

#include "gpu/reshape/coarsen.hpp"
#include "kernel/primitive.hpp"

namespace falx::compiler::gpu {

class dispatch {
public:
  /// Takes a copy of the entry, before anything else changes it.
  dispatch(llvm::Function &entry, llvm::ArrayRef<spread> spreads);

  /// Makes the entry the code of a thread's first item, behind an expectation that the block is full.
  /// Returns, for each spread, the id that is one more in the next item. These are in the entry block.
  llvm::SmallVector<llvm::Instruction *, 2> take_first_item();

  /// Returns a new block that runs the original code for each of the thread's items, and then returns.
  llvm::BasicBlock *run_items_in_turn();

  llvm::Function *one_item() const { return one_item_; }

private:
  /// An item's ids along one spread, as 32-bit integers.
  struct position {
    llvm::Value *group, *local;
  };

  llvm::Value *read(primitive which, unsigned axis);
  llvm::Value *full_blocks(const spread &along);
  llvm::Value *is_full();
  llvm::Value *group_size(const spread &along);
  position first_position(const spread &along);
  llvm::SmallVector<llvm::Value *, 2> left_over_group();

  llvm::Function &entry_;
  llvm::ArrayRef<spread> spreads_;
  llvm::IRBuilder<> builder_;
  bool cooperates_;
  llvm::Function *one_item_; ///< The entry, with a `position` for each spread as further parameters.
  llvm::SmallVector<std::uint32_t, 2> group_limits_; ///< Above the group ids of each spread.
};

} // namespace falx::compiler::gpu
