// `FALX_PTX` as the IR has it: the host's inline assembly, whose text starts with a mark.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/InstrTypes.h>

namespace falx::compiler {

inline constexpr llvm::StringLiteral inline_ptx_mark = "/*falx.ptx*/";

bool is_inline_ptx(const llvm::Instruction &instruction);
llvm::SmallVector<llvm::CallBase *> inline_ptx_in(llvm::Function &function);

/// For code that a CPU runs.
void trap_at_inline_ptx(llvm::Function &function);

} // namespace falx::compiler
