// Turns a function that calls itself into a loop over a stack of frames.
//
// The lanes of a sub-group that make their calls from different places run the callee at different times,
// and each call saves every register that the callee uses. In the loop, all lanes meet at the start of the
// body, whatever their depth, and a call saves only what it will need afterwards.
//
//   f(x) {                          start:   if (small(x)) { result = 1; goto unwind; }
//     if (small(x))                          push {x, after}; x = next(x); goto meet;
//       return 1;             =>    unwind:  if (the stack is empty) goto meet;
//     return x * f(next(x));                 pop {x, place}; goto place;
//   }                               after:   result = x * result; goto unwind;
//                                   meet:    if (something was pushed) goto start;
#include "gpu/lower/steps.hpp"
#include "kernel/helpers.hpp"
#include "kernel/stops.hpp"

#include <falx/abi/gpu.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <list>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr StringLiteral frames_request = "falx.gpu.frames";
/// The smallest stack that a program can ask for.
constexpr std::uint64_t largest_frame = 1024;
/// Lets neighbouring values be saved by one wide store.
constexpr Align frame_alignment = Align::Constant<16>();

Value *request_stack_bytes(IRBuilderBase &builder) {
  return request_argument(builder, builder.getInt32Ty(), offsetof(abi::gpu_arguments, stack_bytes));
}

/// The blocks at whose start `variable` holds a value that will be read.
SmallPtrSet<const BasicBlock *, 16> blocks_that_need(const AllocaInst &variable) {
  DenseMap<const BasicBlock *, const Instruction *> first_use;
  for (const User *user : variable.users()) {
    const auto *use = cast<Instruction>(user);
    if (const Instruction *&first = first_use[use->getParent()]; !first || use->comesBefore(first))
      first = use;
  }
  SmallVector<const BasicBlock *> work;
  for (const auto &[block, use] : first_use)
    if (isa<LoadInst>(use))
      work.push_back(block);
  SmallPtrSet<const BasicBlock *, 16> needing;
  while (!work.empty())
    if (const BasicBlock *block = work.pop_back_val(); needing.insert(block).second)
      append_range(work, make_filter_range(predecessors(block), [&](const BasicBlock *each) {
                     return !first_use.contains(each);
                   }));
  return needing;
}

/// Gives each variable a place in the frame.
struct frame_part {
  void add(AllocaInst &variable) {
    offsets.emplace_back(&variable, alignTo(end, variable.getAlign()));
    end = offsets.back().second + *variable.getAllocationSize(variable.getDataLayout());
  }

  std::uint64_t end;
  SmallVector<std::pair<AllocaInst *, std::uint64_t>> offsets = {};
};

class loop_maker {
public:
  explicit loop_maker(Function &function) : function_(function), builder_(function.getContext()) {}

  /// False if the frame would be too large. Either way the function still has its calls and its meaning.
  bool prepare() {
    start_ = function_.getEntryBlock().splitBasicBlock(&start_after_variables(function_), "start");
    for (Instruction &instruction : function_.getEntryBlock())
      if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
        if (variable->getAlign() > frame_alignment)
          return false;
        in_memory_.add(*variable);
      }
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function_))
      if (helper_called_by(instruction) == &function_)
        calls.push_back(cast<CallInst>(&instruction));
    for (CallInst *call : calls)
      sites_.push_back(
          {call, call->getParent()->splitBasicBlock(call->getNextNode(), "after"), {in_memory_.end}});
    pass_through_variables();
    plan_frame(demote_values());
    return frame_bytes_ <= largest_frame;
  }

  void finish() {
    forget_scopes();
    make_loop();
    if (function_.hasOneUse()) {
      function_.removeFnAttr(Attribute::NoInline);
      function_.addFnAttr(Attribute::AlwaysInline);
    }
  }

private:
  struct site {
    CallInst *call;
    BasicBlock *after;
    frame_part saved;
  };

  AllocaInst *new_variable(Type *type) {
    return IRBuilder<>(&function_.getEntryBlock().front()).CreateAlloca(type);
  }

  Value *read(AllocaInst *variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }

  BasicBlock *new_block(StringRef name) {
    return BasicBlock::Create(function_.getContext(), name, &function_);
  }

  /// Gives the result a variable, and also each parameter that some call changes.
  void pass_through_variables() {
    for (Argument &parameter : function_.args()) {
      const auto passed_at = [&](const site &each) { return each.call->getArgOperand(parameter.getArgNo()); };
      if (all_of(sites_, [&](const site &each) { return passed_at(each) == &parameter; }))
        continue;
      AllocaInst *variable = new_variable(parameter.getType());
      builder_.SetInsertPoint(&start_->front());
      parameter.replaceAllUsesWith(read(variable));
      IRBuilder<>(function_.getEntryBlock().getTerminator()).CreateStore(&parameter, variable);
      for (const site &each : sites_)
        IRBuilder<>(each.call).CreateStore(passed_at(each), variable);
    }
    if (function_.getReturnType()->isVoidTy())
      return;
    result_ = new_variable(function_.getReturnType());
    for (const site &each : sites_) {
      builder_.SetInsertPoint(&each.after->front());
      each.call->replaceAllUsesWith(read(result_));
      IRBuilder<>(each.call->getNextNode()).CreateStore(each.call, result_);
    }
    for (BasicBlock &block : function_)
      if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
        IRBuilder<>(exit).CreateStore(exit->getReturnValue(), result_);
  }

  /// Afterwards no block uses a value of another, so any of them can be entered and copied.
  SmallVector<AllocaInst *> demote_values() {
    SmallVector<Instruction *> values;
    SmallVector<PHINode *> merges;
    for (BasicBlock &block : drop_begin(function_))
      for (Instruction &instruction : block) {
        if (instruction.isUsedOutsideOfBlock(&block) || any_of(instruction.users(), IsaPred<PHINode>))
          values.push_back(&instruction);
        if (auto *merge = dyn_cast<PHINode>(&instruction))
          merges.push_back(merge);
      }
    SmallVector<AllocaInst *> variables;
    for (Instruction *value : values)
      variables.push_back(DemoteRegToStack(*value));
    for (PHINode *merge : merges)
      variables.push_back(DemotePHIToStack(merge));
    erase(variables, nullptr);
    return variables;
  }

  /// A frame holds the number of its call, the variables that are in memory, and what that call saves.
  void plan_frame(SmallVector<AllocaInst *> variables) {
    sort(variables, [](AllocaInst *one, AllocaInst *other) { return one->getAlign() < other->getAlign(); });
    for (AllocaInst *variable : variables) {
      const auto needing = blocks_that_need(*variable);
      for (site &each : sites_)
        if (needing.contains(each.after))
          each.saved.add(*variable);
    }
    for (const site &each : sites_)
      frame_bytes_ = std::max(frame_bytes_, alignTo(each.saved.end, frame_alignment));
  }

  /// Lifetimes and `restrict` hold for one call, and the loop has no calls.
  void forget_scopes() {
    for (Instruction &instruction : make_early_inc_range(instructions(function_))) {
      instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
      instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
      if (isa<LifetimeIntrinsic, NoAliasScopeDeclInst>(instruction))
        instruction.eraseFromParent();
    }
    function_.removeFnAttr(Attribute::Memory);
    function_.removeFnAttr(Attribute::WillReturn);
  }

  Value *in_frame(std::uint64_t offset) {
    Value *frame =
        builder_.CreateInBoundsPtrAdd(stack_, builder_.CreateZExt(read(top_), builder_.getInt64Ty()));
    return builder_.CreateInBoundsPtrAdd(frame, builder_.getInt64(offset));
  }

  void move_top(std::int64_t bytes) {
    builder_.CreateStore(builder_.CreateAdd(read(top_), ConstantInt::getSigned(builder_.getInt32Ty(), bytes)),
                         top_);
  }

  void replace_terminator(BasicBlock &block, BasicBlock *next) {
    block.getTerminator()->eraseFromParent();
    BranchInst::Create(next, &block);
  }

  void make_loop() {
    top_ = new_variable(builder_.getInt32Ty());
    builder_.SetInsertPoint(function_.getEntryBlock().getTerminator());
    Value *bytes = request_stack_bytes(builder_);
    stack_ =
        builder_.CreateCall(function_.getParent()->getOrInsertFunction(frames_request, builder_.getPtrTy()));
    Value *last_frame = builder_.CreateSub(bytes, builder_.getInt32(frame_bytes_));
    builder_.CreateStore(builder_.getInt32(0), top_);
    for (const auto &[variable, offset] : in_memory_.offsets)
      for (Use &use : make_early_inc_range(variable->uses())) {
        builder_.SetInsertPoint(cast<Instruction>(use.getUser()));
        use.set(in_frame(offset));
      }

    BasicBlock *unwind = new_block("unwind"), *meet = new_block("meet");
    for (BasicBlock &block : function_)
      if (isa_and_present<ReturnInst>(block.getTerminator()))
        replace_terminator(block, unwind);
    for (const auto &[number, each] : enumerate(sites_))
      push(each, number, meet);
    pop(unwind, meet);
    close_loop(meet, last_frame);
    removeUnreachableBlocks(function_);
  }

  void push(const site &from, unsigned number, BasicBlock *meet) {
    builder_.SetInsertPoint(from.call);
    if (sites_.size() > 1)
      builder_.CreateStore(builder_.getInt32(number), in_frame(0));
    for (const auto &[variable, offset] : from.saved.offsets)
      builder_.CreateAlignedStore(read(variable), in_frame(offset), commonAlignment(frame_alignment, offset));
    move_top(frame_bytes_);
    replace_terminator(*from.call->getParent(), meet);
    if (result_)
      from.call->user_back()->eraseFromParent();
    from.call->eraseFromParent();

    builder_.SetInsertPoint(&from.after->front());
    for (const auto &[variable, offset] : from.saved.offsets)
      builder_.CreateStore(builder_.CreateAlignedLoad(variable->getAllocatedType(), in_frame(offset),
                                                      commonAlignment(frame_alignment, offset)),
                           variable);
  }

  /// What follows the calls is copied. Otherwise the loop that unwinds would have a second way in, and a GPU
  /// would not bring its lanes together again.
  void pop(BasicBlock *unwind, BasicBlock *meet) {
    SetVector<BasicBlock *> following;
    for (const site &each : sites_)
      following.insert(each.after);
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> copied;
    for (std::size_t next = 0; next < following.size(); ++next) {
      copies[following[next]] = copied.emplace_back(CloneBasicBlock(following[next], copies, "", &function_));
      for (BasicBlock *successor : successors(following[next]))
        if (successor != unwind && successor != meet)
          following.insert(successor);
    }
    remapInstructionsInBlocks(copied, copies);

    BasicBlock *resume = new_block("resume");
    builder_.SetInsertPoint(unwind);
    move_top(-std::int64_t(frame_bytes_));
    builder_.CreateCondBr(builder_.CreateIsNeg(read(top_)), meet, resume);
    builder_.SetInsertPoint(resume);
    Value *caller = builder_.getInt32(0);
    if (sites_.size() > 1)
      caller = builder_.CreateLoad(builder_.getInt32Ty(), in_frame(0));
    SwitchInst *jump = builder_.CreateSwitch(caller, copied.front());
    for (const unsigned number : seq<unsigned>(1, sites_.size()))
      jump->addCase(builder_.getInt32(number), copied[number]);
  }

  /// One test finds both an empty stack and a full one, so LLVM cannot lead the lanes that return around it.
  void close_loop(BasicBlock *meet, Value *last_frame) {
    BasicBlock *leave = new_block("leave"), *done = new_block("done"), *overflow = new_block("overflow");
    builder_.SetInsertPoint(meet);
    builder_.CreateCondBr(builder_.CreateICmpUGT(read(top_), last_frame), leave, start_);
    builder_.SetInsertPoint(leave);
    builder_.CreateCondBr(builder_.CreateIsNeg(read(top_)), done, overflow);
    builder_.SetInsertPoint(overflow);
    emit_stop(builder_, stack_overflow);
    builder_.CreateUnreachable();
    builder_.SetInsertPoint(done);
    builder_.Insert(ReturnInst::Create(function_.getContext(), result_ ? read(result_) : nullptr));
  }

  Function &function_;
  IRBuilder<> builder_;
  BasicBlock *start_ = nullptr;
  SmallVector<site> sites_;
  frame_part in_memory_ = {sizeof(std::uint32_t)};
  std::uint64_t frame_bytes_ = 0;
  AllocaInst *result_ = nullptr;
  Value *stack_ = nullptr;
  AllocaInst *top_ = nullptr; ///< The offset of the running call's frame.
};

} // namespace

void make_frame_loops(ArrayRef<Function *> functions) {
  std::list<loop_maker> makers;
  for (Function *function : functions)
    makers.emplace_back(*function);
  if (all_of(makers, [](loop_maker &each) { return each.prepare(); }))
    for (loop_maker &each : makers)
      each.finish();
}

// One vendor's assembler gives such an array no room if the function also reads the stack pointer. It would
// do that to guard a call that recurses, or if the array came from a function that was inlined.
void provide_frames(Module &module) {
  Function *request = module.getFunction(frames_request);
  if (!request)
    return;
  hoist_requests(module, [&](const CallBase &call) { return call.getCalledFunction() == request; });
  DenseMap<Function *, AllocaInst *> frames_of;
  for (User *user : make_early_inc_range(request->users())) {
    auto *call = cast<Instruction>(user);
    AllocaInst *&frames = frames_of[call->getFunction()];
    if (!frames) {
      IRBuilder<> builder(&start_after_variables(*call->getFunction()));
      frames = builder.CreateAlloca(builder.getInt8Ty(), request_stack_bytes(builder));
      frames->setAlignment(frame_alignment);
    }
    call->replaceAllUsesWith(frames);
    call->eraseFromParent();
  }
}

} // namespace falx::compiler::gpu
