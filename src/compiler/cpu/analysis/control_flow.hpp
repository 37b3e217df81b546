// The blocks of a reducible function, in the order in which a vector visits them.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace falx::compiler::cpu {

/// The order is topological apart from back edges. The blocks of a loop are consecutive in it, and so are the
/// blocks that one block dominates without leaving its loop.
class control_flow {
public:
  explicit control_flow(llvm::Function &function);

  llvm::ArrayRef<llvm::BasicBlock *> order() const { return order_; }
  unsigned position(const llvm::BasicBlock *block) const { return position_.at(block); }
  llvm::Loop *loop_of(const llvm::BasicBlock *block) const { return loops.getLoopFor(block); }

  /// The nearest strict dominator that lies in no loop which `block` is outside. Null for the entry.
  llvm::BasicBlock *anchor(const llvm::BasicBlock *block) const;

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;

private:
  std::vector<llvm::BasicBlock *> order_;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> position_;
};

/// Gives `function` one exit and no dead blocks, and gives each loop a preheader, one latch, exits of its own
/// and a phi for each value that leaves it. The shape analysis needs this form wherever lanes may part.
void canonicalise(llvm::Function &function);

/// Turns `variables`, which are only loaded and stored, into SSA values.
void promote(llvm::Function &function, llvm::ArrayRef<llvm::AllocaInst *> variables);

llvm::AllocaInst *new_variable(llvm::Function &function, llvm::Type *type, const llvm::Twine &name = "");

} // namespace falx::compiler::cpu
