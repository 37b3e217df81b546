// While a work-item waits, its thread runs other items. The host compiler assumes twice that this cannot be:
//
//   - a `__restrict` parameter says that no call touches its memory, so a store before a barrier would be
//   lost;
//   - `-fsanitize=safe-stack` keeps arrays on a second stack, of which a thread has one for all its fibers.
//
// Lanes that call from two places are not together, so such calls must not be merged.
// A fiber's stack also ends at a guard page, which a large frame would step over unless it is probed.
#include "extract/host/portable_code.hpp"

#include "extract/host/failures.hpp"
#include "extract/host/names.hpp"
#include "kernel/kernel.hpp"
#include "kernel/primitive.hpp"
#include "kernel/stops.hpp"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

/// An atomic operation lets other items run when it seems to spin.
bool lets_others_run(const Function &function) {
  const std::optional<primitive> which = primitive_named(primitive_name(function));
  return (which && is_collective(*which)) || is_atomic_primitive(function);
}

} // namespace

void adapt_portable_code(const function_set &portable, ArrayRef<Function *> external) {
  for (Function *function : portable)
    if (!function->isDeclaration())
      probe_stack(*function);
  const auto waits = [&](Function &function) {
    return function.isDeclaration() ? is_contained(external, &function) : lets_others_run(function);
  };
  for (Function *function : callers_among(portable, waits)) {
    function->removeFnAttr(Attribute::SafeStack);
    function->addFnAttr(Attribute::NoMerge);
    for (Argument &parameter : function->args())
      if (!parameter.hasStructRetAttr())
        parameter.removeAttr(Attribute::NoAlias);
  }
}

void stop_portable_code(Module &host, const StringSet<> &reached, const StringSet<> &recursive) {
  for (Function &function : host) {
    if (function.isDeclaration() || !reached.contains(function.getName()))
      continue;
    for (Instruction &instruction : instructions(function))
      if (const auto *call = dyn_cast<CallBase>(&instruction))
        if (const std::string failure = failure_begun_by(*call, host); !failure.empty())
          stop_kernel_before(instruction, failure);
    if (recursive.contains(function.getName())) {
      probe_stack(function);
      guard_stack_for_cpu(function);
    }
  }
}

} // namespace falx::compiler::extract
