// The steps of the vectoriser, in the order in which translate.cpp runs them. The file of each one explains
// it.
#pragma once

#include "cpu/analysis/plan.hpp"

#include <llvm/IR/Function.h>

#include <optional>
#include <string>

namespace falx::compiler::cpu {

// On the code of one work-item.

void normalise(llvm::Function &kernel, const plan &chosen);
/// Why the work-items of a kernel cannot run in lock-step.
struct obstacle {
  std::string reason;
  bool waits = false; ///< Whether one work-item may wait for another.
};
std::optional<obstacle> find_obstacle(llvm::Function &kernel);
/// False if some `points_into` has no answer at compile time.
bool resolve_memory(llvm::Function &kernel, arena_layout &arena);
void relax_atomics(llvm::Function &kernel, const plan &chosen);
void place_private_arrays(llvm::Function &kernel, const plan &chosen, arena_layout &arena);
void bind_ids(llvm::Function &kernel, const plan &chosen);
void extend_indices(llvm::Function &kernel, const plan &chosen);
void isolate_single_lanes(llvm::Function &kernel, const plan &chosen);
void add_fast_paths(llvm::Function &kernel, const plan &chosen);
void linearise(llvm::Function &kernel, const plan &chosen);

// From one work-item to one vector, one work-group and a part of a launch.

void widen(llvm::Function &kernel, const plan &chosen);
void unlock_atomics(llvm::Function &kernel);
void split_at_barriers(llvm::Function &kernel, const plan &chosen, arena_layout &arena);
/// Replaces `kernel` by the `abi::cpu_entry` of `result`, and gives the function that holds the code now.
llvm::Function &build_entry(llvm::Function &kernel, const plan &chosen, const arena_layout &arena,
                            variant &result);

// On the finished entry.

void optimise(llvm::Function &function, const plan &chosen);
void add_prefetches(llvm::Function &function);
void widen_masks(llvm::Function &function);

} // namespace falx::compiler::cpu
