// Inlines the calls of a kernel, so that the later steps find all that concerns them in the entry.
//
// A function that only computes may stay one, if its copies would be large. Otherwise a deep tree of calls
// would grow into a module that takes a driver minutes.
#include "kernel/atomics.hpp"
#include "kernel/primitive.hpp"
#include "targets/spirv/adapt/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

constexpr std::uint64_t most_copied_instructions = 1000;

bool passes_as_it_is(const Type *type) {
  return type->isVoidTy() || type->isPointerTy() || type->isHalfTy() || type->isFloatTy() ||
         type->isDoubleTy() ||
         (type->isIntegerTy() && is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

bool names_local_memory(const Value *value) {
  if (const auto *expression = dyn_cast<ConstantExpr>(value))
    return any_of(expression->operand_values(), names_local_memory);
  return isa<GlobalVariable>(value) && value->getType()->getPointerAddressSpace() == local_space;
}

bool belongs_in_entry(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return called_primitive(instruction) || ends_item(instruction) || may_await_others(instruction) ||
         (intrinsic && intrinsic->getCalledFunction()->isTargetIntrinsic()) ||
         any_of(instruction.operand_values(), names_local_memory);
}

bool may_stay(const Function &function) {
  return std::uint64_t{function.getInstructionCount()} * (function.getNumUses() - 1) >
             most_copied_instructions &&
         !function.isVarArg() && all_of(function.getFunctionType()->subtypes(), passes_as_it_is) &&
         none_of(function.args(), [](const Argument &each) { return each.hasByValAttr(); }) &&
         none_of(instructions(function), belongs_in_entry);
}

/// The callees come first, so each is judged at the size that it will have.
void flatten(Function &function, DenseMap<const Function *, bool> &stays) {
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction);
        call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
      calls.push_back(call);
  for (CallBase *call : calls) {
    Function &callee = *call->getCalledFunction();
    if (stays.try_emplace(&callee).second) {
      flatten(callee, stays);
      stays[&callee] = may_stay(callee);
    }
    if (InlineFunctionInfo inlined; !stays[&callee])
      InlineFunction(*call, inlined);
  }
}

} // namespace

void inline_calls(Function &entry) {
  DenseMap<const Function *, bool> stays;
  flatten(entry, stays);
}

} // namespace falx::compiler::spirv
