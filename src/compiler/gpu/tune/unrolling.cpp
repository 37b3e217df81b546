// Unrolls loops whose step is not a constant, so that the loads of several trips are in flight together.
//
//   for (i = id; i < n; i += step)        for (; i < n && i + step < n && ...; i += 4 * step)
//     sum += in[i];                         sum = sum + in[i] + in[i + step] + ...;
//                                         for (; i < n; i += step)
//                                           sum += in[i];
//
// LLVM's unroller must count the trips, which takes a division, and is impossible if the counter may wrap.
// Making the tests of four trips ahead of their loads needs neither.
#include "gpu/tune/steps.hpp"
#include "kernel/slots.hpp"
#include "support/test_pass.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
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

/// Only a load on the read-only path can move above a store, and none above a call with effects.
bool loads_can_overlap(const Loop &loop) {
  unsigned size = 0;
  bool loads = false, read_only_loads = false, stores = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      const bool is_store = isa<StoreInst, AtomicRMWInst>(instruction);
      if ((instruction.mayHaveSideEffects() && !is_store) || (call && call->isConvergent()) ||
          ++size > largest_body)
        return false;
      stores |= is_store;
      if (const auto *load = dyn_cast<LoadInst>(&instruction);
          load && !trace(*load->getPointerOperand(), {}).unshared) {
        loads = true;
        read_only_loads |= load->hasMetadata(LLVMContext::MD_invariant_load);
      }
    }
  return stores ? read_only_loads : loads;
}

using instruction_set = SmallSetVector<Instruction *, 8>;

/// What decides, in this trip or a later one, whether the loop goes on. Empty if that cannot be run early.
instruction_set exit_test(const Loop &loop) {
  const BasicBlock *latch = loop.getLoopLatch();
  const auto *branch = latch ? dyn_cast<BranchInst>(latch->getTerminator()) : nullptr;
  if (!branch || loop.getExitingBlock() != latch)
    return {};
  instruction_set test;
  const auto add = [&](Value *value) {
    if (!loop.isLoopInvariant(value))
      test.insert(cast<Instruction>(value));
  };
  add(branch->getCondition());
  for (std::size_t i = 0; i < test.size(); ++i) {
    const bool is_carried = isa<PHINode>(test[i]) && test[i]->getParent() == loop.getHeader();
    if (test[i]->isIntDivRem() ||
        !(is_carried || isa<BinaryOperator, CastInst, CmpInst, GetElementPtrInst>(test[i])))
      return {};
    for_each(test[i]->operands(), add);
  }
  return test;
}

/// Puts a loop in front of the original. Its first block tests whether `copies` trips remain, and the others
/// make them.
class unroller {
public:
  explicit unroller(Loop &loop)
      : loop_(loop), header_(*loop.getHeader()), latch_(*loop.getLoopLatch()),
        branch_(*cast<BranchInst>(latch_.getTerminator())), test_(exit_test(loop)),
        tests_(BasicBlock::Create(header_.getContext(), "tests", header_.getParent(), &header_)) {}

  void run() {
    BasicBlock &exit = *loop_.getExitBlock();
    BasicBlock *const tests = tests_.GetInsertBlock();
    const value_list carried = enter_through_tests();
    Instruction *last_branch = tests_.CreateCondBr(test_trips(carried), &header_, &header_);

    value_list values = carried;
    for (unsigned trip = 0; trip < copies; ++trip) {
      copy_body(values);
      if (trip != 0) {
        auto *known = BranchInst::Create(&header_);
        ReplaceInstWithInst(last_branch, known);
        last_branch = known;
      }
      last_branch->setSuccessor(0, copy_of(&header_));
      last_branch = copy_of(&branch_);
      values = next_values();
    }

    last_branch->replaceSuccessorWith(copy_of(&header_), tests);
    for (const auto [phi, value] : zip(carried, values))
      cast<PHINode>(phi)->addIncoming(value, copy_of(&latch_));
    for (PHINode &result : exit.phis())
      result.addIncoming(copy_of(result.getIncomingValueForBlock(&latch_)), copy_of(&latch_));
  }

private:
  using value_list = SmallVector<Value *>; ///< One for each phi of the header.

  value_list enter_through_tests() {
    BasicBlock *entrance = loop_.getLoopPreheader();
    entrance->getTerminator()->replaceSuccessorWith(&header_, tests_.GetInsertBlock());
    return map_to_vector(header_.phis(), [&](PHINode &phi) -> Value * {
      PHINode *carried = tests_.CreatePHI(phi.getType(), 2);
      carried->addIncoming(phi.getIncomingValueForBlock(entrance), entrance);
      phi.setIncomingValueForBlock(entrance, carried);
      phi.replaceIncomingBlockWith(entrance, tests_.GetInsertBlock());
      return carried;
    });
  }

  Value *test_trips(value_list values) {
    Value *all_remain = tests_.getTrue();
    for (unsigned trip = 1; trip < copies; ++trip) {
      copy_.clear();
      for (const auto [phi, value] : zip(header_.phis(), values))
        copy_[&phi] = value;
      Value *condition = compute_early(branch_.getCondition());
      // A test past the end of the loop may be poison, which a plain `and` would pass on.
      all_remain = tests_.CreateLogicalAnd(
          all_remain, branch_.getSuccessor(0) == &header_ ? condition : tests_.CreateNot(condition));
      for (auto [phi, value] : zip(header_.phis(), values))
        if (test_.contains(&phi))
          value = compute_early(phi.getIncomingValueForBlock(&latch_));
    }
    return all_remain;
  }

  Value *compute_early(Value *original) {
    if (!copy_.count(original) && !loop_.isLoopInvariant(original)) {
      Instruction *made = cast<Instruction>(original)->clone();
      for (Use &operand : made->operands())
        operand = compute_early(operand);
      copy_[original] = tests_.Insert(made);
    }
    return copy_of(original);
  }

  void copy_body(const value_list &values) {
    copy_.clear();
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block : loop_.blocks()) {
      copy_[block] = blocks.emplace_back(CloneBasicBlock(block, copy_, ".trip"));
      blocks.back()->insertInto(header_.getParent(), &header_);
    }
    for (const auto [phi, value] : zip(header_.phis(), values)) {
      copy_of(&phi)->eraseFromParent();
      copy_[&phi] = value;
    }
    remapInstructionsInBlocks(blocks, copy_);
  }

  template <class T> T *copy_of(T *original) const {
    Value *made = copy_.lookup(original);
    return made ? cast<T>(made) : original;
  }

  value_list next_values() const {
    return map_to_vector(header_.phis(),
                         [&](PHINode &phi) { return copy_of(phi.getIncomingValueForBlock(&latch_)); });
  }

  const Loop &loop_;
  BasicBlock &header_, &latch_;
  BranchInst &branch_;
  const instruction_set test_;
  IRBuilder<> tests_;
  ValueToValueMapTy copy_; ///< In the latest trip.
};

/// Returns whether it found one.
bool unroll_a_loop(Function &entry) {
  DominatorTree dominators(entry);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified ||
        !has_variable_step(*loop) || !loads_can_overlap(*loop) || exit_test(*loop).empty())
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

} // namespace falx::compiler::gpu
