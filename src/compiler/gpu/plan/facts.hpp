// The facts that variants assume. One that cannot help is left out, since it could only make a launch miss
// the variant.
#pragma once

#include "kernel/kernel.hpp"
#include "support/options.hpp"

namespace falx::compiler::gpu {

/// The instructions that touch global memory through a slot. A barrier counts as a store.
struct global_accesses {
  global_accesses(llvm::Function &entry, llvm::ArrayRef<abi::slot> slots);

  llvm::SmallVector<llvm::Instruction *> loads, stores;
  llvm::SmallVector<llvm::SmallVector<llvm::Instruction *, 2>> of_slot;
};

bool is_in_loop(const llvm::Instruction *instruction);

/// What nearly all launches allow: one grid, ids below 2^31, and the constants seen at the launch site.
std::vector<abi::fact> fitted_facts(const kernel_info &info);

/// What most allow besides: distinct allocations, aligned pointers, and sizes below 2^31.
std::vector<abi::fact> tuned_facts(llvm::Function &entry, const kernel_info &info, const options &settings);

/// Adds that every array is aligned for the widest access.
void add_aligned_arrays(std::vector<abi::fact> &facts, const kernel_info &info);

} // namespace falx::compiler::gpu
