// Takes the tests of bounds out of a kernel, so that the work of several items is one straight line.
#pragma once

#include "gpu/interface/inspector.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace falx::compiler::gpu {

/// Replaces each such test by the answer that an item far from the edges gets, and records the test as an
/// expectation. Nothing visible happens before an expectation, so an item that fails one can start again in
/// the original code.
void expect_interior(llvm::Function &entry, inspector &launch);

/// Must follow, once the optimiser is done.
void freeze_expectations(llvm::Module &module);

/// Whether the loop steps over the whole launch. Most launches of such a kernel are as large as its data, so
/// the loop is expected to make one trip.
bool strides_over_launch(const llvm::Loop &loop);

/// An expectation is a call whose one argument is the condition.
void add_expectation(llvm::IRBuilderBase &builder, llvm::Value *condition);
bool is_expectation(const llvm::Instruction &instruction);

} // namespace falx::compiler::gpu
