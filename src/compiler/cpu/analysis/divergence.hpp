// The shape of every value in a function, and where its lanes part and meet.
#pragma once

#include "cpu/analysis/control_flow.hpp"
#include "cpu/analysis/shape.hpp"

#include <llvm/ADT/SmallPtrSet.h>

namespace falx::compiler::cpu {

/// What is compared: the lanes of one vector, or the vectors of one work-group.
enum class across : std::uint8_t { lanes, vectors };

/// A shape speaks only of the lanes that are active where the value is computed. So the counter of a loop is
/// uniform inside the loop even if lanes leave at different times, and varying in the phi at the exit.
class divergence {
public:
  /// `function` must be canonical, unless all its branches are uniform.
  divergence(llvm::Function &function, unsigned width, across compared = across::lanes);

  shape of(const llvm::Value *value) const;
  bool uniform(const llvm::Value *value) const { return of(value).uniform(); }

  /// Whether lanes may take different edges out of `block`.
  bool parts(const llvm::BasicBlock *block) const { return parting_.contains(block); }
  /// Whether lanes may enter `block` by different edges, or after different numbers of iterations.
  bool joins(const llvm::BasicBlock *block) const { return joining_.contains(block); }
  /// Whether some lanes may run `block` while others do not.
  bool partial(const llvm::BasicBlock *block) const { return partial_.contains(block); }
  /// Whether some lanes may leave `loop` while others stay.
  bool divergent(const llvm::Loop *loop) const { return divergent_loops_.contains(loop); }

  const control_flow flow;
  const unsigned width;

private:
  bool update(llvm::BasicBlock &block);
  shape evaluate(const llvm::Instruction &instruction) const;
  shape evaluate_phi(const llvm::PHINode &phi) const;
  std::optional<shape> evaluate_call(const llvm::CallBase &call) const;
  void follow(llvm::ArrayRef<llvm::BasicBlock *> targets, const llvm::Loop *loop);
  void diverge(const llvm::Loop &loop);

  across compared_;
  llvm::DenseMap<const llvm::Value *, shape> shapes_;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 16> parting_, joining_, partial_;
  llvm::SmallPtrSet<const llvm::Loop *, 4> divergent_loops_;
};

} // namespace falx::compiler::cpu
