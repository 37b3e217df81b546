#include "support/stack_probes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler {
namespace {

/// True unless the frame would fit in a page even if every value were spilled.
bool may_span_pages(const Function &function) {
  constexpr std::uint64_t page_bytes = 4096;
  const DataLayout &layout = function.getDataLayout();
  std::uint64_t bytes = 0;
  for (const Instruction &each : instructions(function)) {
    if (const auto *variable = dyn_cast<AllocaInst>(&each))
      bytes +=
          variable->getAllocationSize(layout).value_or(TypeSize::getZero()) + variable->getAlign().value();
    else if (each.getType()->isSized())
      bytes += layout.getTypeAllocSize(each.getType());
  }
  return bytes >= page_bytes;
}

} // namespace

void pin_probing_prologues(Module &module) {
  if (module.getTargetTriple().getArch() != Triple::x86_64)
    return;
  for (Function &function : module) {
    if (!function.hasFnAttribute("probe-stack") || !may_span_pages(function))
      continue;
    // No attribute turns shrink-wrapping off, but the prologue must come before a saved register is
    // clobbered.
    IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "", "~{r15}", true))
        ->setDoesNotThrow();
  }
}

} // namespace falx::compiler
