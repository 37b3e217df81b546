#include "targets/spirv/ir/forms.hpp"

#include "kernel/primitive.hpp"

#include <falx/abi/operations.hpp>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

/// The name goes on with the function's number and its type.
constexpr StringLiteral opencl_prefix = "opencl.std.", exchange_query = "spirv.exchanges_in_memory";

} // namespace

CallInst *call_opencl(IRBuilderBase &builder, OpenCLLIB::Entrypoints function, Type *result,
                      ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](const Value *argument) { return argument->getType(); });
  auto *type = FunctionType::get(result, types, /*isVarArg=*/false);
  std::string name;
  raw_string_ostream(name) << opencl_prefix << function << '.' << *type;
  auto &callee =
      *cast<Function>(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type).getCallee());
  callee.setDoesNotThrow();
  callee.setWillReturn();
  if (function == OpenCLLIB::Printf) {
    callee.setOnlyAccessesInaccessibleMemory();
    callee.addFnAttr(Attribute::NoMerge); // Merging two calls would turn their literals into variables.
  } else {
    const bool writes = any_of(types, [](const Type *each) { return each->isPointerTy(); });
    callee.setMemoryEffects(writes ? MemoryEffects::argMemOnly() : MemoryEffects::none());
  }
  return builder.CreateCall(&callee, arguments);
}

std::optional<OpenCLLIB::Entrypoints> opencl_function_of(const CallBase &call) {
  StringRef name = call.getCalledOperand()->getName();
  unsigned number = 0;
  if (!name.consume_front(opencl_prefix) || name.consumeInteger(10, number))
    return std::nullopt;
  return static_cast<OpenCLLIB::Entrypoints>(number);
}

Value *ask_exchanges_in_memory(IRBuilderBase &builder) {
  return builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(exchange_query, builder.getInt1Ty()));
}

bool asks_exchanges_in_memory(const CallBase &call) {
  return call.getCalledOperand()->getName() == exchange_query;
}

bool uses_sub_groups(const Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    const std::optional<primitive> called = called_primitive(instruction);
    return called && is_collective(*called) &&
           !is_contained({primitive::barrier, primitive::enter_items, primitive::leave_items}, *called);
  });
}

Value *source_lane(IRBuilderBase &builder, const CallBase &shuffle, Value *lane) {
  Value *operand = shuffle.getArgOperand(2);
  switch (static_cast<abi::shuffle_mode>(constant_operand(shuffle, 0))) {
  case abi::shuffle_mode::plus:
    return builder.CreateAdd(lane, operand);
  case abi::shuffle_mode::minus:
    return builder.CreateSub(lane, operand);
  case abi::shuffle_mode::bit_xor:
    return builder.CreateXor(lane, operand);
  default:
    return operand;
  }
}

bool replace_instructions(Function &function,
                          function_ref<Value *(IRBuilderBase &, Instruction &)> replacement) {
  bool changed = false;
  for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
    IRBuilder<> builder(instruction);
    Value *made = replacement(builder, *instruction);
    if (!made)
      continue;
    if (!instruction->use_empty())
      instruction->replaceAllUsesWith(made);
    instruction->eraseFromParent();
    changed = true;
  }
  return changed;
}

} // namespace falx::compiler::spirv
