// How the front end tells extraction what a CUDA source has declared.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace falx::compiler {

// Sections, since an annotation of a variable that is only declared does not reach the IR.
inline constexpr llvm::StringLiteral shared_section = "falx.shared";
inline constexpr llvm::StringLiteral dynamic_shared_section = "falx.shared.dynamic";
inline constexpr llvm::StringLiteral managed_section = "falx.managed";

inline constexpr llvm::StringLiteral kernel_annotation = "falx.cuda.kernel";

// For `__device__` and `__constant__`. Under the second, which is `SYCL_EXTERNAL`'s, other units see the
// name.
inline constexpr llvm::StringLiteral device_annotation = "falx.cuda.device";
inline constexpr llvm::StringLiteral relocatable_annotation = "falx.external";

} // namespace falx::compiler
