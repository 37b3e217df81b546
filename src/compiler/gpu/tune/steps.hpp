// The steps that make a variant faster and change no result. The file of each explains it.
#pragma once

#include "gpu/interface/inspector.hpp"
#include "kernel/kernel.hpp"

namespace falx::compiler::gpu {

// Before LLVM optimises the variant.

/// aliasing.cpp. Needs the fact `distinct_allocations` if there are several pointer slots.
void separate_allocations(llvm::Function &entry, llvm::ArrayRef<abi::slot> slots);
/// narrowing.cpp. Needs the facts `extent_below` among `facts`.
void bound_global_ids(llvm::Function &entry, llvm::ArrayRef<abi::fact> facts);
/// rows.cpp. For a thread that has `items` consecutive items. Returns the facts that it has assumed.
std::vector<abi::fact> align_rows(llvm::Function &entry, llvm::ArrayRef<abi::slot> slots, unsigned items);
/// addresses.cpp
void relate_addresses(llvm::Function &entry);
/// unrolling.cpp
void unroll_strided_loops(llvm::Function &entry);

// After that.

/// extremes.cpp
void filter_extremes(llvm::Function &entry);
/// narrowing.cpp
void narrow_arithmetic(llvm::Function &entry);
/// dividers.cpp
void use_dividers(llvm::Function &entry, inspector &launch);
/// bulk_memory.cpp
void expand_bulk_memory(llvm::Function &entry);

} // namespace falx::compiler::gpu
