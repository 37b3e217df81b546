// Keeps the optimiser from trusting types.
#pragma once

#include <llvm/IR/InstIterator.h>

namespace falx::compiler {

/// Drops the type-based alias information of `function`.
inline void forget_types(llvm::Function &function) {
  for (llvm::Instruction &instruction : instructions(function)) {
    instruction.setMetadata(llvm::LLVMContext::MD_tbaa, nullptr);
    instruction.setMetadata(llvm::LLVMContext::MD_tbaa_struct, nullptr);
  }
}

} // namespace falx::compiler
