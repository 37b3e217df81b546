// Unrolls loops whose step is not a constant, so that the loads of several trips are in flight together.
//
//   for (i = id; i < n; i += step)        for (; i < n && i + step < n && ...; i += 4 * step)
//     sum += in[i];                         sum = sum + in[i] + in[i + step] + ...;
//                                         for (; i < n; i += step)
//                                           sum += in[i];
//
// LLVM's unroller must count the trips, which takes a division, and is impossible if the counter may wrap.
// Making the tests of four trips ahead of their loads needs neither.
#include "model/slots.hpp"
#include "model/test_pass.hpp"
#include "ptx/steps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace falx::compiler::ptx {
namespace {

constexpr unsigned largest_body = 40, copies = 4;

bool has_variable_step(const Loop &loop) {
  return any_of(loop.getHeader()->phis(), [&](const PHINode &counter) {
    BinaryOperator *next = nullptr;
    Value *start = nullptr, *step = nullptr;
    return matchSimpleRecurrence(&counter, next, start, step) && next->getOpcode() == Instruction::Add &&
           !isa<Constant>(step) && loop.isLoopInvariant(step);
  });
}

/// Loads cannot move above a store or a call, so only a loop without them gains.
bool only_loads(const BasicBlock &body) {
  const auto is_fixed = [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return instruction.mayHaveSideEffects() || (call && call->isConvergent());
  };
  const auto is_slow_load = [](const Instruction &instruction) {
    const auto *load = dyn_cast<LoadInst>(&instruction);
    return load && !trace(*load->getPointerOperand(), {}).unshared;
  };
  return body.size() <= largest_body && none_of(body, is_fixed) && any_of(body, is_slow_load);
}

using instruction_set = SmallSetVector<Instruction *, 8>;

/// What decides, in this trip or a later one, whether the loop goes on. Empty if that cannot be run early.
instruction_set exit_test(BasicBlock &body) {
  instruction_set test;
  const auto add = [&](Value *value) {
    if (auto *instruction = dyn_cast<Instruction>(value); instruction && instruction->getParent() == &body)
      test.insert(instruction);
  };
  if (auto *branch = dyn_cast<BranchInst>(body.getTerminator()); branch && branch->isConditional())
    add(branch->getCondition());
  for (std::size_t i = 0; i < test.size(); ++i) {
    if (!isa<PHINode, BinaryOperator, CastInst, CmpInst, GetElementPtrInst>(test[i]) ||
        test[i]->isIntDivRem())
      return {};
    for_each(test[i]->operands(), add);
  }
  return test;
}

/// Puts a loop of two blocks in front of `body`: one tests whether `copies` trips remain, and one makes them.
class unroller {
public:
  explicit unroller(Loop &loop)
      : body_(*loop.getHeader()), entrance_(*loop.getLoopPreheader()), exit_(*loop.getExitBlock()),
        test_(exit_test(body_)), tests_(new_block("tests")), trips_(new_block("trips")) {}

  void run() {
    auto &branch = *cast<BranchInst>(body_.getTerminator());
    entrance_.getTerminator()->replaceSuccessorWith(&body_, tests_.GetInsertBlock());
    SmallVector<PHINode *> carried;
    for (PHINode &phi : body_.phis()) {
      copy_[&phi] = carried.emplace_back(tests_.CreatePHI(phi.getType(), 2));
      carried.back()->addIncoming(phi.getIncomingValueForBlock(&entrance_), &entrance_);
      phi.setIncomingValueForBlock(&entrance_, carried.back());
      phi.replaceIncomingBlockWith(&entrance_, tests_.GetInsertBlock());
    }

    Value *all_remain = tests_.getTrue();
    copy_trip();
    for (unsigned trip = 1; trip < copies; ++trip) {
      // A test past the end of the loop may be poison, which a plain `and` would pass on.
      Value *condition = copy_of(branch.getCondition());
      all_remain = tests_.CreateLogicalAnd(
          all_remain, branch.getSuccessor(0) == &body_ ? condition : tests_.CreateNot(condition));
      for (const auto [phi, value] : zip(body_.phis(), next_values()))
        copy_[&phi] = value;
      copy_trip();
    }
    tests_.CreateCondBr(all_remain, trips_.GetInsertBlock(), &body_);

    copy(branch, trips_).replaceSuccessorWith(&body_, tests_.GetInsertBlock());
    for (const auto [phi, value] : zip(carried, next_values()))
      phi->addIncoming(value, trips_.GetInsertBlock());
    for (PHINode &result : exit_.phis())
      result.addIncoming(copy_of(result.getIncomingValueForBlock(&body_)), trips_.GetInsertBlock());
  }

private:
  BasicBlock *new_block(StringRef name) const {
    return BasicBlock::Create(body_.getContext(), name, body_.getParent(), &body_);
  }

  Value *copy_of(Value *original) const {
    Value *made = copy_.lookup(original);
    return made ? made : original;
  }

  SmallVector<Value *> next_values() const {
    return map_to_vector(body_.phis(),
                         [&](PHINode &phi) { return copy_of(phi.getIncomingValueForBlock(&body_)); });
  }

  Instruction &copy(Instruction &original, IRBuilderBase &place) {
    Instruction *made = place.Insert(original.clone());
    for (Use &operand : made->operands())
      operand = copy_of(operand);
    copy_[&original] = made;
    return *made;
  }

  void copy_trip() {
    for (Instruction &original : make_range(body_.getFirstNonPHIIt(), body_.getTerminator()->getIterator()))
      copy(original, test_.contains(&original) ? tests_ : trips_);
  }

  BasicBlock &body_, &entrance_, &exit_;
  const instruction_set test_;
  IRBuilder<> tests_, trips_;
  DenseMap<Value *, Value *> copy_; ///< In the latest trip.
};

/// Returns whether it found one.
bool unroll_a_loop(Function &entry) {
  DominatorTree dominators(entry);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (loop->getNumBlocks() != 1 || hasUnrollTransformation(loop) != TM_Unspecified ||
        !has_variable_step(*loop) || !only_loads(*loop->getHeader()) || exit_test(*loop->getHeader()).empty())
      continue;
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, /*PreserveLCSSA=*/false);
    formLCSSA(*loop, dominators, &loops, nullptr);
    loop->setLoopAlreadyUnrolled();
    unroller(*loop).run();
    return true;
  }
  return false;
}

const test_pass step("unrolling",
                     [](Module &module, StringRef) { unroll_strided_loops(*module.getFunction("kernel")); });

} // namespace

void unroll_strided_loops(Function &entry) {
  while (unroll_a_loop(entry)) {
  }
}

} // namespace falx::compiler::ptx
