//   call @llvm.experimental.constrained.fadd(%a, %b, !"round.dynamic", !"fpexcept.strict")    =>    fadd %a,
//   %b
#include "extract/adapt/strict_math.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

Value *plain_form(ConstrainedFPIntrinsic &call) {
  IRBuilder<> builder(&call);
  if (isa<FPMathOperator>(call))
    builder.setFastMathFlags(call.getFastMathFlags());
  const SmallVector<Value *> operands(call.arg_begin(), call.arg_begin() + call.getNonMetadataArgCount());
  const auto instruction = [&](unsigned opcode) {
    if (const auto *comparison = dyn_cast<ConstrainedFPCmpIntrinsic>(&call))
      return builder.CreateFCmp(comparison->getPredicate(), operands[0], operands[1]);
    return Instruction::isCast(opcode)
               ? builder.CreateCast(Instruction::CastOps(opcode), operands[0], call.getType())
               : builder.CreateNAryOp(opcode, operands);
  };
  switch (call.getIntrinsicID()) {
#define INSTRUCTION(opcode, count, rounds, constrained)                                                      \
  case Intrinsic::constrained:                                                                               \
    return instruction(Instruction::opcode);
#define FUNCTION(name, count, rounds, constrained)                                                           \
  case Intrinsic::constrained:                                                                               \
    return builder.CreateIntrinsic(call.getType(), Intrinsic::name, operands);
#include <llvm/IR/ConstrainedOps.def>
  default:
    llvm_unreachable("LLVM's table lists all constrained intrinsics");
  }
}

} // namespace

void remove_float_constraints(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (auto *constrained = dyn_cast<ConstrainedFPIntrinsic>(&instruction)) {
      constrained->replaceAllUsesWith(plain_form(*constrained));
      constrained->eraseFromParent();
    } else if (auto *call = dyn_cast<CallBase>(&instruction)) {
      call->removeFnAttr(Attribute::StrictFP);
    }
}

} // namespace falx::compiler::extract
