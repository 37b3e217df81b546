// Moves variables and tables to their address spaces. Their users keep a plain pointer, by way of a cast that
// the optimiser takes out wherever it can follow it.
//
//   %x = alloca i32    becomes    %own = alloca i32, addrspace(5);  %x = addrspacecast %own to ptr
#include "targets/amdgpu/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

void move_to_private_memory(AllocaInst &variable) {
  AllocaInst *own = IRBuilder<>(&variable.getFunction()->front().front())
                        .CreateAlloca(variable.getAllocatedType(), variable.getArraySize());
  own->setAlignment(variable.getAlign());
  Value *plain = IRBuilder<>(&variable).CreateAddrSpaceCast(own, variable.getType());
  for (User *user : make_early_inc_range(variable.users()))
    if (auto *mark = dyn_cast<LifetimeIntrinsic>(user)) { // It must name the variable itself.
      IRBuilder<>(mark).CreateIntrinsic(mark->getIntrinsicID(), own->getType(), own);
      mark->eraseFromParent();
    }
  variable.replaceAllUsesWith(plain);
  variable.eraseFromParent();
}

void move_to_device_memory(GlobalVariable &table) {
  auto *moved =
      new GlobalVariable(*table.getParent(), table.getValueType(), table.isConstant(), table.getLinkage(),
                         table.getInitializer(), "", &table, GlobalValue::NotThreadLocal,
                         table.isConstant() ? AMDGPUAS::CONSTANT_ADDRESS : AMDGPUAS::GLOBAL_ADDRESS);
  moved->copyAttributesFrom(&table);
  moved->takeName(&table);
  table.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, table.getType()));
  table.eraseFromParent();
}

} // namespace

void place_variables(Module &module) {
  SmallVector<AllocaInst *> variables;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *variable = dyn_cast<AllocaInst>(&instruction))
        variables.push_back(variable);
  for (AllocaInst *variable : variables)
    move_to_private_memory(*variable);
  for (GlobalVariable &table : make_early_inc_range(module.globals()))
    if (table.getAddressSpace() == AMDGPUAS::FLAT_ADDRESS && table.hasInitializer())
      move_to_device_memory(table);
}

} // namespace falx::compiler::amdgpu
