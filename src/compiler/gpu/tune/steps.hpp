// The steps that make a variant faster and change no result. The file of each explains it.
#pragma once

#include "kernel/kernel.hpp"

namespace falx::compiler::gpu {

// Before LLVM optimises the variant.

/// aliasing.cpp. Needs the fact `distinct_allocations` if there are several pointer slots.
void separate_allocations(llvm::Function &entry, llvm::ArrayRef<abi::slot> slots);
/// unrolling.cpp
void unroll_strided_loops(llvm::Function &entry);

// After that.

/// narrowing.cpp
void narrow_arithmetic(llvm::Function &entry);
/// dividers.cpp. Fills in the divisor count and the host code of `result`.
void use_dividers(llvm::Function &entry, const llvm::Module &host_like, variant &result);
/// bulk_memory.cpp
void expand_bulk_memory(llvm::Function &entry);

} // namespace falx::compiler::gpu
