// How far apart the accesses of neighbouring work-items lie, which decides how many lines a sub-group
// fetches.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instruction.h>

namespace falx::compiler::gpu {

/// It only estimates, so it looks past wrapping, clamping and most choices.
class lane_strides {
public:
  static constexpr double line_bytes = 128;

  explicit lane_strides(unsigned axis) : axis_(axis) {}

  /// From 0, if items that are neighbours along the axis share their address, to 1, if they share no line.
  double scatter_of(const llvm::Instruction &access);

private:
  double step_of(const llvm::Value *value);
  double find_step(const llvm::Instruction &instruction);

  unsigned axis_;
  llvm::DenseMap<const llvm::Value *, double> steps_;
};

} // namespace falx::compiler::gpu
