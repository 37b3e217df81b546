// Gives the work-items of a hierarchical kernel a thread each.
//
// Between `enter_items` and `leave_items`, the threads of a block share the items. The code outside must act
// as if it ran once. All threads follow its control flow, which keeps them together and its values in
// registers, but
//
//   - a variable of the work-group that an item may write moves to local memory;
//   - only the first thread performs a store or any other effect, between barriers, and passes on its result.
#include "gpu/lower/steps.hpp"
#include "kernel/helpers.hpp"
#include "kernel/primitive.hpp"
#include "kernel/slots.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

/// Beyond this, few work-groups would fit on a multiprocessor.
constexpr std::uint64_t most_shared_bytes = 32 << 10;

using instruction_set = SetVector<Instruction *>;

/// What can be reached from `starts` without passing a call of `stop`.
instruction_set reachable(ArrayRef<Instruction *> starts, primitive stop) {
  instruction_set reached(starts.begin(), starts.end());
  for (std::size_t next = 0; next < reached.size(); ++next) {
    Instruction *at = reached[next];
    if (at->isTerminator())
      for (BasicBlock *block : successors(at))
        reached.insert(&block->front());
    else if (called_primitive(*at) != stop)
      reached.insert(at->getNextNode());
  }
  return reached;
}

SmallVector<Instruction *> after_calls(Function &entry, primitive which) {
  SmallVector<Instruction *> next;
  for (CallBase *call : calls_of(entry, which))
    next.push_back(call->getNextNode());
  return next;
}

SmallVector<const Value *> objects_of(const Value *address) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
  return objects;
}

SmallVector<access, 2> real_accesses(Instruction &instruction) {
  return called_primitive(instruction) ? SmallVector<access, 2>() : accesses_of(instruction);
}

class group_sharer {
public:
  group_sharer(Function &entry, ArrayRef<abi::slot> slots)
      : entry_(entry), slots_(slots), builder_(entry.getContext()) {
    SmallVector<Instruction *> group_starts = after_calls(entry, primitive::leave_items);
    group_starts.push_back(&start_after_variables(entry));
    group_scope_ = reachable(group_starts, primitive::enter_items);
    item_scope_ = reachable(after_calls(entry, primitive::enter_items), primitive::leave_items);
  }

  bool run() {
    find_shared_variables();
    if (!is_possible())
      return false;
    for (AllocaInst *variable : shared_)
      move_to_local_memory(*variable);
    for (BasicBlock *block : to_vector(make_pointer_range(entry_)))
      order_group_scope(*block);
    keep_serial_loops_rolled();
    replace_calls(entry_, primitive::enter_items, [&](CallBase &call) {
      barrier_before(call);
      return read(primitive::local_id);
    });
    replace_calls(entry_, primitive::leave_items, [&](CallBase &call) { return barrier_before(call); });
    replace_calls(entry_, primitive::item_threads, [&](CallBase &call) {
      builder_.SetInsertPoint(&call);
      return read(primitive::local_size);
    });
    return true;
  }

private:
  void find_shared_variables() {
    SetVector<const Value *> of_group, written;
    bool writes_anywhere = false;
    for (Instruction *instruction : group_scope_)
      if (!instruction->isLifetimeStartOrEnd() && instruction->mayReadOrWriteMemory())
        for (const Value *operand : instruction->operands())
          of_group.insert_range(objects_of(operand));
    for (Instruction &instruction : instructions(entry_))
      for (const access &touch : real_accesses(instruction)) {
        writes_anywhere |= touch.writes && trace(*touch.address, slots_).unknown;
        if (touch.writes && item_scope_.contains(&instruction))
          written.insert_range(objects_of(touch.address));
      }
    for (Instruction &instruction : instructions(entry_))
      if (auto *variable = dyn_cast<AllocaInst>(&instruction))
        if (of_group.contains(variable) && (writes_anywhere || written.contains(variable)))
          shared_.insert(variable);
  }

  bool is_private(const Value *object) const {
    return isa<Argument>(object) || (isa<AllocaInst>(object) && !is_contained(shared_, object));
  }

  /// Whether all that `instruction` writes, or else reads, is each thread's own.
  bool touches_only_private(Instruction &instruction, bool writes) const {
    return all_of(real_accesses(instruction), [&](const access &touch) {
      return touch.writes != writes ||
             all_of(objects_of(touch.address), [&](const Value *object) { return is_private(object); });
    });
  }

  bool happens_once(Instruction &instruction) const {
    if (instruction.isAtomic() || instruction.isVolatile())
      return true;
    const auto *call = dyn_cast<CallBase>(&instruction);
    const bool has_hidden_effect =
        call && !isa<IntrinsicInst>(call) && !called_primitive(*call) &&
        isModSet(call->getMemoryEffects().getModRef(IRMemLocation::InaccessibleMem));
    return has_hidden_effect || !touches_only_private(instruction, true);
  }

  bool is_possible() const {
    std::uint64_t bytes = 0;
    for (const AllocaInst *variable : shared_)
      bytes += *variable->getAllocationSize(entry_.getDataLayout());
    const auto is_obstacle = [&](Instruction &instruction) {
      const bool in_group = group_scope_.contains(&instruction);
      if (in_group && item_scope_.contains(&instruction))
        return true;
      if (const std::optional<primitive> called = called_primitive(instruction);
          called && is_collective(*called))
        return in_group ? called != primitive::enter_items && called != primitive::barrier
                        : called != primitive::leave_items;
      // A store that may go to either kind of memory can be neither repeated nor left to one thread.
      const auto writes_private = [&](const access &touch) {
        return touch.writes &&
               any_of(objects_of(touch.address), [&](const Value *object) { return is_private(object); });
      };
      return in_group && (isa<StoreInst>(instruction) || helper_called_by(instruction)) &&
             happens_once(instruction) && any_of(accesses_of(instruction), writes_private);
    };
    return bytes <= most_shared_bytes && none_of(instructions(entry_), is_obstacle);
  }

  Value *allocate(std::uint64_t size, Align alignment) {
    return builder_.CreateCall(
        declare(*entry_.getParent(), primitive::local_static),
        {builder_.getInt64(size), builder_.getInt64(alignment.value()), builder_.getInt64(next_key_++)});
  }

  void move_to_local_memory(AllocaInst &variable) {
    for (User *user : make_early_inc_range(variable.users()))
      if (auto *marker = cast<Instruction>(user); marker->isLifetimeStartOrEnd()) {
        group_scope_.remove(marker);
        marker->eraseFromParent();
      }
    builder_.SetInsertPoint(&start_after_variables(entry_));
    variable.replaceAllUsesWith(
        allocate(*variable.getAllocationSize(entry_.getDataLayout()), variable.getAlign()));
  }

  Value *read(primitive which) {
    return builder_.CreateCall(declare(*entry_.getParent(), which), builder_.getInt32(0));
  }

  Value *barrier_before(Instruction &place) {
    builder_.SetInsertPoint(&place);
    return builder_.CreateCall(declare(*entry_.getParent(), primitive::barrier));
  }

  /// Keeps the first thread's effects apart from the loads of the others.
  void order_group_scope(BasicBlock &block) {
    SmallVector<Instruction *> scope;
    for (Instruction &instruction : block)
      if (group_scope_.contains(&instruction))
        scope.push_back(&instruction);
    bool has_read = true, has_written = false;
    for (Instruction *instruction : scope) {
      if (called_primitive(*instruction) == primitive::enter_items) {
        has_read = has_written = false;
      } else if (happens_once(*instruction)) {
        if (has_read)
          barrier_before(*instruction);
        has_read = !instruction->use_empty();
        has_written = !has_read;
        leave_to_first_thread(*instruction);
      } else if (isa<BranchInst, SwitchInst>(instruction) || !touches_only_private(*instruction, false)) {
        if (std::exchange(has_written, false))
          barrier_before(*instruction);
        has_read = true;
      }
    }
  }

  void leave_to_first_thread(Instruction &effect) {
    Instruction *after = effect.getNextNode();
    builder_.SetInsertPoint(&effect);
    Type *type = effect.getType();
    const DataLayout &layout = entry_.getDataLayout();
    Value *result =
        effect.use_empty() ? nullptr : allocate(layout.getTypeAllocSize(type), layout.getABITypeAlign(type));
    Instruction *first_only =
        SplitBlockAndInsertIfThen(builder_.CreateIsNull(read(primitive::local_id)), &effect, false);
    effect.moveBefore(first_only->getIterator());
    if (!result)
      return;
    barrier_before(*after);
    effect.replaceAllUsesWith(builder_.CreateLoad(type, result));
    IRBuilder<>(first_only).CreateStore(&effect, result);
  }

  /// A loop of the work-group alone meets at barriers in each turn. Unrolled, it would have hundreds.
  void keep_serial_loops_rolled() const {
    const auto barriers = calls_of(entry_, primitive::barrier),
               entrances = calls_of(entry_, primitive::enter_items);
    const DominatorTree dominators(entry_);
    const LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder()) {
      const auto is_inside = [&](const CallBase *call) { return loop->contains(call); };
      if (any_of(barriers, is_inside) && none_of(entrances, is_inside))
        loop->setLoopAlreadyUnrolled();
    }
  }

  Function &entry_;
  ArrayRef<abi::slot> slots_;
  IRBuilder<> builder_;
  instruction_set group_scope_, item_scope_;
  SetVector<AllocaInst *> shared_;
  std::uint64_t next_key_ = 1ULL << 63; ///< Apart from the keys of the headers, which are small or hashes.
};

} // namespace

bool share_groups(Function &entry, ArrayRef<abi::slot> slots) {
  return !calls_of(entry, primitive::enter_items).empty() && !helpers_cooperate(entry) &&
         group_sharer(entry, slots).run();
}

} // namespace falx::compiler::gpu
