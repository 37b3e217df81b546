// Lets the GPU start launching a kernel while the one before it in the stream drains.
//
// The entry first waits until that kernel is done and its stores are visible, so nothing changes but the gap
// between the two. The wait does not order loads on the read-only path, so an entry with any is left alone.
#include "targets/nvptx/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace falx::compiler::nvptx {

bool wait_for_previous_kernel(Function &entry) {
  const auto is_read_only = [](const Instruction &each) {
    return each.hasMetadata(LLVMContext::MD_invariant_load);
  };
  if (!entry.getArg(0)->hasByValAttr() || any_of(instructions(entry), is_read_only))
    return false;
  IRBuilder<>(&entry.getEntryBlock().front()).CreateIntrinsic(Intrinsic::nvvm_griddepcontrol_wait, {});
  return true;
}

} // namespace falx::compiler::nvptx
