// Splits each `__global__` function at the call with which frontend/cuda/kernels.cpp has begun it:
//
//   void scale(x, by)      { launches<scale>(x, by); }   The host calls this one, and inlines it.
//   void scale.body(x, by) { ... }                       The SYCL kernel calls this one, as `body_of(scale)`.
#include "extract/cuda/steps.hpp"
#include "extract/host/launch_sites.hpp"
#include "extract/host/names.hpp"
#include "kernel/cuda_marks.hpp"
#include "support/diagnostic.hpp"
#include "support/reach.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

constexpr StringLiteral launcher_prefix = "_ZN4falx2cu8launchesI";

/// Keeps only the side of the branch on which `launch` has this result.
void decide(CallBase &launch, bool launched) {
  Function &function = *launch.getFunction();
  launch.replaceAllUsesWith(ConstantInt::getBool(launch.getType(), launched));
  if (!launched)
    (isa<InvokeInst>(launch) ? changeToCall(cast<InvokeInst>(&launch)) : &launch)->eraseFromParent();
  removeUnreachableBlocks(function);
}

Function &split(CallBase &launch) {
  Function &stub = *launch.getFunction();
  ValueToValueMapTy copies;
  Function &body = *CloneFunction(&stub, copies);
  body.setName(stub.getName() + ".body");
  body.setLinkage(GlobalValue::InternalLinkage);
  body.setComdat(nullptr);
  decide(*cast<CallBase>(copies[&launch]), false);
  decide(launch, true);
  stub.addFnAttr(any_launch_attribute);
  if (!stub.hasFnAttribute(Attribute::NoInline))
    stub.addFnAttr(Attribute::AlwaysInline);
  return body;
}

SmallVector<CallBase *> calls_of(Module &host, function_ref<bool(const Function &)> is_wanted) {
  SmallVector<CallBase *> calls;
  for (Function &function : make_filter_range(host, is_wanted))
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallBase>(user))
        calls.push_back(call);
  return calls;
}

/// A device parse has brought its own copy of each kernel, whose body is the one that runs.
void prefer_device_bodies(Module &host, MapVector<Value *, GlobalValue *> &bodies) {
  for (const auto [stub, body] : to_vector(bodies))
    if (StringRef name = stub->getName();
        name.consume_back(".cpu") && bodies.contains(host.getFunction(name)))
      std::exchange(bodies[host.getFunction(name)], body)->eraseFromParent();
}

Value *shared_bytes_in(GlobalValue &body) {
  std::uint64_t bytes = 0;
  for (const GlobalValue *reached : reachable_globals(&body))
    if (reached->getSection() == shared_section)
      bytes += body.getDataLayout().getTypeAllocSize(reached->getValueType());
  return ConstantInt::get(Type::getInt64Ty(body.getContext()), bytes);
}

void refuse_nested_launches(Function &body) {
  const auto is_stub = [](const GlobalValue &each) {
    return isa<Function>(each) && cast<Function>(each).hasFnAttribute(any_launch_attribute);
  };
  for (GlobalValue *reached : reachable_globals(&body, is_stub))
    if (auto *function = dyn_cast<Function>(reached); function && !is_stub(*function))
      for (const Instruction &instruction : instructions(*function))
        if (const auto *call = dyn_cast<CallBase>(&instruction);
            call && call->getCalledFunction() && is_stub(*call->getCalledFunction()))
          return diagnose(DS_Error, demangle(body.getName().split('.').first), instruction,
                          "launches another kernel, which only the host can do in Falx");
}

} // namespace

SmallVector<GlobalValue *> split_cuda_kernels(Module &host) {
  MapVector<Value *, GlobalValue *> bodies;
  for (CallBase *launch :
       calls_of(host, [](const Function &each) { return each.getName().starts_with(launcher_prefix); })) {
    Function *stub = launch->getFunction();
    bodies[stub] = &split(*launch);
  }
  prefer_device_bodies(host, bodies);
  const auto answer = [&](StringRef question, function_ref<Value *(GlobalValue &)> about_body) {
    for (CallBase *call :
         calls_of(host, [&](const Function &each) { return primitive_name(each) == question; })) {
      call->replaceAllUsesWith(about_body(*bodies.lookup(call->getArgOperand(0))));
      call->eraseFromParent();
    }
  };
  answer("body_of", [](GlobalValue &body) { return &body; });
  answer("shared_bytes_of", shared_bytes_in);
  SetVector<GlobalValue *> distinct(from_range, make_second_range(bodies));
  for (GlobalValue *body : distinct)
    refuse_nested_launches(*cast<Function>(body));
  return to_vector(distinct);
}

} // namespace falx::compiler::extract
