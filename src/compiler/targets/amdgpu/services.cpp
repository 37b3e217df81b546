// Maps what a kernel asks of the host to ROCm's library OCKL: printing, failed assertions and the heap.
//
//   printf(format, 1)    becomes    __ockl_printf_begin, then the format and each value appended
//   __assert_fail(...)   becomes    the same to stderr, then a stop
//   malloc(n)            becomes    __ockl_dm_alloc(n)
#include "kernel/atomics.hpp"
#include "kernel/helpers.hpp"
#include "kernel/stops.hpp"
#include "targets/amdgpu/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/AMDGPUEmitPrintf.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

void print_error(IRBuilder<> &builder, StringRef format, ArrayRef<Value *> values) {
  SmallVector<Value *> arguments{builder.CreateGlobalString(format)};
  append_range(arguments, values);
  // Each call hands the message on to the next, and the first names its stream.
  auto *first = cast<User>(emitAMDGPUPrintfCall(builder, arguments, /*isBuffered=*/false));
  while (auto *earlier = dyn_cast<CallInst>(first->getOperand(0)))
    first = earlier;
  auto *begin = cast<CallInst>(first);
  begin->replaceAllUsesWith(IRBuilder<>(begin).CreateCall(
      begin->getModule()->getOrInsertFunction("__ockl_fprintf_stderr_begin", begin->getType())));
  begin->eraseFromParent();
}

/// Null unless `call` asks for a service.
Value *lower_service(CallInst &call) {
  IRBuilder<> builder(&call);
  Module &module = *call.getModule();
  const SmallVector<Value *> arguments(call.args());
  const StringRef name = call.getCalledOperand()->getName();
  Type *word = builder.getInt64Ty();
  if (name == "printf")
    return emitAMDGPUPrintfCall(builder, arguments, /*isBuffered=*/false);
  if (name == "__assert_fail") {
    print_error(builder, "%s:%u: %s: Assertion `%s' failed.\n",
                {arguments[1], arguments[2], arguments[3], arguments[0]});
    return emit_stop(builder, failed_assertion);
  }
  if (name == "malloc") {
    const FunctionCallee allocate =
        module.getOrInsertFunction("__ockl_dm_alloc", builder.getPtrTy(AMDGPUAS::GLOBAL_ADDRESS), word);
    return builder.CreateAddrSpaceCast(builder.CreateCall(allocate, arguments), call.getType());
  }
  if (name == "free")
    return builder.CreateCall(module.getOrInsertFunction("__ockl_dm_dealloc", builder.getVoidTy(), word),
                              builder.CreatePtrToInt(arguments.front(), word));
  return nullptr;
}

} // namespace

void lower_services(kernel &code) {
  const SmallVector<Function *> functions = functions_of(*code.entry);
  // The stops of such a kernel stay traps. At a trap ROCm ends the program, before a queue can say why.
  const bool stops_trap = find_instruction(functions, may_await_others);
  for (Function *function : functions)
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(*function)))) {
      auto *call = dyn_cast<CallInst>(instruction);
      if (!call)
        continue;
      if (stops_trap && is_stop(*call)) {
        IRBuilder<> builder(call);
        print_error(builder, "falx: a kernel stopped, because a work-item %s\n",
                    builder.CreateGlobalString(message_of(*call)));
      } else if (Value *lowered = lower_service(*call)) {
        call->replaceAllUsesWith(lowered);
        call->eraseFromParent();
      }
    }
}

} // namespace falx::compiler::amdgpu
