// How the values of a function change from one turn of its loops to the next.
#pragma once

#include "cpu/analysis/control_flow.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>

namespace falx::compiler::cpu {

/// The analyses that LLVM's scalar evolution refers to, and which must outlive it.
struct evolution_inputs {
  explicit evolution_inputs(llvm::Function &function)
      : flow(function), known(function.getParent()->getTargetTriple()), library(known),
        assumptions(function) {}

  control_flow flow;
  llvm::TargetLibraryInfoImpl known;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
};

struct loop_evolution : evolution_inputs, llvm::ScalarEvolution {
  explicit loop_evolution(llvm::Function &function)
      : evolution_inputs(function),
        ScalarEvolution(function, library, assumptions, flow.dominators, flow.loops) {}
};

} // namespace falx::compiler::cpu
