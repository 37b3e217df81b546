// Puts each variable into its kind of memory, behind a cast to a generic pointer that LLVM can then infer
// away. Tables go to global memory, because a pointer to constant memory cannot be made generic.
//
//   %v = alloca i32     becomes     %v = addrspacecast (alloca i32, addrspace(private)) to ptr
#include "targets/spirv/legalise/steps.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace falx::compiler::spirv {

void name_address_spaces(Function &function) {
  Module &module = *function.getParent();
  for (GlobalVariable &table : make_early_inc_range(module.globals())) {
    if (table.getAddressSpace() != generic_space || table.isDeclaration())
      continue;
    auto *moved =
        new GlobalVariable(module, table.getValueType(), table.isConstant(), table.getLinkage(),
                           table.getInitializer(), "", &table, GlobalValue::NotThreadLocal, global_space);
    moved->setAlignment(table.getPointerAlignment(module.getDataLayout()));
    table.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, table.getType()));
    table.eraseFromParent();
  }

  replace_instructions(function, [](IRBuilderBase &, Instruction &instruction) -> Value * {
    return instruction.isLifetimeStartOrEnd() ? &instruction : nullptr;
  });
  replace_instructions(function, [](IRBuilderBase &builder, Instruction &instruction) -> Value * {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable)
      return nullptr;
    AllocaInst *moved =
        builder.CreateAlloca(variable->getAllocatedType(), private_space, variable->getArraySize());
    moved->setAlignment(variable->getAlign());
    return builder.CreateAddrSpaceCast(moved, variable->getType());
  });
}

} // namespace falx::compiler::spirv
