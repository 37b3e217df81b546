// Lets a work-item return while others go on to a barrier, and makes sub-groups in software.
//
// OpenCL wants all items of a group at the same barrier, or at none. Where that is not certain, the kernel
// becomes one loop. In each round an item runs to its next collective, and all meet at the loop's barriers.
// One that has returned keeps going round until the rest have too.
//
//   if (i >= n) return;           while (true) {
//   a();                            switch (resumes) {
//   barrier();              =>      case 0: if (i >= n) { --live; break; }  a();  next = 1;  break;
//   b();                            case 1: b();  --live;  break;  }
//                                   barrier();  done = live == 0;  resumes = ready ? next : none;  barrier();
//                                   if (done) return;  }
//
// In a software sub-group, an item posts its operand in local memory, and is ready once its partners have.
// src/devicelib/support/sub_groups.cpp works out its result.
#include "kernel/helpers.hpp"
#include "kernel/primitive.hpp"
#include "support/library.hpp"
#include "support/options.hpp"
#include "support/pipeline.hpp"
#include "targets/spirv/adapt/steps.hpp"
#include "targets/spirv/ir/machine.hpp"

#include <falx/abi/targets/spirv.hpp>

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/PassInstrumentation.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

using abi::spirv::lane_post;

bool has_barrier(const BasicBlock *block) {
  return any_of(*block, [](const Instruction &each) { return called_primitive(each) == primitive::barrier; });
}

/// Whether a barrier lies between a branch that items may take differently and the place where they rejoin.
bool may_miss_barrier(Function &entry) {
  if (calls_of(entry, primitive::barrier).empty())
    return false;
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(costs_for); });
  UniformityInfo uniformity = UniformityInfoAnalysis().run(entry, analyses);
  const PostDominatorTree joins(entry);
  return any_of(entry, [&](BasicBlock &branch) {
    if (!uniformity.hasDivergentTerminator(branch))
      return false;
    df_iterator_default_set<BasicBlock *> seen;
    seen.insert(joins.getNode(&branch)->getIDom()->getBlock());
    return any_of(successors(&branch),
                  [&](BasicBlock *side) { return any_of(depth_first_ext(side, seen), has_barrier); });
  });
}

class round_maker {
public:
  round_maker(Function &entry, unsigned lanes)
      : entry_(entry), lanes_(lanes), builder_(entry.getContext()), word_(builder_.getInt32Ty()) {}

  void run() {
    if (lanes_ != 0) // Each item runs by itself.
      replace_calls(entry_, primitive::present_lanes, [&](CallBase &call) {
        builder_.SetInsertPoint(&call);
        return builder_.CreateShl(builder_.getInt32(1),
                                  builder_.CreateAnd(place_in_group().first, lanes_ - 1));
      });
    SmallVector<CallBase *> collectives;
    for (Instruction &instruction : instructions(entry_))
      if (const auto called = called_primitive(instruction);
          called && (lanes_ != 0 ? is_collective(*called) : called == primitive::barrier))
        collectives.push_back(cast<CallBase>(&instruction));
    BasicBlock *start = entry_.front().splitBasicBlock(&start_after_variables(entry_));
    // What crosses a collective then lives in a variable, which a jump into the middle of the code keeps.
    for (CallBase *call : collectives)
      call->getParent()->splitBasicBlock(call->getNextNode());
    run_passes(*entry_.getParent(), "function(reg2mem)");
    SmallVector<ReturnInst *> returns;
    for (BasicBlock &block : entry_)
      if (auto *end = dyn_cast<ReturnInst>(block.getTerminator()))
        returns.push_back(end);

    begin(*start);
    for (CallBase *call : collectives)
      wait_at(*call);
    for (ReturnInst *end : returns)
      leave_at(*end);
    meet();
  }

private:
  static constexpr std::uint32_t nowhere = ~0U;

  BasicBlock *new_block() { return BasicBlock::Create(entry_.getContext(), "", &entry_); }
  void barrier() { builder_.CreateCall(declare(*entry_.getParent(), primitive::barrier)); }
  Value *get(AllocaInst *variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }
  void set(AllocaInst *variable, Value *value) {
    builder_.CreateStore(builder_.CreateZExt(value, variable->getAllocatedType()), variable);
  }
  void set(AllocaInst *variable, std::uint32_t value) { set(variable, builder_.getInt32(value)); }
  void count(Value *counter, int change) {
    builder_.CreateAtomicRMW(AtomicRMWInst::Add, counter, builder_.getInt32(change), Align(4),
                             AtomicOrdering::Monotonic,
                             entry_.getContext().getOrInsertSyncScopeID(work_group_scope));
  }

  Value *new_local(std::uint64_t bytes) {
    auto *type = ArrayType::get(builder_.getInt8Ty(), bytes);
    auto *variable =
        new GlobalVariable(*entry_.getParent(), type, false, GlobalValue::InternalLinkage,
                           UndefValue::get(type), "", nullptr, GlobalValue::NotThreadLocal, local_space);
    variable->setAlignment(Align(8));
    return builder_.CreateAddrSpaceCast(variable, builder_.getPtrTy());
  }

  /// The item's linear id, and the size of its group.
  std::pair<Value *, Value *> place_in_group() {
    Value *item = builder_.getInt32(0), *items = builder_.getInt32(1);
    for (const unsigned axis : reverse(seq(abi::axes))) {
      Value *size = builder_.CreateIntrinsic(word_, Intrinsic::spv_workgroup_size, builder_.getInt32(axis));
      Value *id = builder_.CreateIntrinsic(word_, Intrinsic::spv_thread_id_in_group, builder_.getInt32(axis));
      item = builder_.CreateAdd(builder_.CreateMul(item, size), id);
      items = builder_.CreateMul(items, size);
    }
    return {item, items};
  }

  void begin(BasicBlock &start) {
    entry_.front().getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&entry_.front());
    for (AllocaInst **variable : {&resumes_, &next_, &at_barrier_, &partners_, &question_}) {
      *variable = builder_.CreateAlloca(word_);
      set(*variable, 0U);
    }
    operand_ = builder_.CreateAlloca(builder_.getInt64Ty());
    result_ = builder_.CreateAlloca(builder_.getInt64Ty());
    std::tie(item_, items_) = place_in_group();
    for (Value **counter : {&live_, &running_})
      builder_.CreateStore(items_, *counter = new_local(4));
    barrier();
    builder_.CreateBr(round_ = new_block());
    builder_.SetInsertPoint(round_);
    dispatch_ = builder_.CreateSwitch(get(resumes_), meeting_ = new_block());
    dispatch_->addCase(builder_.getInt32(0), &start);
  }

  /// Says what a collective of the sub-group asks of which lanes.
  void post(CallBase &call) {
    const auto ask = [&](Value *partners, std::uint32_t question, Value *operand) {
      set(partners_, partners ? partners : builder_.getInt32(~0U));
      set(question_, question);
      set(operand_, operand);
    };
    switch (*called_primitive(call)) {
    case primitive::shuffle:
      ask(nullptr, 0, call.getArgOperand(1));
      return set(
          question_,
          builder_.CreateAnd(source_lane(builder_, call, builder_.CreateAnd(item_, lanes_ - 1)), lanes_ - 1));
    case primitive::ballot:
      return ask(nullptr, lane_post::ballot, call.getArgOperand(0));
    case primitive::sub_group_reduce:
      return ask(nullptr, lane_post::first_operation + constant_operand(call, 0), call.getArgOperand(1));
    case primitive::shuffle_among:
      ask(call.getArgOperand(0), 0, call.getArgOperand(1));
      return set(question_, builder_.CreateAnd(call.getArgOperand(2), lanes_ - 1));
    case primitive::ballot_among:
      return ask(call.getArgOperand(0), lane_post::ballot, call.getArgOperand(1));
    case primitive::barrier_among:
      return ask(call.getArgOperand(0), 0, builder_.getFalse());
    default:
      return ask(nullptr, 0, builder_.getFalse());
    }
  }

  void wait_at(CallBase &call) {
    const bool is_barrier = called_primitive(call) == primitive::barrier;
    BasicBlock *before = call.getParent(), *after = before->splitBasicBlock(&call);
    before->getTerminator()->setSuccessor(0, meeting_);
    builder_.SetInsertPoint(before->getTerminator());
    is_barrier ? count(running_, -1) : post(call);
    set(at_barrier_, is_barrier);
    ConstantInt *place = builder_.getInt32(dispatch_->getNumCases());
    set(next_, place);
    dispatch_->addCase(place, after);

    builder_.SetInsertPoint(&call);
    is_barrier ? count(running_, 1) : set(partners_, 0U);
    if (!call.use_empty())
      call.replaceAllUsesWith(builder_.CreateTrunc(get(result_), call.getType()));
    call.eraseFromParent();
  }

  void leave_at(ReturnInst &end) {
    builder_.SetInsertPoint(&end);
    count(live_, -1);
    count(running_, -1);
    set(next_, nowhere);
    builder_.CreateBr(meeting_);
    end.eraseFromParent();
  }

  /// Posts the operand, passes a barrier, and gives whether the item's partners are there.
  Value *exchange() {
    Value *posts = new_local(abi::max_group_size * sizeof(lane_post));
    const auto post_of = [&](Value *item, std::size_t field) {
      Value *offset = builder_.CreateMul(item, builder_.getInt32(sizeof(lane_post)));
      return builder_.CreatePtrAdd(
          posts,
          builder_.CreateZExt(builder_.CreateAdd(offset, builder_.getInt32(field)), builder_.getInt64Ty()));
    };
    builder_.CreateAlignedStore(get(operand_), post_of(item_, offsetof(lane_post, operand)), Align(4));
    builder_.CreateStore(get(partners_), post_of(item_, offsetof(lane_post, partners)));
    barrier();
    Value *first = builder_.CreateAnd(item_, ~(lanes_ - 1));
    Value *arguments[] = {post_of(first, 0),
                          builder_.CreateBinaryIntrinsic(Intrinsic::umin, builder_.CreateSub(items_, first),
                                                         builder_.getInt32(lanes_)),
                          get(partners_), get(question_), result_};
    Type *pointer = builder_.getPtrTy();
    return builder_.CreateCall(entry_.getParent()->getOrInsertFunction("falx_answer_lane",
                                                                       builder_.getInt1Ty(), pointer, word_,
                                                                       word_, word_, pointer),
                               arguments);
  }

  void meet() {
    builder_.SetInsertPoint(meeting_);
    Value *has_partners = builder_.getFalse();
    if (lanes_ != 0)
      has_partners = exchange();
    else
      barrier();
    Value *is_done = builder_.CreateIsNull(builder_.CreateLoad(word_, live_));
    Value *all_wait = builder_.CreateIsNull(builder_.CreateLoad(word_, running_));
    Value *is_ready =
        builder_.CreateSelect(builder_.CreateIsNotNull(get(at_barrier_)), all_wait, has_partners);
    set(resumes_, builder_.CreateSelect(is_ready, get(next_), builder_.getInt32(nowhere)));
    barrier();
    BasicBlock *end = new_block();
    builder_.CreateCondBr(is_done, end, round_);
    IRBuilder<>(end).CreateRetVoid();
  }

  Function &entry_;
  const unsigned lanes_;
  IRBuilder<> builder_;
  Type *word_;
  BasicBlock *round_ = nullptr, *meeting_ = nullptr;
  SwitchInst *dispatch_ = nullptr;
  Value *item_ = nullptr, *items_ = nullptr;
  Value *live_ = nullptr;    ///< Counts the items that have not returned.
  Value *running_ = nullptr; ///< Counts those of them that are not at a barrier.
  // Each item's own state. `partners_` is zero unless it waits for its sub-group.
  AllocaInst *resumes_ = nullptr, *next_ = nullptr, *at_barrier_ = nullptr;
  AllocaInst *partners_ = nullptr, *question_ = nullptr, *operand_ = nullptr, *result_ = nullptr;
};

} // namespace

void meet_in_rounds(Function &entry, unsigned software_lanes) {
  const unsigned lanes = uses_sub_groups(entry) ? software_lanes : 0;
  if (lanes == 0 && !may_miss_barrier(entry))
    return;
  round_maker(entry, lanes).run();
  if (lanes != 0)
    link_library(*entry.getParent(), options::from_command_line().devicelib + "/support.bc");
}

} // namespace falx::compiler::spirv
