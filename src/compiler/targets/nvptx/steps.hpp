// The steps that are NVIDIA's own. nvptx.cpp puts them behind the target interface, and the file of each
// explains it.
#pragma once

#include "kernel/kernel.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::compiler::nvptx {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned global_space = 1, shared_space = 3;

inline constexpr unsigned first_with_redux = 80;
inline constexpr unsigned first_with_early_launch = 90;

/// inline_ptx.cpp
bool has_ptx_operands(const llvm::CallBase &call);
void retarget_inline_ptx(llvm::Function &entry);
/// math.cpp
bool flushes_denormals(const llvm::Function &function);
void lower_math(kernel &code);
void link_libdevice(llvm::Module &module, llvm::StringRef path, unsigned architecture);
/// printing.cpp
void lower_printing(llvm::Function &entry);
/// primitives.cpp
void lower_primitives(llvm::Function &entry, unsigned architecture, unsigned lanes);
/// software_atomics.cpp
void allow_private_atomics(llvm::Function &entry);
void lower_float_extremes(llvm::Function &entry);
void keep_subnormal_sums(llvm::Function &entry);
/// atomics.cpp
void lower_atomics(llvm::Function &entry);
/// registers.cpp
void free_registers(llvm::Function &entry);
void free_registers_if_crowded(llvm::Function &entry);
/// byte_products.cpp
void fuse_byte_products(llvm::Function &entry);
/// recurrences.cpp
void shorten_recurrences(llvm::Function &entry);
/// entry.cpp
void make_kernel(llvm::Function &entry, const kernel_info &info, llvm::ArrayRef<abi::fact> facts);
void trim_arguments(llvm::Function &entry);
/// overlap.cpp. Returns whether the entry may now be launched early.
bool wait_for_previous_kernel(llvm::Function &entry);

} // namespace falx::compiler::nvptx
