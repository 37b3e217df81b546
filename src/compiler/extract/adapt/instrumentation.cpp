// Most tools only put an attribute on each function, and act on it in a later pass or in the code generator.
// There are dozens of those, so a device function keeps the attributes that are known to be about its
// meaning, and no others. A few tools add their calls while clang generates the IR:
//
//   br i1 %fits, label %next, label %overflow, !nosanitize        =>    br label %next
//   overflow: call void @__ubsan_handle_add_overflow_abort(...)
#include "extract/adapt/instrumentation.hpp"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

constexpr StringLiteral failed_check = "__ubsan_handle_";

bool is_about_meaning(Attribute attribute) {
  using enum Attribute::AttrKind;
  static constexpr Attribute::AttrKind kept[] = {
      Convergent, Memory, MustProgress, NoFree,     NoRecurse,
      NoReturn,   NoSync, NoUnwind,     WillReturn, NullPointerIsValid};
  if (attribute.isStringAttribute()) // As in "no-nans-fp-math".
    return attribute.getKindAsString().contains("-math");
  return is_contained(kept, attribute.getKindAsEnum());
}

bool is_tool_function(StringRef name) {
  static constexpr StringLiteral prefixes[] = {
      failed_check, "__asan_",        "__hwasan_",       "__msan_",    "__tsan_",       "__sanitizer_",
      "__cfi_",     "__cyg_profile_", "llvm.instrprof.", "llvm.xray.", "llvm.ubsantrap"};
  return any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

/// Not all that a sanitizer reports is undefined, so the program must go on as if the check had passed.
void skip_checks_before(BasicBlock &failure) {
  for (BasicBlock *check : predecessors(&failure))
    if (auto *branch = dyn_cast<BranchInst>(check->getTerminator());
        branch && branch->isConditional() && branch->hasMetadata(LLVMContext::MD_nosanitize))
      branch->setCondition(ConstantInt::getBool(failure.getContext(), branch->getSuccessor(0) != &failure));
}

} // namespace

StringRef find_watcher(const Module &host) {
  if (host.getNamedGlobal("__llvm_coverage_mapping") || host.getNamedMetadata("llvm.gcov"))
    return "a coverage tool";
  const auto is_sanitized = [](const Function &function) {
    using enum Attribute::AttrKind;
    return function.getName().starts_with(failed_check) ||
           any_of(std::array{SanitizeAddress, SanitizeHWAddress, SanitizeMemory, SanitizeThread, SanitizeType,
                             SanitizeNumericalStability},
                  [&](Attribute::AttrKind kind) { return function.hasFnAttribute(kind); });
  };
  return any_of(host, is_sanitized) ? "a sanitizer" : "";
}

void remove_instrumentation(Function &function) {
  AttributeMask host_only;
  for (const Attribute attribute : function.getAttributes().getFnAttrs())
    if (!is_about_meaning(attribute))
      host_only.addAttribute(attribute);
  function.removeFnAttrs(host_only);

  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    const StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
    if (!is_tool_function(name))
      continue;
    if (name.starts_with(failed_check) || call->getIntrinsicID() == Intrinsic::ubsantrap)
      skip_checks_before(*call->getParent());
    if (!call->use_empty())
      call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
    call->eraseFromParent();
  }
}

} // namespace falx::compiler::extract
