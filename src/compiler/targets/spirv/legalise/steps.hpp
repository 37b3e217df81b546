// The steps that leave only what SPIR-V says directly: scalars of the usual sizes, pointers that name their
// memory, and simple operations. They come in this order, and the file of each explains it.
#pragma once

#include "targets/spirv/ir/forms.hpp"

namespace falx::compiler::spirv {

/// scalars.cpp. LLVM's scalariser comes after these.
void expand_memory_intrinsics(llvm::Function &function);
void split_aggregates(llvm::Function &function);
void expand_vector_casts(llvm::Function &function);
/// address_spaces.cpp. LLVM's inference of address spaces comes after it.
void name_address_spaces(llvm::Function &function);
/// atomics.cpp
void lower_atomics(llvm::Function &function);
/// operations.cpp
void expand_operations(llvm::Function &function);
/// integers.cpp
bool is_odd_integer(const llvm::Type *type);
void split_odd_integers(llvm::Function &function);

} // namespace falx::compiler::spirv
