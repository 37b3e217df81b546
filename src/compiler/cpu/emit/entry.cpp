// Wraps the code of one vector, or of one work-group, in the loops that run a worker's part of a launch.
//
//   for each row that the part [first, last) touches
//     for (x = the row's begin, rounded down to the step; x < the row's end; x += step)
//       the kernel
//
// The step is the width for a range kernel, and 1 where the loops count work-groups.
#include "cpu/analysis/control_flow.hpp"
#include "cpu/analysis/pseudo.hpp"
#include "cpu/emit/steps.hpp"
#include "kernel/helpers.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>

#include <cstddef>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

enum parameter : std::uint8_t {
  closure,
  geometry,
  first,
  last,
  local_memory,
  group_memory,
  vector_memory,
  is_fused
};

using axis_values = std::array<Value *, abi::axes>;

/// The memories are separate parameters so that LLVM knows them to be distinct.
Function *declare_body(Function &kernel, const Twine &name) {
  LLVMContext &context = kernel.getContext();
  Type *pointer = PointerType::getUnqual(context);
  Type *index = Type::getInt64Ty(context);
  auto *type = FunctionType::get(
      Type::getVoidTy(context),
      {pointer, pointer, index, index, pointer, pointer, pointer, Type::getInt1Ty(context)}, false);
  Function *body = Function::Create(type, GlobalValue::InternalLinkage, name, kernel.getParent());
  body->addParamAttrs(closure, AttrBuilder(context, kernel.getAttributes().getParamAttrs(0)));
  for (const parameter memory : {local_memory, group_memory, vector_memory})
    body->addParamAttrs(
        memory,
        AttrBuilder(context).addAttribute(Attribute::NoAlias).addAlignmentAttr(abi::local_memory_alignment));
  body->addFnAttr(Attribute::NoInline);
  body->setDoesNotThrow();
  body->setUWTableKind(UWTableKind::Default);
  return body;
}

Value *field(IRBuilderBase &builder, Type *type, Value *object, std::size_t offset) {
  return builder.CreateLoad(type, builder.CreatePtrAdd(object, builder.getInt64(offset)));
}

class loop_builder {
public:
  loop_builder(Function &body, const plan &chosen)
      : body_(body), chosen_(chosen), builder_(body.getContext()) {}

  void run() {
    BasicBlock &entry = body_.getEntryBlock();
    BasicBlock *kernel = entry.splitBasicBlock(&start_after_variables(*entry.getParent()), "kernel");
    for (Instruction &instruction : make_early_inc_range(instructions(body_)))
      if (isa<AllocaInst>(instruction))
        instruction.moveBefore(entry.begin());
    BasicBlock *step = block("step");
    for (BasicBlock &exit : body_)
      if (isa_and_present<ReturnInst>(exit.getTerminator())) {
        exit.getTerminator()->eraseFromParent();
        BranchInst::Create(step, &exit);
      }
    entry.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&entry);
    read_geometry();
    build_loops(kernel, step);
    bind();
    promote(body_, variables_);
  }

private:
  BasicBlock *block(const Twine &name) { return BasicBlock::Create(body_.getContext(), name, &body_); }
  Value *get(AllocaInst *variable) { return builder_.CreateLoad(builder_.getInt64Ty(), variable); }

  AllocaInst *variable(Value *start) {
    variables_.push_back(new_variable(body_, builder_.getInt64Ty()));
    builder_.CreateStore(start, variables_.back());
    return variables_.back();
  }

  void read_geometry() {
    items_ = builder_.getInt64(1);
    for (unsigned axis = 0; axis < abi::axes; ++axis) {
      count_[axis] = field(builder_, builder_.getInt64Ty(), body_.getArg(geometry),
                           offsetof(abi::geometry, count) + 8 * axis);
      local_[axis] = field(builder_, builder_.getInt32Ty(), body_.getArg(geometry),
                           offsetof(abi::geometry, local) + 4 * axis);
      items_ = builder_.CreateMul(
          items_, builder_.CreateMul(count_[axis], builder_.CreateZExt(local_[axis], builder_.getInt64Ty())));
    }
    items_ = builder_.CreateSelect(body_.getArg(is_fused), builder_.getInt64(0), items_);
  }

  void build_loops(BasicBlock *kernel, BasicBlock *step) {
    const unsigned stride = chosen_.kind == abi::kernel_kind::range ? chosen_.width : 1;
    std::array<AllocaInst *, abi::axes> at = {};
    Value *rest = body_.getArg(first);
    for (unsigned axis = 0; axis < abi::axes; ++axis) {
      const bool outermost = axis + 1 >= chosen_.dimensions;
      at[axis] = variable(outermost ? rest : builder_.CreateURem(rest, count_[axis]));
      rest = outermost ? builder_.getInt64(0) : builder_.CreateUDiv(rest, count_[axis]);
    }
    AllocaInst *left = variable(builder_.CreateSub(body_.getArg(last), body_.getArg(first)));
    BasicBlock *row = block("row");
    BasicBlock *top = block("top");
    BasicBlock *next_row = block("row.next");
    BasicBlock *done = block("done");
    builder_.CreateCondBr(builder_.CreateIsNull(get(left)), done, row);

    builder_.SetInsertPoint(row);
    begin_ = get(at[0]);
    end_ = builder_.CreateBinaryIntrinsic(Intrinsic::umin, builder_.CreateAdd(begin_, get(left)), count_[0]);
    builder_.CreateStore(builder_.CreateAnd(begin_, ~std::uint64_t{stride - 1}), at[0]);
    builder_.CreateBr(top);

    builder_.SetInsertPoint(top);
    transform(at, index_.begin(), [&](AllocaInst *coordinate) { return get(coordinate); });
    builder_.CreateBr(kernel);

    builder_.SetInsertPoint(step);
    builder_.CreateStore(builder_.CreateNUWAdd(index_[0], builder_.getInt64(stride)), at[0]);
    builder_.CreateCondBr(builder_.CreateICmpULT(get(at[0]), end_), top, next_row);

    builder_.SetInsertPoint(next_row);
    builder_.CreateStore(builder_.CreateSub(get(left), builder_.CreateSub(end_, begin_)), left);
    builder_.CreateStore(builder_.getInt64(0), at[0]);
    Value *y = builder_.CreateAdd(index_[1], builder_.getInt64(1));
    Value *carries = chosen_.dimensions == 3 ? builder_.CreateICmpEQ(y, count_[1]) : builder_.getFalse();
    builder_.CreateStore(builder_.CreateSelect(carries, builder_.getInt64(0), y), at[1]);
    builder_.CreateStore(builder_.CreateAdd(index_[2], builder_.CreateZExt(carries, builder_.getInt64Ty())),
                         at[2]);
    builder_.CreateCondBr(chosen_.dimensions == 1 ? builder_.getTrue() : builder_.CreateIsNull(get(left)),
                          done, row);

    builder_.SetInsertPoint(done);
    // Streaming stores are not ordered with the store that tells other threads of the end.
    if (any_of(instructions(body_),
               [](const Instruction &store) { return store.hasMetadata(LLVMContext::MD_nontemporal); }))
      builder_.CreateIntrinsic(Intrinsic::x86_sse_sfence, {});
    builder_.CreateRetVoid();
  }

  void bind() {
    const auto by_axis = [](const axis_values &values) {
      return [&values](CallBase &call) { return values[constant_operand(call, 0)]; };
    };
    const auto always = [](Value *value) { return [value](CallBase &) { return value; }; };
    replace_calls(body_, pseudo::origin, by_axis(index_));
    replace_calls(body_, primitive::group_id, by_axis(index_));
    replace_calls(body_, primitive::item_count, by_axis(count_));
    replace_calls(body_, primitive::group_count, by_axis(count_));
    replace_calls(body_, primitive::local_size, by_axis(local_));
    replace_calls(body_, primitive::local_base, always(body_.getArg(local_memory)));
    replace_calls(body_, pseudo::group_memory, always(body_.getArg(group_memory)));
    replace_calls(body_, pseudo::vector_memory, always(body_.getArg(vector_memory)));
    replace_calls(body_, pseudo::row_begin, always(begin_));
    replace_calls(body_, pseudo::row_end, always(end_));
    replace_calls(body_, pseudo::launch_items, always(items_));
  }

  Function &body_;
  const plan &chosen_;
  IRBuilder<> builder_;
  SmallVector<AllocaInst *> variables_;
  axis_values count_ = {}, local_ = {}, index_ = {};
  Value *begin_ = nullptr, *end_ = nullptr, *items_ = nullptr;
};

} // namespace

Function &build_entry(Function &kernel, const plan &chosen, const arena_layout &arena, variant &result) {
  Function *body = declare_body(kernel, result.symbol + ".body");
  body->splice(body->end(), &kernel);
  kernel.getArg(0)->replaceAllUsesWith(body->getArg(closure));
  kernel.eraseFromParent();
  loop_builder(*body, chosen).run();

  const std::uint64_t vectors_start =
      2 * memory_slack + alignTo(arena.group_bytes, abi::local_memory_alignment);
  if (arena.group_bytes + arena.vector_bytes != 0)
    result.layout.fixed_bytes = vectors_start + (arena.every_vector ? 0 : arena.vector_bytes) + memory_slack;
  result.layout.item_bytes = arena.every_vector ? divideCeil(arena.vector_bytes, chosen.width) : 0;

  auto *type =
      FunctionType::get(body->getReturnType(), body->getFunctionType()->params().take_front(5), false);
  Function *entry = Function::Create(type, GlobalValue::ExternalLinkage, result.symbol, body->getParent());
  entry->setDoesNotThrow();
  entry->setUWTableKind(UWTableKind::Default);
  IRBuilder<> builder(BasicBlock::Create(entry->getContext(), "", entry));
  Value *worker = entry->getArg(4);
  Value *memory = field(builder, builder.getPtrTy(), worker, offsetof(abi::cpu_worker, arena));
  builder.CreateCall(
      body, {entry->getArg(closure), entry->getArg(geometry), entry->getArg(first), entry->getArg(last),
             field(builder, builder.getPtrTy(), worker, offsetof(abi::cpu_worker, local_memory)),
             builder.CreatePtrAdd(memory, builder.getInt64(memory_slack)),
             builder.CreatePtrAdd(memory, builder.getInt64(vectors_start)),
             builder.CreateIsNotNull(
                 field(builder, builder.getInt8Ty(), worker, offsetof(abi::cpu_worker, is_fused)))});
  builder.CreateRetVoid();
  return *body;
}

} // namespace falx::compiler::cpu
