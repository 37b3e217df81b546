// Coarsening: one block does the work of several work-groups that are neighbours along axis 0.
//
// A short kernel is limited by how few loads a thread has in flight, and by what starting a block costs. Here
// each instruction that depends on the group's id is repeated in place, so the loads are issued together:
//
//   x = in[i]            x0 = in[i];  x1 = in[i + size]
//   tile[l] = x          tile0[l] = x0;  tile1[l] = x1        each work-group has its own local memory
//   barrier()            barrier()                            what they have in common is done once
//
// Work-groups are independent, so this needs no knowledge of aliasing. Control flow that differs between them
// runs for one after the other (divergence.cpp). Each group left over at the end of the axis gets a block of
// its own, which runs the original code; so do, in turn, groups that disagree at a bounds guard.
#include "gpu/coarsen/coarsen.hpp"

#include "gpu/coarsen/divergence.hpp"
#include "gpu/interface/entry.hpp"
#include "kernel/primitive.hpp"
#include "kernel/slots.hpp"
#include "support/test_pass.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

/// Whether work-groups might wait for each other, which those that share a thread cannot.
bool may_wait(Function &entry) {
  const LoopInfo loops{DominatorTree(entry)};
  return any_of(instructions(entry), [&](const Instruction &instruction) {
    if (isa<AtomicRMWInst>(instruction))
      return !instruction.use_empty() && loops.getLoopFor(instruction.getParent()) != nullptr;
    return instruction.isAtomic() || instruction.isVolatile();
  });
}

/// Whether `instruction` calls a loop that the work-groups run one after the other.
bool runs_loop_in_turn(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  Function *region = call ? call->getCalledFunction() : nullptr;
  return region && !region->isDeclaration() &&
         (!LoopInfo(DominatorTree(*region)).empty() || any_of(instructions(*region), runs_loop_in_turn));
}

/// Whether anything is gained: a global access that is repeated in place, or a load in a loop that is shared.
/// Loops that run in turn outweigh that, because they spread a multiprocessor's cache over more data.
bool pays(Function &entry, const divergence &found) {
  const LoopInfo loops{DominatorTree(entry)};
  const auto gains = [&](Instruction &instruction) {
    const SmallVector<access, 2> touches = accesses_of(instruction);
    if (touches.empty() || isa<CallBase>(instruction) || trace(*touches.front().address, {}).unshared)
      return false;
    return found.varying.contains(&instruction) ||
           (isa<LoadInst>(instruction) && loops.getLoopFor(instruction.getParent()));
  };
  return any_of(instructions(entry), gains) && none_of(instructions(entry), runs_loop_in_turn);
}

/// What one block reads where the original read its group's id along axis 0.
void replace_group_id(Function &function, Value *id) {
  replace_calls(function, primitive::group_id,
                [&](CallBase &call) { return constant_operand(call, 0) == 0 ? id : nullptr; });
}

/// A copy of `entry` that takes the id of its work-group as a third argument.
Function *copy_for_one_group(Function &entry) {
  SmallVector<Type *> parameters(entry.getFunctionType()->params());
  parameters.push_back(Type::getInt64Ty(entry.getContext()));
  Function *copy = Function::Create(FunctionType::get(entry.getReturnType(), parameters, false),
                                    GlobalValue::InternalLinkage, "one_group", entry.getParent());
  ValueToValueMapTy values;
  for (Argument &argument : entry.args())
    values[&argument] = copy->getArg(argument.getArgNo());
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(copy, &entry, values, CloneFunctionChangeType::LocalChangesOnly, returns);
  copy->setDSOLocal(true);
  copy->addFnAttr(Attribute::AlwaysInline);
  replace_group_id(*copy, copy->getArg(parameters.size() - 1));
  return copy;
}

class coarsener {
public:
  coarsener(Function &entry, unsigned copies, std::uint32_t local_stride)
      : entry_(entry), module_(*entry.getParent()), copies_(copies), builder_(entry.getContext()),
        one_group_(copy_for_one_group(entry)), cooperates_(any_of(entry, has_collectives)) {
    find_groups(local_stride);
  }

  bool run() {
    const std::optional<divergence> found = isolate_divergence(entry_, {first_group_, local_memory_});
    if (!found || !pays(entry_, *found))
      return false;
    replicate(*found);

    BasicBlock *in_turn = run_groups_in_turn();
    leave_unless(is_full_, *dispatch_, in_turn);
    for (BranchInst *guard : found->guards)
      leave_unless(all_agree(*guard), *guard, in_turn);
    return true;
  }

private:
  /// Starts the entry by working out which groups this block has. Their ids fit in 31 bits.
  void find_groups(std::uint32_t local_stride) {
    std::optional<ConstantRange> ids;
    for (const CallBase *call : calls_of(entry_, primitive::group_id))
      if (constant_operand(*call, 0) == 0)
        ids = call->getRange();
    BasicBlock &top = entry_.getEntryBlock();
    SplitBlock(&top, top.begin());
    dispatch_ = top.getTerminator();
    builder_.SetInsertPoint(dispatch_);

    // The placeholder stands in for the block's id until the group's has been replaced.
    auto *block = cast<Instruction>(builder_.CreateFreeze(PoisonValue::get(builder_.getInt32Ty())));
    Value *count = builder_.CreateTrunc(read(primitive::group_count), builder_.getInt32Ty());
    Value *full_blocks = builder_.CreateUDiv(count, builder_.getInt32(copies_));
    is_full_ = builder_.CreateICmpULT(block, full_blocks);
    Value *first = builder_.CreateMul(block, builder_.getInt32(copies_), "", true, true);
    left_over_ = builder_.CreateAdd(builder_.CreateMul(full_blocks, builder_.getInt32(copies_ - 1)), block);
    first_group_ = cast<Instruction>(builder_.CreateZExt(first, builder_.getInt64Ty()));
    replace_group_id(entry_, first_group_);

    const SmallVector<CallBase *> bases = calls_of(entry_, primitive::local_base);
    local_memory_ = builder_.CreateCall(declare(module_, primitive::local_base));
    for (CallBase *base : bases) {
      base->replaceAllUsesWith(local_memory_);
      base->eraseFromParent();
    }
    local_stride_ = local_stride
                        ? builder_.getInt32(local_stride)
                        : builder_.CreateAnd(load_argument(builder_, builder_.getInt32Ty(),
                                                           offsetof(abi::gpu_arguments, local_stride)),
                                             0x100000 - abi::local_memory_alignment);

    builder_.SetInsertPoint(block);
    CallInst *id = read(primitive::group_id);
    if (ids)
      id->addRangeRetAttr({APInt(64, 0), ids->getUpper().udiv(copies_) + copies_});
    block->replaceAllUsesWith(builder_.CreateTrunc(id, builder_.getInt32Ty()));
    block->eraseFromParent();
  }

  CallInst *read(primitive which) {
    return builder_.CreateCall(declare(module_, which), builder_.getInt32(0));
  }

  Instruction *make_copy(Instruction &original, unsigned copy) {
    if (&original == first_group_) {
      Value *id = builder_.CreateAdd(original.getOperand(0), builder_.getInt32(copy), "", true, true);
      return cast<Instruction>(builder_.CreateZExt(id, original.getType()));
    }
    if (&original == local_memory_)
      return cast<Instruction>(builder_.CreateInBoundsPtrAdd(
          &original, builder_.CreateMul(local_stride_, builder_.getInt32(copy))));
    return builder_.Insert(original.clone());
  }

  void replicate(const divergence &found) {
    SmallVector<Instruction *> originals;
    for (Instruction &instruction : instructions(entry_))
      if (found.varying.contains(&instruction) && !instruction.isTerminator())
        originals.push_back(&instruction);
    const auto is_seed = [&](const Value *value) { return value == first_group_ || value == local_memory_; };
    for (Instruction *original : originals) {
      builder_.SetInsertPoint(is_seed(original) ? dispatch_ : original->getNextNode());
      builder_.SetCurrentDebugLocation(original->getDebugLoc());
      SmallVector<Instruction *, 4> &copies = copies_of_[original];
      copies.push_back(original);
      for (unsigned copy = 1; copy < copies_; ++copy)
        copies.push_back(make_copy(*original, copy));
    }
    for (Instruction *original : originals)
      for (unsigned copy = 1; copy < copies_ && !is_seed(original); ++copy)
        for (Use &operand : copies_of_[original][copy]->operands())
          operand = copy_of(operand, copy);
  }

  Value *copy_of(Value *value, unsigned copy) const {
    const auto found = copies_of_.find(value);
    return found == copies_of_.end() ? value : found->second[copy];
  }

  Value *all_agree(BranchInst &guard) {
    builder_.SetInsertPoint(&guard);
    Value *all = guard.getCondition(), *any = all;
    for (unsigned copy = 1; copy < copies_; ++copy) {
      all = builder_.CreateAnd(all, copy_of(guard.getCondition(), copy));
      any = builder_.CreateOr(any, copy_of(guard.getCondition(), copy));
    }
    return builder_.CreateICmpEQ(all, any);
  }

  static void leave_unless(Value *condition, Instruction &before, BasicBlock *elsewhere) {
    BasicBlock *block = before.getParent();
    BasicBlock *rest = SplitBlock(block, &before);
    ReplaceInstWithInst(block->getTerminator(), BranchInst::Create(rest, elsewhere, condition));
  }

  BasicBlock *run_groups_in_turn() {
    const auto new_block = [&] { return BasicBlock::Create(entry_.getContext(), "", &entry_); };
    BasicBlock *start = new_block(), *loop = new_block(), *done = new_block();
    builder_.SetInsertPoint(start);
    Value *first =
        cooperates_ ? left_over_ : builder_.CreateSelect(is_full_, first_group_->getOperand(0), left_over_);
    Value *end = builder_.CreateAdd(
        first, builder_.CreateSelect(is_full_, builder_.getInt32(copies_), builder_.getInt32(1)));
    builder_.CreateBr(loop);

    builder_.SetInsertPoint(loop);
    PHINode *group = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    builder_.CreateCall(one_group_, {entry_.getArg(0), entry_.getArg(1),
                                     builder_.CreateZExt(group, builder_.getInt64Ty(), "", true)});
    Value *next = builder_.CreateAdd(group, builder_.getInt32(1));
    group->addIncoming(first, start);
    group->addIncoming(next, loop);
    Value *more = cooperates_ ? builder_.getFalse() : builder_.CreateICmpULT(next, end);
    MDNode *keep_rolled =
        MDNode::get(entry_.getContext(), MDString::get(entry_.getContext(), "llvm.loop.unroll.disable"));
    builder_.CreateCondBr(more, loop, done)
        ->setMetadata(LLVMContext::MD_loop,
                      makePostTransformationMetadata(entry_.getContext(), nullptr, {}, keep_rolled));
    ReturnInst::Create(entry_.getContext(), done);
    return start;
  }

  Function &entry_;
  Module &module_;
  unsigned copies_;
  IRBuilder<> builder_;
  Function *one_group_;
  bool cooperates_;

  Instruction *dispatch_ = nullptr;     ///< Ends the block that computes the next five.
  Instruction *first_group_ = nullptr;  ///< Of a full block.
  Instruction *local_memory_ = nullptr; ///< Of the first group.
  Value *local_stride_ = nullptr;
  Value *is_full_ = nullptr;
  Value *left_over_ = nullptr; ///< The group of a block that is not full.
  DenseMap<const Value *, SmallVector<Instruction *, 4>> copies_of_;
};

const test_pass step("coarsen", [](Module &module, StringRef) {
  if (Function *entry = module.getFunction("kernel"); !coarsen(*entry, 2, 128))
    entry->deleteBody();
});

} // namespace

bool coarsen(Function &entry, unsigned copies, std::uint32_t local_stride) {
  if (may_wait(entry) || any_of(instructions(entry), IsaPred<AllocaInst>))
    return false;
  return coarsener(entry, copies, local_stride).run();
}

} // namespace falx::compiler::gpu
