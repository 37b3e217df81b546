// A fiber runs from one collective to the next before another lane starts. Code that was written for GPUs
// often counts on more, although SYCL calls that a race. Here the second store must win:
//
//   sums[lane] = x;                     keep_step(1);  sums[lane] = x;  keep_step(2);
//   if (lane == 0)                =>    if (lane == 0)
//     sums[31] = total;                   { keep_step(3);  sums[31] = total;  keep_step(4); }
//                                       keep_step(5);
//
// At each such call the runtime lets the lanes that are furthest behind go on first. So lanes meet round each
// store that others might see, and wherever paths join after one. Since clang lays out blocks in the order of
// the source, numbering the calls is all the analysis that this needs.
//
// Only the functions of the user that seem to know of sub-groups pay for it: those that lead to a collective
// of one, or to a `volatile` access. A lane never waits for one that cannot run, so no kernel gains a
// deadlock.
#include "extract/host/lock_step.hpp"

#include "extract/host/names.hpp"
#include "kernel/primitive.hpp"
#include "kernel/runtime_symbol.hpp"
#include "support/diagnostic.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

bool is_users_code(const Function &function) {
  return any_of(instructions(function), [](const Instruction &each) { return users_line(each); });
}

bool knows_of_lanes(const Function &function) {
  if (const std::optional<primitive> which = primitive_named(primitive_name(function)))
    return is_collective(*which) && which != primitive::barrier;
  return any_of(instructions(function), [](const Instruction &each) { return each.isVolatile(); });
}

bool stores_beyond_frame(const Instruction &instruction) {
  const Value *address = nullptr;
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    address = store->getPointerOperand();
  else if (const auto *copy = dyn_cast<MemIntrinsic>(&instruction))
    address = copy->getDest();
  return address && !isa<AllocaInst>(getUnderlyingObject(address));
}

class step_maker {
public:
  explicit step_maker(Function &function) : function_(function), dominators_(function) {}

  void run() {
    for (BasicBlock &block : function_) {
      starts_[&block] = places_++;
      for (Instruction &instruction : make_early_inc_range(block))
        visit(instruction);
      ends_[&block] = places_++;
    }
    for (BasicBlock &block : function_)
      if (block.hasNPredecessorsOrMore(2) && !block.isEHPad() && dominators_.isReachableFromEntry(&block))
        meet_at_join(block);
  }

private:
  void visit(Instruction &instruction) {
    if (stores_beyond_frame(instruction)) {
      writes_.push_back(places_);
      step_before(*instruction.getNextNode(), instruction.getDebugLoc(), places_ + 1);
      step_before(instruction, instruction.getDebugLoc(), places_);
      places_ += 2;
    } else if (const auto *call = dyn_cast<CallBase>(&instruction)) {
      if (const Function *callee = call->getCalledFunction(); !callee || is_users_code(*callee))
        writes_.push_back(places_++);
    }
  }

  /// The head of a loop counts as its end, or a lane that is done with one turn would overtake the others.
  void meet_at_join(BasicBlock &join) {
    unsigned place = starts_.at(&join);
    for (const BasicBlock *from : predecessors(&join))
      place = std::max(place, ends_.at(from));
    const auto write = lower_bound(writes_, ends_.at(dominators_.getNode(&join)->getIDom()->getBlock()));
    if (write != writes_.end() && *write < place)
      step_before(*join.getFirstInsertionPt(), join.getFirstInsertionPt()->getDebugLoc(), place);
  }

  void step_before(Instruction &next, const DebugLoc &line, unsigned place) const {
    IRBuilder<> builder(&next);
    builder.SetCurrentDebugLocation(line);
    const FunctionCallee keep_step = function_.getParent()->getOrInsertFunction(
        runtime_symbol("keep_step", "j"), builder.getVoidTy(), builder.getInt32Ty());
    CallInst *call = builder.CreateCall(keep_step, builder.getInt32(place));
    call->setDoesNotThrow();
    // The runtime tells functions apart by the depth of the stack.
    call->setTailCallKind(CallInst::TCK_NoTail);
    function_.removeFnAttr(Attribute::AlwaysInline);
    function_.addFnAttr(Attribute::NoInline);
  }

  Function &function_;
  DominatorTree dominators_;
  unsigned places_ = 0;
  DenseMap<const BasicBlock *, unsigned> starts_, ends_;
  SmallVector<unsigned> writes_; ///< The places of the stores, and of the calls that may make one.
};

} // namespace

void keep_lanes_in_step(const function_set &portable) {
  for (Function *function : callers_among(portable, knows_of_lanes))
    if (is_users_code(*function))
      step_maker(*function).run();
}

} // namespace falx::compiler::extract
