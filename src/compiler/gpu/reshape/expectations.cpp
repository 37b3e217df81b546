// Nearly all the items of a launch lie within its bounds, and far from its edges:
//
//   if (i < n) {                            expect(i < n);  expect(i > 0);
//     left = i > 0 ? in[i - 1] : 0;         left = in[i - 1];
//     for (j = i; j < m; j += all_items)    expect(i < m);  expect(i + all_items >= m);
//       ...                                 ...
//
// A test that needs only ids and parameters moves to the start, where the host can see whether the launch
// bears it out. One that needs a loop's counter stays in its place.
#include "gpu/reshape/expectations.hpp"

#include "gpu/interface/entry.hpp"
#include "kernel/helpers.hpp"
#include "kernel/primitive.hpp"
#include "kernel/slots.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace falx::compiler::gpu {
namespace {

constexpr StringLiteral expectation_name = "falx_expect", freeze_name = "falx_freeze";
constexpr unsigned largest_test = 64; ///< In instructions.

/// A test may be poison for an item that would never have made it. LLVM would move a `freeze` up to the ids,
/// where it hides how addresses relate, so a call stands in for it until the optimiser is done.
Value *freeze_later(IRBuilderBase &builder, Value *test) {
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      freeze_name, test->getType(), test->getType());
  auto &declaration = *cast<Function>(callee.getCallee());
  declaration.setDoesNotAccessMemory();
  declaration.setDoesNotThrow();
  declaration.setWillReturn();
  return builder.CreateCall(callee, test);
}

bool is_place_query(const Value &value) {
  return is_contained({primitive::group_id, primitive::group_count, primitive::local_id,
                       primitive::local_size, primitive::item_count},
                      called_primitive(value).value_or(primitive::barrier));
}

/// The instructions from which a value follows, down to ids and parameters.
class derivation {
public:
  /// The counters of `first_trip` count as the values with which they start.
  explicit derivation(Value *result, const Loop *first_trip = nullptr) {
    add(result);
    for (std::size_t next = 0; next < steps_.size() && is_positional_; ++next) {
      Instruction &step = *steps_[next];
      if (auto *phi = dyn_cast<PHINode>(&step);
          phi && first_trip && phi->getParent() == first_trip->getHeader())
        add(phi->getIncomingValueForBlock(first_trip->getLoopPredecessor()));
      else if (!is_place_query(step) && !parameter_read_by(step))
        follow(step);
      is_positional_ &= steps_.size() <= largest_test && step.getType()->isIntegerTy();
    }
  }

  /// Whether it depends on no data.
  bool is_positional() const { return is_positional_; }
  bool can_move_to_start() const { return is_positional_ && can_move_; }
  bool reads(primitive which) const {
    return any_of(steps_, [&](const Instruction *step) { return called_primitive(*step) == which; });
  }
  /// Whether it follows from a remainder, as the column of a flat index does. A test of that fails in a lane
  /// of nearly every sub-group, and each of those would run both paths.
  bool is_periodic() const {
    return any_of(steps_, [](Instruction *step) {
      const APInt *mask = nullptr;
      const auto quotient = m_CombineOr(m_IDiv(m_Value(), m_Value()), m_Shr(m_Value(), m_Value()));
      return match(step, m_IRem(m_Value(), m_Value())) ||
             (match(step, m_And(m_Value(), m_APInt(mask))) && mask->ult(1 << 16)) ||
             match(step, m_Sub(m_Value(), m_c_Mul(quotient, m_Value())));
    });
  }

private:
  void add(Value *value) {
    if (auto *instruction = dyn_cast<Instruction>(value))
      steps_.insert(instruction);
    else
      is_positional_ &= isa<ConstantInt>(value);
  }

  void follow(Instruction &step) {
    is_positional_ &= is_integer_arithmetic(step) || isa<PHINode>(step);
    can_move_ &= isSafeToSpeculativelyExecute(&step) || step.getParent()->isEntryBlock();
    for (const Use &input : inputs_of(step))
      add(input);
  }

  SetVector<Instruction *> steps_;
  bool is_positional_ = true, can_move_ = true;
};

class expecter {
public:
  expecter(Function &entry, inspector &launch)
      : entry_(entry), launch_(launch), dominators_(entry), loops_(dominators_),
        start_(&start_after_variables(entry)) {}

  void run() {
    for (Loop *loop : loops_)
      expect_one_trip(*loop);
    for (BasicBlock *block : depth_first(&entry_))
      if (auto *branch = dyn_cast<BranchInst>(block->getTerminator()); branch && branch->isConditional())
        expect_heavier_side(*branch);
    for (const auto &[test, answer] : answers_)
      test->replaceAllUsesWith(ConstantInt::getBool(test->getType(), answer));
    for (const auto &[branch, answer] : decided_)
      branch->setCondition(ConstantInt::getBool(entry_.getContext(), answer));
  }

private:
  void expect_one_trip(Loop &loop) {
    if (!strides_over_launch(loop))
      return;
    auto *branch = cast<BranchInst>(loop.getLoopLatch()->getTerminator());
    const bool leaves = !loop.contains(branch->getSuccessor(0));
    first_trip_ = &loop;
    expect_at_start(branch->getCondition(), leaves);
    first_trip_ = nullptr;
    at_start_.clear();
    decided_.emplace_back(branch, leaves);
  }

  /// How often the code that only this edge leads to touches shared memory.
  unsigned weight_behind(BasicBlock *from, BasicBlock *to) const {
    if (to->getSinglePredecessor() != from)
      return 0;
    SmallVector<BasicBlock *> blocks;
    dominators_.getDescendants(to, blocks);
    unsigned weight = 0;
    for (BasicBlock *block : blocks)
      for (Instruction &instruction : *block)
        for (const access &touch : accesses_of(instruction))
          if (const provenance origin = trace(*touch.address, {}); origin.unknown)
            weight += loops_.getLoopDepth(block) > loops_.getLoopDepth(from) ? 8 : 1;
    return weight;
  }

  void expect_heavier_side(BranchInst &branch) {
    BasicBlock *block = branch.getParent();
    if (const Loop *loop = loops_.getLoopFor(block); loop && loop->isLoopExiting(block))
      return;
    const unsigned if_true = weight_behind(block, branch.getSuccessor(0)),
                   if_false = weight_behind(block, branch.getSuccessor(1));
    if (std::max(if_true, if_false) > 2 * std::min(if_true, if_false))
      expect_parts(branch.getCondition(), if_true > if_false);
  }

  void expect_parts(Value *condition, bool answer) {
    Value *left = nullptr, *right = nullptr;
    if (match(condition, m_Not(m_Value(left))))
      return expect_parts(left, !answer);
    if (answer ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
               : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
      expect_parts(left, answer);
      expect_parts(right, answer);
    } else if (auto *test = dyn_cast<ICmpInst>(condition); test && !answers_.contains(test)) {
      expect_bound(*test, answer);
    }
  }

  void expect_bound(ICmpInst &test, bool answer) {
    const derivation from(&test);
    const bool expects_equality =
        (answer ? test.getPredicate() : test.getInversePredicate()) == CmpInst::ICMP_EQ;
    if (expects_equality || !from.is_positional() || !from.reads(primitive::group_id) || from.is_periodic())
      return;
    if (from.can_move_to_start()) {
      expect_at_start(&test, answer);
    } else if (nothing_visible_before(test)) {
      IRBuilder<> builder(&test);
      Value *copy = builder.Insert(test.clone());
      add_expectation(builder, freeze_later(builder, answer ? copy : builder.CreateNot(copy)));
    } else {
      return;
    }
    answers_[&test] = answer;
  }

  static bool nothing_visible_before(Instruction &place) {
    const auto is_visible = [](const Instruction &instruction) {
      return instruction.mayHaveSideEffects() && !is_expectation(instruction);
    };
    return none_of(inverse_depth_first(place.getParent()),
                   [&](const BasicBlock *block) { return any_of(*block, is_visible); });
  }

  void expect_at_start(Value *condition, bool answer) {
    Value *copy = compute_at_start(condition);
    Value *holds = answer ? copy : start_.CreateNot(copy);
    launch_.expect(holds);
    add_expectation(start_, freeze_later(start_, holds));
  }

  Value *compute_at_start(Value *value) {
    auto *original = dyn_cast<Instruction>(value);
    if (!original || isa<AllocaInst>(original))
      return value;
    if (const auto *counter = dyn_cast<PHINode>(original))
      return compute_at_start(counter->getIncomingValueForBlock(first_trip_->getLoopPredecessor()));
    if (Value *known = at_start_.lookup(original))
      return known;
    Instruction *copy = original->clone();
    for (Use &operand : copy->operands())
      operand = compute_at_start(operand);
    return at_start_[original] = start_.Insert(copy);
  }

  Function &entry_;
  inspector &launch_;
  const DominatorTree dominators_;
  const LoopInfo loops_;
  IRBuilder<> start_;
  const Loop *first_trip_ = nullptr;
  DenseMap<const Instruction *, Value *> at_start_;
  MapVector<ICmpInst *, bool> answers_;
  SmallVector<std::pair<BranchInst *, bool>> decided_;
};

} // namespace

void add_expectation(IRBuilderBase &builder, Value *condition) {
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      expectation_name, builder.getVoidTy(), builder.getInt1Ty());
  cast<Function>(callee.getCallee())->setOnlyAccessesInaccessibleMemory();
  builder.CreateCall(callee, condition);
}

bool is_expectation(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->getCalledOperand()->getName() == expectation_name;
}

void freeze_expectations(Module &module) {
  Function *stand_in = module.getFunction(freeze_name);
  while (stand_in && !stand_in->use_empty()) {
    auto *call = cast<CallInst>(stand_in->user_back());
    ReplaceInstWithInst(call, new FreezeInst(call->getArgOperand(0)));
  }
}

bool strides_over_launch(const Loop &loop) {
  BasicBlock *latch = loop.getLoopLatch();
  auto *branch = latch ? dyn_cast<BranchInst>(latch->getTerminator()) : nullptr;
  if (!branch || !loop.isOutermost() || !loop.getLoopPredecessor() || !loop.isLoopExiting(latch))
    return false;
  const derivation test(branch->getCondition(), &loop);
  return test.can_move_to_start() && test.reads(primitive::group_count) && test.reads(primitive::group_id);
}

void expect_interior(Function &entry, inspector &launch) {
  expecter(entry, launch).run();
  for (BasicBlock &block : entry)
    SimplifyInstructionsInBlock(&block);
  removeUnreachableBlocks(entry); // It folds the branches on constants first.
}

} // namespace falx::compiler::gpu
