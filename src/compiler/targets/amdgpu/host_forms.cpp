// Removes the habits of host IR that AMDGPU's back end would take in another sense.
//
// It assumes that a `byval` or `sret` pointer has the 32 bits of private memory, and ours are plain pointers.
// And it reads the constraint "r" of an empty `asm` as a scalar register, which would give all lanes one
// value.
#include "targets/amdgpu/steps.hpp"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

void copy_in_callee(Argument &parameter) {
  IRBuilder<> builder(&parameter.getParent()->front().front());
  AllocaInst *copy = builder.CreateAlloca(parameter.getParamByValType());
  copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
  parameter.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, copy->getAlign(), &parameter, Align(1),
                       *copy->getAllocationSize(copy->getDataLayout()));
}

void pass_plain_pointers(Function &function) {
  for (Argument &parameter : function.args()) {
    const bool is_copied = parameter.hasByValAttr();
    if (!is_copied && !parameter.hasStructRetAttr())
      continue;
    if (is_copied)
      copy_in_callee(parameter);
    const AttributeMask all(parameter.getAttributes());
    parameter.removeAttrs(all);
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallBase>(user))
        call->removeParamAttrs(parameter.getArgNo(),
                               AttributeMask(call->getParamAttributes(parameter.getArgNo())));
  }
}

/// Each result of an empty `asm` is the operand that is tied to it, if there is one.
Value *result_of_empty_assembly(IRBuilderBase &builder, CallBase &call) {
  const InlineAsm::ConstraintInfoVector constraints =
      cast<InlineAsm>(call.getCalledOperand())->ParseConstraints();
  Value *result = Constant::getNullValue(call.getType());
  unsigned field = 0;
  for (const InlineAsm::ConstraintInfo &output : constraints) {
    if (output.Type != InlineAsm::isOutput || output.isIndirect)
      continue;
    if (output.hasMatchingInput()) {
      Value *tied = call.getArgOperand(count_if(ArrayRef(constraints).take_front(output.MatchingInput),
                                                [](const auto &earlier) { return earlier.hasArg(); }));
      result = call.getType()->isStructTy() ? builder.CreateInsertValue(result, tied, field) : tied;
    }
    ++field;
  }
  return result;
}

/// A fence that orders only the compiler's own moves takes its place.
void drop_empty_assembly(CallBase &call) {
  IRBuilder<> builder(&call);
  if (!call.doesNotAccessMemory())
    builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  if (!call.use_empty())
    call.replaceAllUsesWith(result_of_empty_assembly(builder, call));
  call.eraseFromParent();
}

} // namespace

void drop_host_forms(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    pass_plain_pointers(function);
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && call->isInlineAsm() && cast<InlineAsm>(call->getCalledOperand())->getAsmString().empty())
        drop_empty_assembly(*call);
  }
}

} // namespace falx::compiler::amdgpu
