// Neither fibers nor a GPU know which lanes have taken the same path, and an optimiser blurs the paths. So
// the lanes keep track themselves, in the host's unoptimised IR, from which every device's code is made.
//
// Each function between a kernel and `entangle` gains a parameter: the lanes that call it together. It also
// gains one block in which those lanes meet and vote. A lane goes there before each call that may wait for
// others, and says which place it has reached. The lanes at the earliest place go on, as one tangle:
//
//   void f() {               void f(present) {
//     if (odd)                 meet: lanes = vote(present, place);  if (!lanes) goto meet;  goto *place;
//       g();            =>     1:    if (odd) { place = 2; goto meet;
//     h();                     2:      g(lanes); }
//   }                                place = 3; goto meet;
//                              3:    h(lanes);  place = 0; goto meet;
//                              0:  }
//
// Earlier means earlier in the source, which is the order of clang's blocks. The head of a loop is a place
// too, and counts as the loop's end, so that the lanes of one turn stay apart from those of the next.
#include "extract/host/tangles.hpp"

#include "extract/host/names.hpp"
#include "kernel/primitive.hpp"
#include "support/diagnostic.hpp"
#include "support/parameters.hpp"
#include "support/reach.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

bool asks_for_tangle(const Function &function) { return primitive_name(function) == "tangled_lanes"; }

/// A builder whose calls belong to no line of the function.
struct lineless_builder : IRBuilder<> {
  explicit lineless_builder(Instruction &next) : IRBuilder<>(&next) {
    if (DISubprogram *described = next.getFunction()->getSubprogram())
      SetCurrentDebugLocation(DILocation::get(next.getContext(), 0, 0, described));
  }
};

Instruction *mark_start(BasicBlock &block) {
  return IRBuilder<>(&*block.getFirstInsertionPt()).CreateIntrinsic(Intrinsic::donothing, {});
}

/// Where lanes must vote: the one return, or null, then the start, and then the others in the order of the
/// source. With the start among them, the meeting is the only way into any loop through it.
SmallVector<Instruction *> find_places(Function &function, function_ref<bool(const CallBase &)> may_wait) {
  SmallVector<Instruction *> places = {nullptr, mark_start(*function.getEntryBlock().getSingleSuccessor())};
  DenseMap<const BasicBlock *, std::size_t> places_before;
  const DominatorTree dominators(function);
  for (BasicBlock &block : function) {
    if (!dominators.isReachableFromEntry(&block))
      continue;
    places_before[&block] = places.size();
    for (Instruction &instruction : block)
      if (const auto *call = dyn_cast<CallBase>(&instruction); call && may_wait(*call))
        places.push_back(&instruction);
    if (isa<ReturnInst>(block.getTerminator()))
      places.front() = block.getTerminator();
    for (BasicBlock *head : successors(&block)) {
      const auto is_passed = [&](const BasicBlock *each) {
        return places_before.contains(each) || !dominators.isReachableFromEntry(each);
      };
      if (dominators.dominates(head, &block) && all_of(predecessors(head), is_passed) &&
          places_before[head] != places.size())
        places.push_back(mark_start(*head));
    }
  }
  return places;
}

/// The meeting block lies between a value and its uses in other blocks, so it no longer dominates them.
void keep_values_in_variables(Function &function) {
  SmallVector<Instruction *> crossing;
  for (Instruction &value : instructions(function))
    if (!value.getParent()->isEntryBlock() && value.isUsedOutsideOfBlock(value.getParent()))
      crossing.push_back(&value);
  for (Instruction *value : crossing)
    DemoteRegToStack(*value);
}

/// Makes `function` vote at its places. Returns the variable that holds the lanes of the latest tangle.
AllocaInst *hold_votes(Function &function, Function &vote, function_ref<bool(const CallBase &)> may_wait) {
  BasicBlock &entry = function.getEntryBlock();
  entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  lineless_builder builder(*entry.getTerminator());
  Type *word = builder.getInt32Ty();
  Type *mask = vote.getReturnType();
  AllocaInst *present = builder.CreateAlloca(mask), *lanes = builder.CreateAlloca(mask),
             *place = builder.CreateAlloca(word);
  for (AllocaInst *variable : {present, lanes})
    builder.CreateStore(std::prev(function.arg_end()), variable);
  if (all_of(function, [](const BasicBlock &block) { return succ_size(&block) <= 1; }))
    return lanes;

  const SmallVector<Instruction *> places = find_places(function, may_wait);
  SmallVector<std::pair<BranchInst *, unsigned>> arrivals;
  for (const auto &[number, next] : enumerate(places))
    if (BasicBlock *block = next ? next->getParent() : nullptr) {
      block->splitBasicBlock(next);
      arrivals.emplace_back(cast<BranchInst>(block->getTerminator()), number);
      if (isa<IntrinsicInst>(next))
        next->eraseFromParent();
    }
  keep_values_in_variables(function);

  BasicBlock *meeting = BasicBlock::Create(function.getContext(), "", &function);
  BasicBlock *onward = BasicBlock::Create(function.getContext(), "", &function);
  builder.SetInsertPoint(meeting);
  Value *reached = builder.CreateLoad(word, place);
  Value *chosen =
      builder.CreateCall(&vote, {present, reached, builder.getInt32(Log2_32_Ceil(places.size()))});
  builder.CreateStore(chosen, lanes);
  builder.CreateCondBr(builder.CreateIsNull(chosen), meeting, onward);
  builder.SetInsertPoint(onward);
  SwitchInst *resume = builder.CreateSwitch(reached, arrivals.front().first->getSuccessor(0));
  for (const auto &[jump, number] : arrivals) {
    resume->addCase(builder.getInt32(number), jump->getSuccessor(0));
    IRBuilder<>(jump).CreateStore(builder.getInt32(number), place);
    jump->setSuccessor(0, meeting);
  }
  return lanes;
}

/// Moves the body and the name of `function` to one with a last parameter of the type `mask`.
Function *with_lanes_parameter(Function &function, Type *mask) {
  Function *wider = with_more_parameters(function, mask);
  function.replaceAllUsesWith(wider);
  function.eraseFromParent();
  return wider;
}

void return_lanes_parameter(Function &function) {
  function.dropAllReferences();
  ReturnInst::Create(function.getContext(), std::prev(function.arg_end()),
                     BasicBlock::Create(function.getContext(), "", &function));
}

void pass_lanes(CallBase &call, Function &callee, Value *lanes) {
  SmallVector<Value *> arguments(call.args());
  arguments.push_back(lanes);
  IRBuilder<> builder(&call);
  CallBase *wider = nullptr;
  if (const auto *invoke = dyn_cast<InvokeInst>(&call))
    wider = builder.CreateInvoke(&callee, invoke->getNormalDest(), invoke->getUnwindDest(), arguments);
  else
    wider = builder.CreateCall(&callee, arguments);
  wider->setAttributes(call.getAttributes());
  call.replaceAllUsesWith(wider);
  call.eraseFromParent();
}

/// Whether each caller of `function` can be made to pass its lanes. If not, it says so.
bool has_known_callers(Function &function, const annotations &annotated) {
  if (!annotated.external.contains(&function) && !function.hasAddressTaken() && !function.isVarArg())
    return true;
  const auto body = instructions(function);
  const auto line = find_if(body, [](const Instruction &each) { return each.getDebugLoc(); });
  diagnose(
      DS_Error, "that calls it", line != body.end() ? *line : *body.begin(),
      "makes a tangle in a function that is SYCL_EXTERNAL, virtual or called through a pointer; make the "
      "tangle in the caller, and pass it");
  return false;
}

} // namespace

void track_tangles(Module &host, ArrayRef<Function *> roots, const annotations &annotated) {
  if (none_of(host, asks_for_tangle))
    return;
  function_set below_kernels;
  for (Function &function : host)
    if (primitive_name(function) != "call_kernel")
      below_kernels.insert(&function);
  function_set leading = callers_among(below_kernels, asks_for_tangle);
  if (!all_of(leading, [&](Function *function) { return has_known_callers(*function, annotated); }))
    return;
  const auto &question = *cast<CallBase>(leading.front()->user_back());
  Function &all = *cast<Function>(question.getArgOperand(0)),
           &vote = *cast<Function>(question.getArgOperand(1));
  const function_set reached = reached_from(roots);
  leading.remove_if([&](Function *function) { return !reached.contains(function); });

  function_set tracked;
  for (Function *function : leading)
    tracked.insert(with_lanes_parameter(*function, all.getReturnType()));
  const function_set waiting = callers_among(reached_from(roots), [&](Function &function) {
    const std::optional<primitive> which = primitive_named(primitive_name(function));
    return (which && is_collective(*which)) || tracked.contains(&function) ||
           annotated.external.contains(&function);
  });
  const auto may_wait = [&](const CallBase &call) {
    auto *callee = dyn_cast<Function>(call.getCalledOperand());
    return !callee || waiting.contains(callee);
  };

  DenseMap<const Function *, AllocaInst *> lanes_in;
  for (Function *function : tracked)
    if (asks_for_tangle(*function))
      return_lanes_parameter(*function);
    else
      lanes_in[function] = hold_votes(*function, vote, may_wait);
  for (Function *function : tracked)
    for (User *user : to_vector(function->users())) {
      auto &call = *cast<CallBase>(user);
      IRBuilder<> builder(&call);
      AllocaInst *lanes = lanes_in.lookup(call.getFunction());
      pass_lanes(call, *function,
                 lanes ? static_cast<Value *>(builder.CreateLoad(lanes->getAllocatedType(), lanes))
                       : builder.CreateCall(&all));
    }
}

} // namespace falx::compiler::extract
