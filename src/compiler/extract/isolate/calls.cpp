#include "extract/isolate/calls.hpp"

#include "extract/isolate/device_globals.hpp"
#include "extract/isolate/dispatch.hpp"
#include "extract/isolate/host_addresses.hpp"
#include "extract/isolate/inlining.hpp"
#include "kernel/helpers.hpp"
#include "kernel/literal.hpp"
#include "kernel/stops.hpp"
#include "support/options.hpp"
#include "support/pipeline.hpp"
#include "support/scoped_option.hpp"
#include "support/step.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

/// Each round sees through one more layer of `std::function` or the like. Dispatch serves the rest.
constexpr unsigned most_rounds = 6;

std::size_t count_dispatches(Module &device) {
  std::size_t count = 0;
  for (Function &function : device)
    count += count_if(instructions(function), needs_dispatch);
  return count;
}

/// Finds the callees that the code shows after all, and makes loops of tail recursion. False if it found
/// none.
bool uncover_calls(Module &device, call_targets &targets, const options &settings) {
  const auto hindrances = [&] { return count_dispatches(device) + recursive_functions(device).size(); };
  const std::size_t before = hindrances();
  if (before == 0)
    return false;
  if (!settings.check) { // The checker must see every access.
    for_each(device, let_barriers_see_everything);
    const scoped_option early_loads = keep_loads_in_place();
    run_passes(device, "function(instcombine<no-verify-fixpoint>,gvn,simplifycfg)");
    if (!settings.pedantic)
      run_passes(device, "function(tailcallelim)");
  }
  read_known_vtables(device, targets);
  return hindrances() < before;
}

} // namespace

StringSet<> settle_calls(Module &device, const StringSet<> &roots, call_targets *targets) {
  const options &settings = options::from_command_line();
  if (settings.check)
    tag_blind_reads(device);
  StringSet<> recursive;
  step("inline", device, [&] {
    inline_by_cost(device, roots, recursive);
    for (unsigned round = 0; targets && round < most_rounds && uncover_calls(device, *targets, settings);
         ++round)
      inline_by_cost(device, roots, recursive);
  });
  step("dispatch", device, [&] {
    const bool dispatches = targets && !settings.pedantic && count_dispatches(device) != 0;
    mark_device_globals(device);
    if (dispatches)
      dispatch_calls(device, *targets);
    mark_host_addresses(device);
    for (Function &function : device)
      if (!function.isDeclaration() && !roots.contains(function.getName()))
        function.setLinkage(GlobalValue::InternalLinkage);
    if (dispatches)
      inline_by_cost(device, roots, recursive);
    for (const Function *function : recursive_functions(device))
      recursive.insert(function->getName());
    locate_stops(device);
  });
  return recursive;
}

void let_barriers_see_everything(Function &function) {
  for (Argument &parameter : function.args())
    if (!function.isDeclaration() && !parameter.hasStructRetAttr())
      parameter.removeAttr(Attribute::NoAlias);
  for (Instruction &instruction : instructions(function))
    if (instruction.isAtomic() || (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction))) {
      instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
      instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    }
}

} // namespace falx::compiler::extract
