// A value differs along the spreads of its operands. So does a store: where address and value are the same,
// once is enough.
//
// An array of local memory differs along the spreads of all that writes it. In a tiled product, the tile of
// the left matrix is written from `a[row][k]`, so the work-groups of one row fill it alike and share it.
#include "gpu/reshape/dependence.hpp"

#include "gpu/reshape/expectations.hpp"
#include "kernel/primitive.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

/// Whether each item must do it for itself even with the same operands.
bool counts_each_time(const Instruction &instruction) {
  if (Function *region = region_called_by(instruction))
    return any_of(instructions(*region), counts_each_time);
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return intrinsic->mayHaveSideEffects() && !intrinsic->isAssumeLikeIntrinsic() &&
           !isa<MemIntrinsic>(intrinsic);
  if (isa<CallBase>(instruction))
    return instruction.mayHaveSideEffects() && !called_primitive(instruction) && !is_expectation(instruction);
  return isa<AtomicRMWInst>(instruction);
}

/// Collects what may write through `address`. Returns false if the address goes where it cannot be followed.
bool collect_writers(const Value &address, SmallVectorImpl<const Instruction *> &writers) {
  SmallSetVector<const Value *, 8> derived;
  derived.insert(&address);
  for (std::size_t next = 0; next < derived.size(); ++next)
    for (const Use &use : derived[next]->uses()) {
      const auto *user = cast<Instruction>(use.getUser());
      SmallVector<const Instruction *> inner_writers;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) {
        derived.insert(user);
      } else if (const Function *region = region_called_by(*user)) {
        if (!collect_writers(*region->getArg(use.getOperandNo()), inner_writers))
          return false;
        if (!inner_writers.empty())
          writers.push_back(user);
      } else if (isa<MemIntrinsic>(user) || user->isLifetimeStartOrEnd() ||
                 (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex())) {
        writers.push_back(user);
      } else if (!isa<LoadInst>(user)) {
        return false;
      }
    }
  return true;
}

} // namespace

Function *region_called_by(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && !callee->isDeclaration() ? callee : nullptr;
}

bool is_owned_memory(const Instruction &instruction) {
  const std::optional<primitive> called = called_primitive(instruction);
  return isa<AllocaInst>(instruction) || called == primitive::local_static || called == primitive::local_base;
}

dependence::dependence(Function &entry, ArrayRef<Instruction *> ids) : all_((1U << ids.size()) - 1) {
  for (const auto &[index, id] : enumerate(ids))
    add(*id, 1U << index);
  for (const Instruction &instruction : instructions(entry)) {
    if (counts_each_time(instruction))
      add(instruction, all_);
    if (is_owned_memory(instruction))
      find_writers(instruction);
  }
  while (!changed_.empty()) {
    const Instruction *changed = changed_.pop_back_val();
    const spread_set set = of(changed);
    for (const User *user : changed->users())
      add(*cast<Instruction>(user), set);
    for (const Instruction *memory : written_by_.lookup(changed))
      add(*memory, set);
  }
}

void dependence::add(const Instruction &instruction, spread_set more) {
  spread_set &set = sets_[&instruction];
  if ((more & ~set) != 0)
    changed_.push_back(&instruction);
  set |= more;
}

void dependence::find_writers(const Instruction &memory) {
  SmallVector<const Instruction *> writers;
  if (!collect_writers(memory, writers))
    add(memory, all_);
  for (const Instruction *writer : writers)
    written_by_[writer].push_back(&memory);
}

} // namespace falx::compiler::gpu
