#include "kernel/literal.hpp"

#include "kernel/primitive.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler {

void tag_copies(Module &device) {
  // An access group means nothing unless a loop names it, and is what SROA keeps when it splits a copy.
  MDNode *tag = MDNode::getDistinct(device.getContext(), {});
  for (Function &function : device)
    for (Instruction &instruction : instructions(function))
      if (isa<MemTransferInst>(instruction))
        instruction.setMetadata(LLVMContext::MD_access_group, tag);
}

bool is_part_of_copy(const Instruction &access) { return access.hasMetadata(LLVMContext::MD_access_group); }

void remove_marks(Function &entry) {
  for (const primitive mark : {primitive::mark_element, primitive::mark_array, primitive::mark_uniform})
    replace_calls(entry, mark, [](CallBase &call) { return call.getArgOperand(0); });
}

} // namespace falx::compiler
