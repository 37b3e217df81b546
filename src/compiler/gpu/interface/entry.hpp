// On a GPU, a kernel's entry has the type `void (ptr closure, ptr arguments)`, where `arguments` is an
// `abi::gpu_arguments`.
#pragma once

#include <falx/abi/gpu.hpp>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::compiler::gpu {

/// Loads the field at `offset` of the entry's `abi::gpu_arguments`.
inline llvm::Value *load_argument(llvm::IRBuilderBase &builder, llvm::Type *type, std::size_t offset) {
  llvm::Argument *arguments = builder.GetInsertBlock()->getParent()->getArg(1);
  return builder.CreateLoad(type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), arguments, offset));
}

/// The distance between the local accessors' memory of two work-groups of a block.
inline llvm::Value *load_local_stride(llvm::IRBuilderBase &builder) {
  llvm::Value *stride =
      load_argument(builder, builder.getInt32Ty(), offsetof(abi::gpu_arguments, local_stride));
  return builder.CreateAnd(stride, 0x100000 - abi::local_memory_alignment); // This shows its alignment.
}

struct parameter_part {
  unsigned parameter;
  std::int64_t offset;
};

/// What `instruction` loads, if it loads from a constant place in the closure or the arguments.
inline std::optional<parameter_part> parameter_read_by(const llvm::Instruction &instruction) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  std::int64_t offset = 0;
  const auto *parameter = llvm::dyn_cast_or_null<llvm::Argument>(
      load ? GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, load->getDataLayout())
           : nullptr);
  return parameter ? std::optional(parameter_part{parameter->getArgNo(), offset}) : std::nullopt;
}

/// The operands of `instruction`, without the callee of a call.
inline llvm::User::const_op_range inputs_of(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call ? call->args() : instruction.operands();
}

/// Whether `instruction` makes an integer of integers, in a way that the host can repeat.
inline bool is_integer_arithmetic(const llvm::Instruction &instruction) {
  using namespace llvm;
  const auto is_integer = [](const Value *value) {
    return value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() <= 64;
  };
  return isa<BinaryOperator, CastInst, ICmpInst, SelectInst, FreezeInst, MinMaxIntrinsic>(instruction) &&
         is_integer(&instruction) && all_of(inputs_of(instruction), is_integer);
}

} // namespace falx::compiler::gpu
