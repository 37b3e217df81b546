// Rids a kernel of its recursion. Each cycle of calls is inlined into one of its members, which then calls
// only itself, and frame_loops.cpp makes a loop of that.
//
// All such loops of a kernel use one array of `gpu_arguments::stack_bytes`. So the kernel keeps all its calls
// if one cycle leads to another, or if any cannot become a loop.
#include "gpu/lower/steps.hpp"
#include "kernel/helpers.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr unsigned most_instructions_in_loop = 8000;

SmallVector<CallInst *> calls_among(Function &caller, ArrayRef<Function *> callees) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(caller))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && is_contained(callees, call->getCalledFunction()))
      calls.push_back(call);
  return calls;
}

cycle without(const cycle &members, const Function *one) {
  return filter_to_vector(members, [&](const Function *each) { return each != one; });
}

/// Whether `function` stays small enough if its calls of `others` are inlined, and theirs too.
bool can_absorb(Function &function, ArrayRef<Function *> others) {
  unsigned size = 0;
  for (SmallVector<Function *> work = {&function}; !work.empty() && size <= most_instructions_in_loop;) {
    Function &next = *work.pop_back_val();
    size += next.getInstructionCount();
    for (const CallInst *call : calls_among(next, others))
      work.push_back(call->getCalledFunction());
  }
  return size <= most_instructions_in_loop;
}

/// The member that is called from the most places, of those that can hold the others. Null if none can.
Function *head_of(const cycle &members) {
  Function *head = nullptr;
  for (Function *member : members)
    if ((!head || member->getNumUses() > head->getNumUses()) && can_absorb(*member, without(members, member)))
      head = member;
  return head;
}

bool absorb(Function &head, const cycle &members) {
  for (SmallVector<CallInst *> calls; !(calls = calls_among(head, without(members, &head))).empty();)
    if (InlineFunctionInfo unused; !InlineFunction(*calls.front(), unused).isSuccess())
      return false;
  return true;
}

/// Whether `instruction` can tell which lanes run it together.
bool sees_other_lanes(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && (call->isInlineAsm() || (isa<IntrinsicInst>(call) && call->isConvergent()));
}

} // namespace

void turn_recursion_into_loops(Module &module, const target &gpu) {
  const SmallVector<cycle> cycles = cycles_of(module);
  SmallVector<Function *> heads;
  for (const cycle &members : cycles) {
    const SmallVector<Function *> reached = functions_of(*members.front());
    const auto is_reached = [&](const cycle &other) { return is_contained(reached, other.front()); };
    if (count_if(cycles, is_reached) > 1 || find_instruction(reached, sees_other_lanes) ||
        !heads.emplace_back(head_of(members)))
      return;
  }
  if (cycles.empty() || !all_of(zip(heads, cycles), [](const auto &each) {
        return absorb(*std::get<0>(each), std::get<1>(each));
      }))
    return;

  gpu.run(module, "function(sroa,early-cse,simplifycfg),globaldce");
  make_frame_loops(recursive_functions(module));
  gpu.run(module, "function(sroa,simplifycfg)");
}

} // namespace falx::compiler::gpu
