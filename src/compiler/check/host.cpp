// Instruments the host code that the user wrote.
//
// The runtime cannot know a line without debug information, so it is told one before each call that may
// allocate, free or submit. And all memory of the checking device shares its upper address bits, so a host
// access costs a shift and a comparison unless it is to that memory:
//
//   if (address >> 38 == falx_check_heap_tag) falx_check_host_access(address, 4, writes, @site);
#include "check/calls.hpp"
#include "check/check.hpp"
#include "support/diagnostic.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace falx::compiler::check {
namespace {

bool may_use_runtime(StringRef callee) {
  static constexpr StringLiteral families[] = {"malloc",        "aligned_alloc", "free",
                                               "usm_allocator", "queue",         "accessor",
                                               "host_accessor", "buffer",        "handler"};
  if (!callee.consume_front("_ZN4sycl") && !callee.consume_front("_ZNK4sycl"))
    return false;
  callee = callee.ltrim("0123456789");
  return any_of(families, [&](StringRef family) { return callee.starts_with(family); });
}

/// An inherited constructor of an accessor has the name of the class that inherits it, and so counts.
bool is_sycl_call(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->getCalledFunction() && may_use_runtime(call->getCalledFunction()->getName());
}

SmallVector<Instruction *> users_instructions(Module &host, function_ref<bool(const Instruction &)> wanted) {
  SmallVector<Instruction *> found;
  for (Function &function : host)
    for (Instruction &instruction : instructions(function))
      if (wanted(instruction) && users_line(instruction))
        found.push_back(&instruction);
  return found;
}

} // namespace

void instrument_host_calls(Module &host) {
  site_table sites(host);
  for (Instruction *call : users_instructions(host, is_sycl_call)) {
    IRBuilder<> builder(call);
    call_checker(builder, "host_call", builder.getVoidTy(), sites.shared(*call));
  }
  // The first priority that programs may use, so that this precedes their global queues.
  constexpr int priority = 101;
  FunctionCallee enable = host.getOrInsertFunction("falx_check_enable", Type::getVoidTy(host.getContext()));
  appendToGlobalCtors(host, cast<Function>(enable.getCallee()), priority);
}

void instrument_host_accesses(Module &host) {
  site_table sites(host);
  const auto touches_memory = [](const Instruction &instruction) {
    return instruction.mayReadOrWriteMemory();
  };
  for (Instruction *access : users_instructions(host, touches_memory))
    for (touch touched : touches_of(*access)) {
      Value *address = touched.address->get();
      if (isa<AllocaInst, Constant>(getUnderlyingObject(address)) ||
          address->getType()->getPointerAddressSpace() != 0)
        continue;
      if (access->isVolatile()) // It polls, as an atomic would.
        touched.flags |= abi::check_atomic;
      IRBuilder<> builder(access);
      Type *word = builder.getInt64Ty();
      Value *tag = builder.CreateLoad(word, host.getOrInsertGlobal("falx_check_heap_tag", word));
      Value *upper_bits = builder.CreateLShr(builder.CreatePtrToInt(address, word), abi::check_heap_bits);
      enter_rare_branch(builder, builder.CreateICmpEQ(upper_bits, tag));
      call_checker(builder, "host_access", builder.getVoidTy(),
                   {address, touched.bytes, builder.getInt32(touched.flags), sites.shared(*access)});
    }
}

} // namespace falx::compiler::check
