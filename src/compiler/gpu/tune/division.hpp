// The two ways in which LLVM's four integer divisions differ.
#pragma once

#include <llvm/IR/Instruction.h>

namespace falx::compiler::gpu {

inline bool is_signed(const llvm::Instruction &division) {
  return division.getOpcode() == llvm::Instruction::SDiv || division.getOpcode() == llvm::Instruction::SRem;
}

inline bool gives_quotient(const llvm::Instruction &division) {
  return division.getOpcode() == llvm::Instruction::SDiv || division.getOpcode() == llvm::Instruction::UDiv;
}

} // namespace falx::compiler::gpu
