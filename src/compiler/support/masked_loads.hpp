// Guards against a fault of LLVM 22.1, whose instcombine moves a masked load down to a select that uses it,
// even past a store to the same place:
//
//   %old = masked.load %p, %mask                   masked.store %new, %p, %mask
//   masked.store %new, %p, %mask             =>    %r = masked.load %p, %mask, %other
//   %r = select %mask, %old, %other
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::compiler {

/// Must come between any pass that makes masked loads and the next instcombine.
inline void pin_masked_loads(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *load = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        load && load->getIntrinsicID() == llvm::Intrinsic::masked_load) {
      llvm::Value *pinned = llvm::IRBuilder<>(load->getNextNode()).CreateFreeze(load);
      load->replaceUsesWithIf(pinned, [&](const llvm::Use &use) { return use.getUser() != pinned; });
    }
}

} // namespace falx::compiler
