// Lets the lanes of one wave wait for each other.
//
// A wave leaves a loop only when all its lanes do. So the lane that wins a spin lock is held at the loop's
// exit, and never releases the lock for which the others spin. The cure (ElTantawy and Aamodt, 2016) is to
// widen the loop: a lane that must wait skips to just after the release, and goes round from there.
//
//   while (!try_lock()) {}                do { waits = !try_lock();
//   work();                  becomes           if (!waits) { work(); unlock(); }
//   unlock();                             } while (waits);
//
// Each lane runs what it ran before, so this is right for any loop. But it would change which lanes meet at a
// barrier or a shuffle, so the wider loop may hold none.
#include "kernel/atomics.hpp"
#include "targets/amdgpu/steps.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

struct spin_wait {
  BasicBlock *header;
  SmallVector<Instruction *> back_branches;
  Instruction *after_releases;
};

bool meets_other_lanes(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && call->isConvergent() && !call->doesNotReturn();
}

bool may_release(const Instruction &instruction) {
  return isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
         (instruction.isAtomic() || instruction.isVolatile());
}

/// Whether the loop asks one address again and again. One that retries an exchange with the value that it has
/// found does too, but it waits for nobody.
bool polls(const Loop &loop) {
  bool asks = false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block) {
      const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
      if (exchange && !loop.isLoopInvariant(exchange->getCompareOperand()))
        return false;
      asks |= may_await_others(instruction) && loop.isLoopInvariant(instruction.getOperand(0));
    }
  return asks;
}

class wait_finder {
public:
  explicit wait_finder(Function &function) : dominators_(function), loops_(dominators_), order_(&function) {}

  SmallVector<spin_wait> find_all() const {
    SmallVector<spin_wait> waits;
    for (const Loop *loop : loops_.getLoopsInPreorder()) {
      Instruction *place = polls(*loop) ? place_after(releases_after(*loop)) : nullptr;
      if (!place || would_enclose_meeting(*loop, *place))
        continue;
      spin_wait &wait = waits.emplace_back(spin_wait{loop->getHeader(), {}, place});
      for (BasicBlock *latch : predecessors(wait.header))
        if (loop->contains(latch))
          wait.back_branches.push_back(latch->getTerminator());
    }
    return waits;
  }

private:
  using block_set = SetVector<BasicBlock *>;

  /// The blocks that `start` leads to without going round a loop, itself among them.
  block_set onwards_from(BasicBlock *start) const {
    block_set found;
    found.insert(start);
    for (std::size_t next = 0; next < found.size(); ++next)
      for (BasicBlock *successor : successors(found[next]))
        if (!dominators_.dominates(successor, found[next]))
          found.insert(successor);
    return found;
  }

  /// The writes that could end another lane's wait, up to where the lanes next meet.
  SmallVector<Instruction *> releases_after(const Loop &loop) const {
    SmallVector<BasicBlock *> exits;
    loop.getExitBlocks(exits);
    block_set reached(from_range, exits);
    SmallVector<Instruction *> releases;
    for (std::size_t next = 0; next < reached.size(); ++next) {
      BasicBlock *block = reached[next];
      const auto meeting = find_if(*block, meets_other_lanes);
      for (Instruction &instruction : make_range(block->begin(), meeting))
        if (may_release(instruction))
          releases.push_back(&instruction);
      if (meeting == block->end())
        for (BasicBlock *successor : successors(block))
          if (!dominators_.dominates(successor, block))
            reached.insert(successor);
    }
    return releases;
  }

  /// The first place that all the releases lead to, or null.
  Instruction *place_after(ArrayRef<Instruction *> releases) const {
    SmallVector<block_set> onwards;
    for (Instruction *release : releases)
      onwards.push_back(onwards_from(release->getParent()));
    for (BasicBlock *block : order_) {
      if (releases.empty() || !all_of(onwards, [&](const block_set &each) { return each.contains(block); }))
        continue;
      Instruction *place = &*block->getFirstInsertionPt();
      for (Instruction *release : releases)
        if (release->getParent() == block)
          place = release->getNextNode();
      return place;
    }
    return nullptr;
  }

  bool would_enclose_meeting(const Loop &loop, Instruction &place) const {
    BasicBlock *header = loop.getHeader(), *last = place.getParent();
    const auto has_meeting = [](const BasicBlock *block) { return any_of(*block, meets_other_lanes); };
    for (BasicBlock *block : onwards_from(header)) {
      if (!onwards_from(block).contains(last))
        continue;
      if (any_of(make_range(block->begin(), block == last ? place.getIterator() : block->end()),
                 meets_other_lanes))
        return true;
      for (const Loop *around = loops_.getLoopFor(block);
           around && !(around->contains(header) && around->contains(last)); around = around->getParentLoop())
        if (any_of(around->blocks(), has_meeting))
          return true;
    }
    return false;
  }

  DominatorTree dominators_;
  LoopInfo loops_;
  ReversePostOrderTraversal<Function *> order_;
};

/// Afterwards edges may be added freely, since no value passes between blocks but through these variables.
SmallVector<AllocaInst *> move_values_to_variables(Function &function) {
  SmallVector<AllocaInst *> variables;
  for (Instruction *value : to_vector(make_pointer_range(instructions(function))))
    if (!isa<AllocaInst>(value) && any_of(value->users(), [&](const User *user) {
          return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != value->getParent();
        }))
      variables.push_back(DemoteRegToStack(*value));
  for (Instruction *value : to_vector(make_pointer_range(instructions(function))))
    if (auto *phi = dyn_cast<PHINode>(value))
      if (AllocaInst *variable = DemotePHIToStack(phi))
        variables.push_back(variable);
  return variables;
}

/// `turn` is an empty block on the way past the releases. Returns the variable that says whether a lane
/// waits.
AllocaInst *go_round_from(BasicBlock &turn, const spin_wait &wait) {
  Function &function = *turn.getParent();
  IRBuilder<> builder(&function.front().front());
  AllocaInst *waits = builder.CreateAlloca(builder.getInt1Ty());
  builder.CreateStore(builder.getFalse(), waits);

  builder.SetInsertPoint(BasicBlock::Create(function.getContext(), "", &function, &turn));
  builder.CreateStore(builder.getTrue(), waits);
  builder.CreateBr(&turn);
  for (Instruction *branch : wait.back_branches)
    branch->replaceSuccessorWith(wait.header, builder.GetInsertBlock());

  Instruction *onwards = turn.getTerminator();
  builder.SetInsertPoint(onwards);
  Value *again = builder.CreateLoad(builder.getInt1Ty(), waits);
  builder.CreateStore(builder.getFalse(), waits);
  builder.CreateCondBr(again, wait.header, onwards->getSuccessor(0));
  onwards->eraseFromParent();
  return waits;
}

} // namespace

bool yield_in_spin_waits(Function &function) {
  if (none_of(instructions(function), may_await_others))
    return false;
  const SmallVector<spin_wait> waits = wait_finder(function).find_all();
  if (waits.empty())
    return false;
  SmallVector<BasicBlock *> turns;
  for (const spin_wait &wait : waits) {
    turns.push_back(SplitBlock(wait.after_releases->getParent(), wait.after_releases));
    SplitBlock(turns.back(), wait.after_releases);
  }
  SmallVector<AllocaInst *> variables = move_values_to_variables(function);
  for (const auto [turn, wait] : zip(turns, waits))
    variables.push_back(go_round_from(*turn, wait));
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
  return true;
}

} // namespace falx::compiler::amdgpu
