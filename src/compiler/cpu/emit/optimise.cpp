// The few of LLVM's passes that a finished variant needs. The host's code generator compiles it afterwards.
#include "cpu/emit/steps.hpp"
#include "cpu/prepare/vector_math.hpp"
#include "kernel/helpers.hpp"
#include "kernel/primitive.hpp"
#include "kernel/stops.hpp"
#include "support/masked_loads.hpp"
#include "support/pipeline.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr StringLiteral cleaning =
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm,simple-loop-unswitch),"
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg";
/// For kernels whose parallelism is in loops of their own.
constexpr StringLiteral loop_vectorising = "gvn,loop(indvars,loop-idiom,loop-deletion),loop-vectorize,visit,"
                                           "instcombine<no-verify-fixpoint>,simplifycfg,"
                                           "slp-vectorizer,instcombine<no-verify-fixpoint>,loop-mssa(licm)";

/// LLVM's `sink` compares each load with each later store of its block.
std::string cleaning_for(Module &module) {
  constexpr std::ptrdiff_t most_stores = 2000;
  const bool has_many_stores = any_of(module, [](Function &function) {
    return count_if(instructions(function), IsaPred<StoreInst>) > most_stores;
  });
  return (cleaning + (has_many_stores ? "" : ",sink")).str();
}

/// Each function names its own processor, so one machine serves all. It lives as long as the process.
TargetMachine *machine_for(const Triple &triple) {
  static TargetMachine *const machine = [&] {
    std::string error;
    const Target *target = TargetRegistry::lookupTarget(triple, error);
    return target ? target->createTargetMachine(triple, "", "", {}, std::nullopt) : nullptr;
  }();
  return machine;
}

} // namespace

void optimise(Function &function, const plan &chosen) {
  Module &module = *function.getParent();
  const bool wide = chosen.has_mask_registers();
  function.addFnAttr("target-cpu", wide ? "x86-64-v4" : "x86-64-v3");
  // Without this LLVM turns a masked gather into a branch for each lane.
  function.addFnAttr("target-features", chosen.width > 1 ? "+fast-gather" : "");
  function.addFnAttr("min-legal-vector-width", wide ? "512" : "256");
  function.addFnAttr("prefer-vector-width", wide ? "512" : "256");
  probe_stack(function);
  lower_stops_for_cpu(function);
  lower_vector_math(function, chosen.target, *chosen.settings);

  const bool has_own_loops =
      chosen.kind == abi::kernel_kind::single_task || chosen.kind == abi::kernel_kind::hierarchical ||
      (chosen.kind == abi::kernel_kind::nd_range && chosen.group_size() == 1 && chosen.width == 1);
  run_passes(module,
             "globaldce,function(visit," + cleaning_for(module) +
                 (has_own_loops ? "," + loop_vectorising.str() : "") + ")",
             machine_for(module.getTargetTriple()), pin_masked_loads);
  if (chosen.width > 1 && !chosen.fallback && chosen.enabled("prefetching"))
    add_prefetches(function);
  if (!wide && chosen.width >= 8 && chosen.enabled("wide-masks")) {
    widen_masks(function);
    run_passes(module, "function(dce)");
  }
}

void finish_helpers(Module &helpers) {
  for (Function &helper : helpers) {
    if (helper.isDeclaration())
      continue;
    helper.addFnAttr("target-cpu", "x86-64-v3");
    helper.setUWTableKind(UWTableKind::Default);
    probe_stack(helper);
    replace_calls(helper, primitive::read_only, [](CallBase &call) { return call.getArgOperand(0); });
    for (Instruction &instruction : instructions(helper))
      if (instruction.isAtomic())
        setAtomicSyncScopeID(&instruction, SyncScope::System);
  }
  run_passes(helpers, "cgscc(inline),function(sroa," + cleaning_for(helpers) + ")",
             machine_for(helpers.getTargetTriple()));
  for (Function *helper : recursive_functions(helpers))
    guard_stack_for_cpu(*helper);
  for_each(helpers, lower_stops_for_cpu);
}

} // namespace falx::compiler::cpu
