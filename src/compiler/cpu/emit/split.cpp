// Turns the code of one vector into the code of one work-group.
//
// A *region* is all that can be reached from the start, or from one barrier, before the next barrier. Each
// region becomes a loop over the vectors of the group, which ends by going to the region that comes next.
//
//   A; barrier; B     =>    for each vector: A;   for each vector: B
//
// A value that is alive at a barrier is computed again if that is cheap, as ids and addresses are. Otherwise
// it is kept once for the group if all vectors agree on it, as on a loop counter, and else in the arena.
//
// Where vectors may disagree on the way to a barrier, as when some return early, the group is *ragged*. Then
// each vector notes where it waits, and a region runs only those that wait at its start. Regions are
// numbered in the order of the code, and the lowest at which a vector waits runs next.
#include "cpu/analysis/divergence.hpp"
#include "cpu/analysis/pseudo.hpp"
#include "cpu/emit/steps.hpp"
#include "kernel/helpers.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr unsigned recomputation_budget = 24;
constexpr unsigned vector_cost = 6;
/// How many regions may each have a copy of one block.
constexpr unsigned most_copies = 12;

Align natural_alignment(std::uint64_t size) {
  return Align(std::clamp<std::uint64_t>(PowerOf2Ceil(size), 1, cache_line));
}

BasicBlock *place_of(const Use &use) {
  auto *user = cast<Instruction>(use.getUser());
  const auto *phi = dyn_cast<PHINode>(user);
  return phi ? phi->getIncomingBlock(use) : user->getParent();
}

using region_set = SmallSetVector<unsigned, 4>;

class splitter {
public:
  splitter(Function &kernel, const plan &chosen, arena_layout &arena)
      : kernel_(kernel), chosen_(chosen), arena_(arena), builder_(kernel.getContext()) {}

  void run() {
    remove_dead_code();
    canonicalise(kernel_);
    find_starts();
    if (starts_.size() > 1) {
      limit_copies();
      sort_starts();
      arena_.every_vector = true;
      keep_state();
    }
    build_regions();
  }

private:
  void find_starts() {
    BasicBlock &entry = kernel_.getEntryBlock();
    starts_.insert(entry.splitBasicBlock(&start_after_variables(*entry.getParent()), "start"));
    replace_calls(kernel_, primitive::barrier, [&](CallBase &call) {
      starts_.insert(call.getParent()->splitBasicBlock(&call, "resume"));
      return nullptr;
    });
  }

  /// After `if (a) barrier; if (b) barrier; ...` each region would hold all the code that follows it. A block
  /// that many regions reach therefore starts one of its own, if no iteration of a loop can go round it.
  void limit_copies() {
    if (starts_.size() <= most_copies)
      return;
    const control_flow flow(kernel_);
    DenseMap<const BasicBlock *, SmallPtrSet<const BasicBlock *, 4>> regions_of;
    SmallVector<BasicBlock *> crowded;
    for (BasicBlock *block : flow.order()) {
      SmallPtrSet<const BasicBlock *, 4> regions;
      for (const BasicBlock *before : predecessors(block))
        regions.insert_range(regions_of[before]);
      bool splits =
          regions.size() > most_copies && !starts_.contains(block) && !flow.loops.isLoopHeader(block);
      for (const Loop *loop = flow.loop_of(block); loop && splits; loop = loop->getParentLoop())
        splits = flow.dominators.dominates(block, loop->getLoopLatch());
      if (splits)
        crowded.push_back(block);
      if (splits || starts_.contains(block))
        regions = {block};
      regions_of[block] = std::move(regions);
    }
    for (BasicBlock *block : crowded)
      starts_.insert(block->splitBasicBlock(block->getFirstNonPHIIt(), "rejoin"));
  }

  void sort_starts() {
    const control_flow flow(kernel_);
    auto sorted = starts_.takeVector();
    sort(sorted,
         [&](const BasicBlock *a, const BasicBlock *b) { return flow.position(a) < flow.position(b); });
    starts_.insert_range(sorted);
  }

  /// The number of the region that begins at `start`. That of the return, for null, follows the last.
  unsigned number_of(const BasicBlock *start) const { return find(starts_, start) - starts_.begin(); }

  bool ends_region(BasicBlock &block) const {
    return succ_empty(&block) || starts_.contains(block.getSingleSuccessor());
  }

  SmallSetVector<BasicBlock *, 16> blocks_of(BasicBlock *start) const {
    SmallSetVector<BasicBlock *, 16> blocks;
    blocks.insert(start);
    for (unsigned i = 0; i < blocks.size(); ++i)
      if (!ends_region(*blocks[i]))
        blocks.insert_range(successors(blocks[i]));
    return blocks;
  }

  /// For each region, those that may run next: where its own vectors go and, in a ragged group, where others
  /// may have been left waiting. Listing no more keeps the code, and LLVM's time, linear in the barriers.
  std::vector<region_set> find_followers() const {
    std::vector<region_set> followers(starts_.size());
    for (const auto &[start, nexts] : zip(starts_, followers))
      for (BasicBlock *block : blocks_of(start))
        if (ends_region(*block))
          nexts.insert(number_of(block->getSingleSuccessor()));
    for (bool grew = ragged_; std::exchange(grew, false);)
      for (const region_set &nexts : followers)
        for (const unsigned chosen : to_vector(nexts))
          for (const unsigned waiting : to_vector(nexts))
            if (waiting > chosen)
              grew |= followers[chosen].insert(waiting);
    return followers;
  }

  bool crosses_barrier(const Instruction &value) const {
    auto work = map_to_vector(value.uses(), place_of);
    SmallPtrSet<const BasicBlock *, 16> seen = {value.getParent()};
    while (!work.empty()) {
      BasicBlock *block = work.pop_back_val();
      if (!seen.insert(block).second)
        continue;
      if (starts_.contains(block))
        return true;
      append_range(work, predecessors(block));
    }
    return false;
  }

  SmallVector<Instruction *> state() const {
    SmallVector<Instruction *> values;
    for (BasicBlock &block : drop_begin(kernel_))
      for (Instruction &value : block)
        if (crosses_barrier(value))
          values.push_back(&value);
    return values;
  }

  /// Lists what computes `value`, inputs first, from constants and the values that the group shares.
  bool plan_recomputation(Instruction &value, SmallSetVector<Instruction *, 8> &steps, unsigned &cost) const {
    if (isa<AllocaInst>(value) || steps.contains(&value))
      return true;
    if (isa<PHINode>(value) || !is_speculatable(value) || isa<FreezeInst>(value))
      return shared_.contains(&value);
    cost += value.getType()->isVectorTy() && !isa<InsertElementInst>(value) ? vector_cost : 1;
    if (cost > recomputation_budget)
      return false;
    for (Value *operand : value.operands())
      if (auto *input = dyn_cast<Instruction>(operand); input && !plan_recomputation(*input, steps, cost))
        return false;
    return steps.insert(&value);
  }

  void recompute(Instruction &value) {
    SmallSetVector<Instruction *, 8> steps;
    unsigned cost = 0;
    if (!plan_recomputation(value, steps, cost) || steps.empty())
      return;
    DenseMap<BasicBlock *, Value *> in_block = {{value.getParent(), &value}};
    for (Use &use : make_early_inc_range(value.uses())) {
      BasicBlock *block = place_of(use);
      Value *&copy = in_block[block];
      if (!copy) {
        builder_.SetInsertPoint(block->getFirstInsertionPt());
        ValueToValueMapTy copies;
        for (Instruction *step : steps) {
          copies[step] = copy = builder_.Insert(step->clone(), step->getName());
          RemapInstruction(cast<Instruction>(copy), copies, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
        }
      }
      use = copy;
    }
  }

  /// Gives each vector room for a `type`, and gives its offset.
  std::uint64_t reserve(Type *type) {
    const std::uint64_t size = kernel_.getDataLayout().getTypeAllocSize(type);
    const std::uint64_t offset = alignTo(arena_.vector_bytes, natural_alignment(size));
    arena_.vector_bytes = offset + size;
    return offset;
  }

  Value *slot(std::uint64_t offset) {
    return builder_.CreatePtrAdd(emit(builder_, pseudo::vector_memory), builder_.getInt64(offset));
  }

  void move_to_arena(AllocaInst &variable) {
    const std::uint64_t offset = reserve(variable.getAllocatedType());
    for (Use &use : make_early_inc_range(variable.uses())) {
      auto *access = cast<Instruction>(use.getUser());
      builder_.SetInsertPoint(access);
      use = slot(offset);
      setLoadStoreAlignment(access, Align(1));
    }
    variable.eraseFromParent();
  }

  void remove_dead_code() {
    SmallVector<WeakTrackingVH> dead;
    for (Instruction &value : instructions(kernel_))
      if (isInstructionTriviallyDead(&value))
        dead.emplace_back(&value);
    RecursivelyDeleteTriviallyDeadInstructions(dead, nullptr, nullptr,
                                               [&](Value *value) { shared_.erase(value); });
  }

  void keep_state() {
    const divergence shapes(kernel_, 1, across::vectors);
    ragged_ = any_of(starts_, [&](const BasicBlock *start) { return shapes.partial(start); });
    for (Instruction &value : instructions(kernel_))
      if (!ragged_ && shapes.uniform(&value))
        shared_.insert(&value);
    if (const SmallVector<Instruction *> values = state(); chosen_.enabled("recomputation"))
      for (Instruction *value : reverse(values))
        recompute(*value);
    remove_dead_code();
    for (Instruction *value : state()) {
      const bool shared = shared_.contains(value);
      AllocaInst *variable = DemoteRegToStack(*value);
      if (shared)
        group_variables_.push_back(variable);
      else
        move_to_arena(*variable);
    }
    if (ragged_)
      resume_offset_ = reserve(builder_.getInt32Ty());
  }

  BasicBlock *new_block(const Twine &name) {
    return BasicBlock::Create(kernel_.getContext(), name, &kernel_);
  }

  /// Copies the region that begins at `start`. The copy ends by putting the number of the next in `reached`.
  BasicBlock *copy_region(BasicBlock *start, Value *reached, BasicBlock *end) {
    const SmallSetVector<BasicBlock *, 16> blocks = blocks_of(start);
    ValueToValueMapTy copies;
    const auto copied = map_to_vector(
        blocks, [&](BasicBlock *block) { return CloneBasicBlock(block, copies, "", &kernel_); });
    for (const auto &[block, copy] : zip(blocks, copied)) {
      copies[block] = copy;
      for (PHINode &phi : copy->phis())
        phi.removeIncomingValueIf([&](unsigned i) { return !blocks.contains(phi.getIncomingBlock(i)); });
      if (!ends_region(*block))
        continue;
      copy->getTerminator()->eraseFromParent();
      builder_.SetInsertPoint(copy);
      builder_.CreateStore(builder_.getInt32(number_of(block->getSingleSuccessor())), reached);
      builder_.CreateBr(end);
    }
    remapInstructionsInBlocks(copied, copies);
    return copied.front();
  }

  Value *vector_count() {
    Value *items = builder_.getInt32(1);
    for (unsigned axis = 0; axis < chosen_.dimensions; ++axis)
      items = builder_.CreateMul(
          items, chosen_.local[axis] ? builder_.getInt32(chosen_.local[axis])
                                     : static_cast<Value *>(emit(builder_, primitive::local_size, axis)));
    return builder_.CreateUDiv(builder_.CreateAdd(items, builder_.getInt32(chosen_.width - 1)),
                               builder_.getInt32(chosen_.width));
  }

  /// Fills `heads[number]` with the loop over the vectors. The last head is that of the return.
  void build_region(unsigned number, ArrayRef<BasicBlock *> heads, Value *count, region_set nexts) {
    Type *i32 = builder_.getInt32Ty();
    BasicBlock *top = new_block("vector");
    BasicBlock *ran = new_block("vector.ran");
    BasicBlock *bottom = new_block("vector.next");
    AllocaInst *reached = new_variable(kernel_, i32, "reached");
    BasicBlock *body = copy_region(starts_[number], reached, ran);

    builder_.SetInsertPoint(heads[number]);
    const auto before = map_to_vector(group_variables_, [&](AllocaInst *variable) {
      return builder_.CreateLoad(variable->getAllocatedType(), variable);
    });
    builder_.CreateBr(top);
    builder_.SetInsertPoint(top);
    PHINode *index = builder_.CreatePHI(i32, 2, "index");
    PHINode *lowest = builder_.CreatePHI(i32, 2, "lowest");
    for (const auto &[variable, value] : zip(group_variables_, before))
      builder_.CreateStore(value, variable);
    if (ragged_ && number != 0) {
      Value *waits_at = builder_.CreateLoad(i32, slot(resume_offset_));
      builder_.CreateStore(waits_at, reached);
      builder_.CreateCondBr(builder_.CreateICmpEQ(waits_at, builder_.getInt32(number)), body, bottom);
    } else {
      builder_.CreateBr(body);
    }
    builder_.SetInsertPoint(ran);
    if (ragged_)
      builder_.CreateStore(builder_.CreateLoad(i32, reached), slot(resume_offset_));
    builder_.CreateBr(bottom);

    builder_.SetInsertPoint(bottom);
    Value *next = builder_.CreateLoad(i32, reached);
    if (ragged_)
      next = builder_.CreateBinaryIntrinsic(Intrinsic::umin, next, lowest);
    Value *following = builder_.CreateAdd(index, builder_.getInt32(1), "", true, true);
    index->addIncoming(builder_.getInt32(0), heads[number]);
    index->addIncoming(following, bottom);
    lowest->addIncoming(builder_.getInt32(starts_.size()), heads[number]);
    lowest->addIncoming(next, bottom);
    BasicBlock *after = new_block("region.done");
    builder_.CreateCondBr(builder_.CreateICmpULT(following, count), top, after);

    builder_.SetInsertPoint(after);
    if (nexts.empty()) // The region never ends.
      nexts.insert(starts_.size());
    SwitchInst *dispatch = builder_.CreateSwitch(next, heads[nexts.pop_back_val()]);
    for (const unsigned other : nexts)
      dispatch->addCase(builder_.getInt32(other), heads[other]);
    variables_.push_back(reached);
    bind_vector(*top, *index);
  }

  /// Binds the blocks from `top` onwards to the vector with the given number.
  void bind_vector(BasicBlock &top, PHINode &index) {
    for (BasicBlock &block : make_range(top.getIterator(), kernel_.end()))
      for (Instruction &instruction : make_early_inc_range(block)) {
        builder_.SetInsertPoint(&instruction);
        Value *bound = nullptr;
        if (called_primitive(instruction) == primitive::sub_group_id)
          bound = &index;
        else if (arena_.every_vector && called_pseudo(instruction) == pseudo::vector_memory)
          bound = builder_.CreatePtrAdd(emit(builder_, pseudo::vector_memory),
                                        builder_.CreateMul(builder_.CreateZExt(&index, builder_.getInt64Ty()),
                                                           builder_.getInt64(arena_.vector_bytes)));
        if (bound) {
          instruction.replaceAllUsesWith(bound);
          instruction.eraseFromParent();
        }
      }
  }

  void build_regions() {
    arena_.vector_bytes = alignTo(arena_.vector_bytes, natural_alignment(arena_.vector_bytes));
    const std::vector<region_set> followers = find_followers();
    SmallVector<BasicBlock *> heads;
    for (unsigned number = 0; number <= starts_.size(); ++number)
      heads.push_back(new_block(number < starts_.size() ? "region" : "group.done"));
    ReturnInst::Create(kernel_.getContext(), heads.back());
    Instruction *begin = kernel_.getEntryBlock().getTerminator();
    builder_.SetInsertPoint(begin);
    Value *count = vector_count();
    begin->setSuccessor(0, heads.front());
    for (const auto &[number, nexts] : enumerate(followers))
      build_region(number, heads, count, nexts);
    append_range(variables_, group_variables_);
    promote(kernel_, variables_);
  }

  Function &kernel_;
  const plan &chosen_;
  arena_layout &arena_;
  IRBuilder<> builder_;
  SmallSetVector<BasicBlock *, 8> starts_;
  SmallPtrSet<const Value *, 32> shared_;
  SmallVector<AllocaInst *> group_variables_, variables_;
  bool ragged_ = false;
  std::uint64_t resume_offset_ = 0;
};

} // namespace

void split_at_barriers(Function &kernel, const plan &chosen, arena_layout &arena) {
  splitter(kernel, chosen, arena).run();
}

} // namespace falx::compiler::cpu
