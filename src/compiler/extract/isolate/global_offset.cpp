#include "extract/isolate/global_offset.hpp"

#include "extract/host/names.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::extract {

void lower_global_offsets(kernel &code) {
  const unsigned axes = code.info.kind == abi::kernel_kind::nd_range ? code.info.dimensions : 0;
  for (Instruction &instruction : make_early_inc_range(instructions(*code.entry))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || primitive_name(*call->getCalledOperand()) != "global_offset")
      continue;
    IRBuilder<> builder(call);
    Value *offset = builder.getInt64(0);
    for (unsigned axis = 0; axis < axes; ++axis) {
      Value *address =
          builder.CreateConstInBoundsGEP1_32(call->getType(), code.entry->getArg(0), axes - 1 - axis);
      offset = builder.CreateSelect(builder.CreateICmpEQ(call->getArgOperand(0), builder.getInt32(axis)),
                                    builder.CreateLoad(call->getType(), address), offset);
    }
    call->replaceAllUsesWith(offset);
    call->eraseFromParent();
  }
}

} // namespace falx::compiler::extract
