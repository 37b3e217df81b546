// Lets a thread give up without costing the program its GPU, as a trap would.
//
//   stop    =>    *gpu_arguments::stop = the key of its message;  end the thread
//
// A function that recurses first compares the stack pointer with where it stood in the entry. The runtime
// makes the stack somewhat larger than `gpu_arguments::stack_bytes`, so the thread stops before it faults.
#include "kernel/stops.hpp"
#include "gpu/lower/steps.hpp"
#include "kernel/atomics.hpp"
#include "kernel/helpers.hpp"

#include <falx/abi/gpu.hpp>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

/// It falls with each call. No stack is so large that the low half of an address would not do.
Value *stack_pointer(IRBuilderBase &builder, const capabilities &gpu) {
  Value *address = builder.CreatePtrToInt(builder.CreateStackSave(), builder.getInt32Ty());
  return gpu.stack_grows_up ? builder.CreateNeg(address) : address;
}

void guard_stacks(Module &module, ArrayRef<Function *> recursive, const capabilities &gpu) {
  if (recursive.empty())
    return;
  IRBuilder<> builder(module.getContext());
  auto *floor =
      cast<Function>(module.getOrInsertFunction("falx.gpu.stack_floor", builder.getInt32Ty()).getCallee());
  for (Function *function : recursive) {
    builder.SetInsertPoint(&start_after_variables(*function));
    Value *room = builder.CreateSub(stack_pointer(builder, gpu), builder.CreateCall(floor));
    IRBuilder<> rare(SplitBlockAndInsertIfThen(builder.CreateIsNeg(room), builder.GetInsertPoint(),
                                               /*Unreachable=*/true,
                                               MDBuilder(module.getContext()).createUnlikelyBranchWeights()));
    emit_stop(rare, stack_overflow);
  }
  hoist_requests(module, [&](const CallBase &call) { return call.getCalledFunction() == floor; });
  for (User *user : make_early_inc_range(floor->users())) {
    auto *request = cast<Instruction>(user);
    builder.SetInsertPoint(request);
    Value *bytes = request_argument(builder, builder.getInt32Ty(), offsetof(abi::gpu_arguments, stack_bytes));
    request->replaceAllUsesWith(builder.CreateSub(stack_pointer(builder, gpu), bytes));
    request->eraseFromParent();
  }
}

void report(IRBuilderBase &builder, Value *cell, Value *key) {
  builder.CreateStore(key, cell, /*isVolatile=*/true);
}

/// A GPU has few registers for the places at which its lanes meet again, and in a function an exit takes one
/// where a trap does not. So a recursive function calls this, and then has a trap that is never reached.
Function &stop_function(Module &module, const capabilities &gpu) {
  IRBuilder<> builder(module.getContext());
  auto &function = *cast<Function>(module
                                       .getOrInsertFunction("falx.stop_thread", builder.getVoidTy(),
                                                            builder.getPtrTy(), builder.getInt64Ty())
                                       .getCallee());
  if (function.isDeclaration()) {
    function.setLinkage(GlobalValue::InternalLinkage);
    function.addFnAttr(Attribute::NoInline);
    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", &function));
    report(builder, function.getArg(0), function.getArg(1));
    builder.CreateIntrinsic(gpu.end_thread, {});
    builder.CreateRetVoid();
  }
  return function;
}

} // namespace

void lower_stops(Module &module, const capabilities &gpu) {
  guard_stacks(module, recursive_functions(module), gpu);
  const SmallVector<Function *> recursive = recursive_functions(module); // Guarding has replaced them.
  SmallVector<CallBase *> stops;
  bool may_hang = false;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      may_hang |= may_await_others(instruction);
      if (is_stop(instruction))
        stops.push_back(cast<CallBase>(&instruction));
    }
  for (CallBase *stop : stops) {
    IRBuilder<> builder(stop);
    Value *cell = request_argument(builder, builder.getPtrTy(), offsetof(abi::gpu_arguments, stop));
    Value *key = builder.getInt64(key_of(message_of(*stop)));
    // Others might wait for this thread for ever, so then the trap stays, and ends them too.
    if (may_hang) {
      report(builder, cell, key);
      builder.CreateFence(AtomicOrdering::SequentiallyConsistent);
    } else if (is_contained(recursive, stop->getFunction())) {
      builder.CreateCall(&stop_function(module, gpu), {cell, key});
    } else {
      report(builder, cell, key);
      builder.CreateIntrinsic(gpu.end_thread, {});
      stop->eraseFromParent();
    }
  }
  answer_argument_requests(module);
}

} // namespace falx::compiler::gpu
