// A full block has `copies` neighbouring work-groups along each spread. The groups that are left over get a
// block each, and those blocks follow the full ones along the last spread:
//
//   groups, 2 x 2 to a block      blocks
//   A A B B 0                     A B
//   A A B B 1                     0 1
//   3 4 5 6 2                     2 3 ...
//
// Where a thread takes consecutive items, the block's work-groups are laid end to end and dealt out anew.
// Thread t of 8, with 2 copies, has the items 2t and 2t + 1 of those 16, which are in group t / 4.
#include "gpu/reshape/dispatch.hpp"

#include "gpu/reshape/expectations.hpp"
#include "kernel/helpers.hpp"

#include <falx/abi/gpu.hpp>

#include <llvm/IR/ConstantRange.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr unsigned entry_parameters = 2;

SmallVector<CallBase *> calls_along(Function &function, primitive which, unsigned axis) {
  SmallVector<CallBase *> calls = calls_of(function, which);
  erase_if(calls, [&](const CallBase *call) { return constant_operand(*call, 0) != axis; });
  return calls;
}

void replace_all(ArrayRef<CallBase *> calls, Value *id) {
  for (CallBase *call : calls) {
    call->replaceAllUsesWith(IRBuilder<>(call).CreateZExt(id, call->getType(), "", /*IsNonNeg=*/true));
    call->eraseFromParent();
  }
}

Function *copy_for_one_item(Function &entry, ArrayRef<spread> spreads) {
  SmallVector<Type *> parameters(entry.getFunctionType()->params());
  parameters.append(2 * spreads.size(), Type::getInt32Ty(entry.getContext()));
  Function *copy = Function::Create(FunctionType::get(entry.getReturnType(), parameters, false),
                                    GlobalValue::InternalLinkage, "one_item", entry.getParent());
  ValueToValueMapTy values;
  for (Argument &argument : entry.args())
    values[&argument] = copy->getArg(argument.getArgNo());
  SmallVector<ReturnInst *> returns;
  CloneFunctionInto(copy, &entry, values, CloneFunctionChangeType::LocalChangesOnly, returns);
  copy->setDSOLocal(true);
  copy->addFnAttr(Attribute::Cold);
  for (const auto &[index, along] : enumerate(spreads)) {
    Argument *position = copy->getArg(entry_parameters + 2 * index);
    replace_all(calls_along(*copy, primitive::group_id, along.axis), position);
    if (along.consecutive)
      replace_all(calls_along(*copy, primitive::local_id, along.axis), std::next(position));
  }
  return copy;
}

} // namespace

dispatch::dispatch(Function &entry, ArrayRef<spread> spreads)
    : entry_(entry), spreads_(spreads), builder_(entry.getContext()), cooperates_(cooperates(entry)) {
  for (const spread &along : spreads) {
    std::uint32_t &limit = group_limits_.emplace_back(INT32_MAX);
    for (const CallBase *call : calls_along(entry, primitive::group_id, along.axis))
      if (const std::optional<ConstantRange> ids = call->getRange())
        limit = ids->getUpper().getLimitedValue(limit);
  }
  one_item_ = copy_for_one_item(entry, spreads);
}

Value *dispatch::read(primitive which, unsigned axis) {
  CallInst *call = builder_.CreateCall(declare(*entry_.getParent(), which), builder_.getInt32(axis));
  const auto *along = find_if(spreads_, [&](const spread &each) { return each.axis == axis; });
  const std::uint64_t groups = group_limits_[along - spreads_.begin()];
  std::uint64_t limit = 0; // None is known.
  if (which == primitive::local_id)
    limit = along->group_size;
  if (which == primitive::group_count)
    limit = groups;
  if (which == primitive::group_id)
    limit = spreads_.size() == 1 || along != &spreads_.back() ? groups / along->copies + along->copies
                                                              : abi::coarse_block_limit;
  if (const unsigned width = call->getType()->getIntegerBitWidth(); limit != 0)
    call->addRangeRetAttr({APInt(width, 0), APInt(width, limit)});
  return builder_.CreateTrunc(call, builder_.getInt32Ty());
}

Value *dispatch::full_blocks(const spread &along) {
  return builder_.CreateUDiv(read(primitive::group_count, along.axis), builder_.getInt32(along.copies));
}

Value *dispatch::is_full() {
  Value *block = read(primitive::group_id, spreads_.back().axis);
  return builder_.CreateICmpULT(block, full_blocks(spreads_.back()));
}

dispatch::position dispatch::first_position(const spread &along) {
  Value *copies = builder_.getInt32(along.copies);
  Value *group = builder_.CreateMul(read(primitive::group_id, along.axis), copies, "", true, true);
  Value *thread = read(primitive::local_id, along.axis);
  if (!along.consecutive)
    return {group, thread};
  Value *threads_per_group = builder_.CreateExactUDiv(group_size(along), copies);
  if (along.group_size != 0)
    return {builder_.CreateAdd(group, builder_.CreateUDiv(thread, threads_per_group), "", true, true),
            builder_.CreateMul(builder_.CreateURem(thread, threads_per_group), copies, "", true, true)};

  // The quotient is so small that comparisons find it sooner than a division.
  Value *later = builder_.getInt32(0);
  for (const unsigned passed : seq(1U, along.copies)) {
    Value *is_past =
        builder_.CreateICmpUGE(thread, builder_.CreateMul(threads_per_group, builder_.getInt32(passed)));
    later = builder_.CreateAdd(later, builder_.CreateZExt(is_past, later->getType()), "", true, true);
  }
  Value *in_group = builder_.CreateSub(thread, builder_.CreateMul(later, threads_per_group), "", true, true);
  return {builder_.CreateAdd(group, later, "", true, true),
          builder_.CreateMul(builder_.CreateAnd(in_group, abi::max_group_size / along.copies - 1), copies, "",
                             true, true)};
}

/// Of a spread of consecutive items, in a form that shows it to be a multiple of the copies.
Value *dispatch::group_size(const spread &along) {
  if (along.group_size != 0)
    return builder_.getInt32(along.group_size);
  return builder_.CreateAnd(read(primitive::local_size, along.axis), 2 * abi::max_group_size - along.copies);
}

SmallVector<Instruction *, 2> dispatch::take_first_item() {
  SmallVector<SmallVector<CallBase *>, 2> group_ids, local_ids, local_sizes;
  for (const spread &along : spreads_) {
    group_ids.push_back(calls_along(entry_, primitive::group_id, along.axis));
    local_sizes.push_back(calls_along(entry_, primitive::local_size, along.axis));
    local_ids.push_back(calls_along(entry_, primitive::local_id, along.axis));
  }
  builder_.SetInsertPoint(&start_after_variables(entry_));
  add_expectation(builder_, is_full());
  SmallVector<position, 2> first;
  SmallVector<Value *, 2> known_sizes;
  for (const spread &along : spreads_) {
    first.push_back(first_position(along));
    known_sizes.push_back(along.consecutive ? group_size(along) : nullptr);
  }

  // The builder may stand at one of the old calls, so none is erased until it has finished.
  SmallVector<Instruction *, 2> ids;
  for (const auto &[along, at, size, groups, locals, sizes] :
       zip(spreads_, first, known_sizes, group_ids, local_ids, local_sizes)) {
    replace_all(groups, at.group);
    if (along.consecutive) {
      replace_all(locals, at.local);
      replace_all(sizes, size);
    }
    ids.push_back(cast<Instruction>(along.consecutive ? at.local : at.group));
  }
  return ids;
}

/// A block beyond the last such group gets a group beyond the launch.
SmallVector<Value *, 2> dispatch::left_over_group() {
  const spread &major = spreads_.back();
  Value *full_rows = full_blocks(major);
  Value *row = builder_.CreateSub(read(primitive::group_id, major.axis), full_rows);
  Value *rows_done = builder_.CreateMul(full_rows, builder_.getInt32(major.copies));
  if (spreads_.size() == 1)
    return {builder_.CreateAdd(rows_done, row)};

  const spread &minor = spreads_.front();
  Value *full_columns = full_blocks(minor);
  Value *columns_done = builder_.CreateMul(full_columns, builder_.getInt32(minor.copies));
  Value *columns_left = builder_.CreateSub(read(primitive::group_count, minor.axis), columns_done);
  Value *on_the_right = builder_.CreateMul(columns_left, read(primitive::group_count, major.axis));
  Value *first_of_row = builder_.CreateMul(row, full_columns);
  Value *number = builder_.CreateAdd(first_of_row, read(primitive::group_id, minor.axis));

  Value *is_right = builder_.CreateICmpULT(number, on_the_right);
  const auto either = [&](Value *right, Value *below) {
    return builder_.CreateSelect(is_right, right, below);
  };
  Value *width = either(columns_left, columns_done), *zero = builder_.getInt32(0);
  number = either(number, builder_.CreateSub(number, on_the_right));
  Value *x = builder_.CreateURem(number, width), *y = builder_.CreateUDiv(number, width);
  return {builder_.CreateAdd(x, either(columns_done, zero)), builder_.CreateAdd(y, either(zero, rows_done))};
}

BasicBlock *dispatch::run_items_in_turn() {
  LLVMContext &context = entry_.getContext();
  const auto new_block = [&] { return BasicBlock::Create(context, "", &entry_); };
  BasicBlock *start = new_block(), *loop = new_block(), *done = new_block();
  builder_.SetInsertPoint(start);
  // Items that cooperate have no expectations, so their full blocks never come here.
  Value *has_all = cooperates_ ? builder_.getFalse() : is_full();
  const SmallVector<Value *, 2> left_over = left_over_group();
  Value *exists =
      builder_.CreateICmpULT(left_over.back(), read(primitive::group_count, spreads_.back().axis));
  builder_.CreateCondBr(builder_.CreateOr(has_all, exists), loop, done);

  builder_.SetInsertPoint(loop);
  PHINode *item = builder_.CreatePHI(builder_.getInt32Ty(), 2);
  SmallVector<Value *> arguments{entry_.getArg(0), entry_.getArg(1)};
  Value *rest = item;
  for (const auto &[along, own_group] : zip(spreads_, left_over)) {
    position at = first_position(along);
    Value *&id = along.consecutive ? at.local : at.group;
    id = builder_.CreateAdd(id, builder_.CreateURem(rest, builder_.getInt32(along.copies)));
    rest = builder_.CreateUDiv(rest, builder_.getInt32(along.copies));
    arguments.push_back(builder_.CreateSelect(has_all, at.group, own_group));
    arguments.push_back(builder_.CreateSelect(has_all, at.local, read(primitive::local_id, along.axis)));
  }
  builder_.CreateCall(one_item_, arguments);
  Value *next = builder_.CreateAdd(item, builder_.getInt32(1));
  item->addIncoming(builder_.getInt32(0), start);
  item->addIncoming(next, loop);
  Value *more = builder_.CreateAnd(
      has_all, builder_.CreateICmpULT(next, builder_.getInt32(items_per_thread(spreads_))));
  MDNode *keep_rolled = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
  builder_.CreateCondBr(more, loop, done)
      ->setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(context, nullptr, {}, keep_rolled));
  ReturnInst::Create(context, done);
  return start;
}

} // namespace falx::compiler::gpu
