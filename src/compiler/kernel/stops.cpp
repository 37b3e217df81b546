#include "kernel/stops.hpp"

#include "kernel/c_library.hpp"
#include "kernel/helpers.hpp"
#include "kernel/runtime_symbol.hpp"
#include "support/diagnostic.hpp"

#include <falx/abi/runtime/cpu_thread.hpp>

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <set>

using namespace llvm;

namespace falx::compiler {
namespace {

constexpr StringLiteral what_attribute = "falx-stop", line_attribute = "falx-line";

/// The start of a message, or nothing if `place` has no line.
std::string line_prefix(const Instruction &place) {
  const DILocation *line = users_line(place);
  if (!line)
    line = place.getDebugLoc();
  return line ? formatv("at {0}:{1} ", line->getFilename(), line->getLine()).str() : "";
}

void call_runtime_to_stop(Instruction &place, StringRef message) {
  IRBuilder<> builder(&place);
  const FunctionCallee stop = place.getModule()->getOrInsertFunction(runtime_symbol("stop_kernel", "PKc"),
                                                                     builder.getVoidTy(), builder.getPtrTy());
  CallInst *call = builder.CreateCall(stop, builder.CreateGlobalString(message, "falx.stop"));
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::Cold);
}

} // namespace

CallInst *emit_stop(IRBuilderBase &builder, const Twine &what) {
  CallInst *stop = builder.CreateIntrinsic(Intrinsic::trap, {});
  stop->addFnAttr(Attribute::get(builder.getContext(), what_attribute, what.str()));
  return stop;
}

CallInst *stop_at(Instruction &place, const Twine &what) {
  IRBuilder<> builder(&place);
  CallInst *stop = emit_stop(builder, what);
  changeToUnreachable(&place);
  return stop;
}

bool is_stop(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::trap && call->hasFnAttr(what_attribute);
}

void locate_stops(Module &module) {
  if (Function *trap = Intrinsic::getDeclarationIfExists(&module, Intrinsic::trap))
    for (User *user : trap->users())
      if (auto &stop = *cast<CallBase>(user); is_stop(stop) && !stop.hasFnAttr(line_attribute))
        stop.addFnAttr(Attribute::get(module.getContext(), line_attribute, line_prefix(stop)));
}

std::string message_of(const CallBase &stop) {
  return (stop.getFnAttr(line_attribute).getValueAsString() +
          stop.getFnAttr(what_attribute).getValueAsString())
      .str();
}

std::uint64_t key_of(StringRef message) { return xxh3_64bits(message) | 1; }

std::vector<std::string> stop_messages(const kernel &code) {
  std::set<std::string> messages;
  for (Function &function : *code.module) {
    if (heap_function_named(function.getName()) == heap_function::new_object)
      messages.emplace(heap_overflow);
    for (const Instruction &instruction : instructions(function))
      if (is_stop(instruction))
        messages.insert(message_of(cast<CallBase>(instruction)));
  }
  if (!recursive_functions(*code.module).empty())
    messages.emplace(stack_overflow);
  return {messages.begin(), messages.end()};
}

void stop_kernel_before(Instruction &place, const Twine &what) {
  call_runtime_to_stop(place, (line_prefix(place) + what).str());
}

void lower_stops_for_cpu(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (is_stop(instruction))
      call_runtime_to_stop(instruction, message_of(cast<CallBase>(instruction)));
}

void guard_stack_for_cpu(Function &function) {
  Module &module = *function.getParent();
  const std::string name = runtime_symbol("this_thread", "");
  GlobalVariable *thread = module.getNamedGlobal(name);
  if (!thread)
    thread = new GlobalVariable(module, Type::getInt8Ty(module.getContext()), /*isConstant=*/false,
                                GlobalValue::ExternalLinkage, nullptr, name, nullptr,
                                GlobalValue::InitialExecTLSModel);

  IRBuilder<> builder(&start_after_variables(function));
  Value *field = builder.CreatePtrAdd(builder.CreateThreadLocalAddress(thread),
                                      builder.getInt64(offsetof(runtime::cpu_thread, stack_floor)));
  Value *overflows =
      builder.CreateICmpULT(builder.CreateStackSave(), builder.CreateLoad(builder.getPtrTy(), field));
  call_runtime_to_stop(
      *SplitBlockAndInsertIfThen(overflows, builder.GetInsertPoint(), /*Unreachable=*/true,
                                 MDBuilder(module.getContext()).createUnlikelyBranchWeights()),
      stack_overflow);
}

} // namespace falx::compiler
