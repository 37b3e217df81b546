// Turns `printf` and a failed `assert` into the system calls of a CUDA kernel.
//
//   printf(format, 1, 2.0)    becomes    struct { int; double; } values = {1, 2.0}; vprintf(format, &values)
#include "targets/nvptx/steps.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::nvptx {
namespace {

SmallVector<Type *> types_of(ArrayRef<Value *> values) {
  return map_to_vector(values, [](const Value *value) { return value->getType(); });
}

void replace_by(CallInst &call, StringRef name, ArrayRef<Value *> arguments) {
  auto *type = FunctionType::get(call.getType(), types_of(arguments), /*isVarArg=*/false);
  call.replaceAllUsesWith(
      IRBuilder<>(&call).CreateCall(call.getModule()->getOrInsertFunction(name, type), arguments));
  call.eraseFromParent();
}

Value *pack(CallInst &call, ArrayRef<Value *> values) {
  IRBuilder<> builder(&call);
  if (values.empty())
    return ConstantPointerNull::get(builder.getPtrTy());
  auto *layout = StructType::get(call.getContext(), types_of(values));
  Value *packed = IRBuilder<>(&call.getFunction()->getEntryBlock().front()).CreateAlloca(layout);
  for (const auto &[index, value] : enumerate(values))
    builder.CreateStore(value, builder.CreateStructGEP(layout, packed, index));
  return packed;
}

} // namespace

void lower_printing(Function &entry) {
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call)
      continue;
    SmallVector<Value *> arguments(call->args());
    const StringRef name = call->getCalledOperand()->getName();
    if (name == "printf") {
      replace_by(*call, "vprintf", {arguments.front(), pack(*call, ArrayRef(arguments).drop_front())});
    } else if (name == "__assert_fail") {
      arguments.push_back(ConstantInt::get(Type::getInt64Ty(entry.getContext()), sizeof(char)));
      replace_by(*call, "__assertfail", arguments);
    }
  }
}

} // namespace falx::compiler::nvptx
