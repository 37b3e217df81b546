// `FALX_PTX` as the IR has it: the host's inline assembly, whose text starts with a mark.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/InstrTypes.h>

namespace falx::compiler {

inline constexpr llvm::StringLiteral inline_ptx_mark = "/*falx.ptx*/";

bool is_inline_ptx(const llvm::Instruction &instruction);
llvm::SmallVector<llvm::CallBase *> inline_ptx_in(llvm::Function &function);

/// What keeps another vendor's GPU from running a kernel, as a phrase that follows "the kernel".
inline constexpr llvm::StringLiteral unguarded_ptx = "uses FALX_PTX without a test of falx::on_cuda()";

/// The blocks that a kernel can reach where `on_cuda` is false.
class blocks_off_cuda {
public:
  bool contains(const llvm::BasicBlock &block);

private:
  void find_dead_blocks(llvm::Function &function);

  llvm::SmallPtrSet<const llvm::Function *, 4> known_;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 32> dead_;
};

/// For code that a CPU runs.
void trap_at_inline_ptx(llvm::Function &function);

} // namespace falx::compiler
