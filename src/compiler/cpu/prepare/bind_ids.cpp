// Writes the ids of a work-item in terms of its lane and of what all lanes share, and guards the kernel
// against lanes that stand for no work-item.
//
//   item_id(0)     =>   spmd.origin(0) + lane
//   local_id(0)    =>   (sub_group_id % (size / width)) * width + lane     where rows hold whole vectors
//   local_id(0)    =>   (sub_group_id * width + lane) % size               elsewhere
//
// From here on `sub_group_id` numbers the vectors of a work-group, whatever their width.
#include "cpu/analysis/control_flow.hpp"
#include "cpu/analysis/pseudo.hpp"
#include "cpu/prepare/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

using axis_values = std::array<Value *, abi::axes>;

/// The quotient and remainder of numbers below 2^16. The reciprocal is computed once for a whole launch.
std::pair<Value *, Value *> divide(IRBuilderBase &builder, Value *number, Value *divisor) {
  if (isa<Constant>(divisor))
    return {builder.CreateUDiv(number, divisor), builder.CreateURem(number, divisor)};
  Type *wide = builder.getInt64Ty();
  Value *nonzero = builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, builder.getInt32(1));
  Value *floor = builder.CreateZExt(builder.CreateUDiv(builder.getInt32(~0U), nonzero), wide);
  Value *product =
      builder.CreateMul(builder.CreateZExt(builder.CreateAdd(number, builder.getInt32(1)), wide), floor);
  Value *quotient = builder.CreateTrunc(builder.CreateLShr(product, 32), number->getType());
  return {quotient, builder.CreateSub(number, builder.CreateMul(quotient, divisor))};
}

/// Gives the condition under which a lane holds a work-item, or null if all do.
Value *bind_local_ids(Function &kernel, IRBuilderBase &builder, const plan &chosen, Value *lane) {
  Value *width = builder.getInt32(chosen.width);
  axis_values sizes = {};
  for (unsigned axis = 0; axis < abi::axes; ++axis)
    sizes[axis] = chosen.local[axis] ? builder.getInt32(chosen.local[axis]) : nullptr;
  const auto old_sizes = calls_of(kernel, primitive::local_size);
  for (unsigned axis = 0; axis < abi::axes; ++axis)
    if (!sizes[axis])
      sizes[axis] = emit(builder, primitive::local_size, axis);
  // The rounding changes nothing, but shows the shape analysis that work-groups start at whole vectors.
  if (chosen.whole_rows)
    sizes[0] = builder.CreateAnd(sizes[0], builder.CreateNeg(width));
  for (CallBase *call : old_sizes)
    call->replaceAllUsesWith(sizes[constant_operand(*call, 0)]);

  Value *vector = emit(builder, primitive::sub_group_id);
  const auto item_of = [&](Value *index) {
    return builder.CreateAdd(builder.CreateMul(index, width), lane, "", true, true);
  };
  Value *linear = item_of(vector);
  axis_values ids = {linear, builder.getInt32(0), builder.getInt32(0)};
  if (chosen.dimensions > 1 && chosen.whole_rows) {
    std::tie(ids[1], ids[0]) = divide(builder, vector, builder.CreateUDiv(sizes[0], width));
    ids[0] = item_of(ids[0]);
  } else if (chosen.dimensions > 1) {
    std::tie(ids[1], ids[0]) = divide(builder, linear, sizes[0]);
  }
  if (chosen.dimensions > 2)
    std::tie(ids[2], ids[1]) = divide(builder, ids[1], sizes[1]);
  replace_calls(kernel, primitive::local_id, [&](CallBase &call) { return ids[constant_operand(call, 0)]; });

  if (chosen.whole_rows || (chosen.group_size() != 0 && chosen.group_size() % chosen.width == 0))
    return nullptr;
  return builder.CreateICmpULT(linear, builder.CreateMul(builder.CreateMul(sizes[0], sizes[1]), sizes[2]));
}

Value *bind_item_ids(Function &kernel, IRBuilderBase &builder, const plan &chosen, Value *lane) {
  axis_values ids = {};
  for (unsigned axis = 0; axis < abi::axes; ++axis)
    ids[axis] = emit(builder, pseudo::origin, builder.getInt32(axis));
  ids[0] = builder.CreateNUWAdd(ids[0], builder.CreateZExt(lane, builder.getInt64Ty()));
  replace_calls(kernel, primitive::item_id, [&](CallBase &call) { return ids[constant_operand(call, 0)]; });
  if (chosen.width == 1)
    return nullptr;
  return builder.CreateAnd(builder.CreateICmpUGE(ids[0], emit(builder, pseudo::row_begin)),
                           builder.CreateICmpULT(ids[0], emit(builder, pseudo::row_end)));
}

/// Joins the kernel's own bounds check where it starts with one, which saves a copy of the kernel later.
void guard(Function &kernel, Instruction *exists) {
  BasicBlock &entry = kernel.getEntryBlock();
  auto effect = std::next(exists->getIterator());
  while (is_speculatable(*effect))
    (effect++)->dropUBImplyingAttrsAndMetadata();
  IRBuilder<> builder(&*effect);
  if (auto *check = dyn_cast<BranchInst>(effect); check && check->isConditional()) {
    if (isa<ReturnInst>(check->getSuccessor(1)->front()))
      return check->setCondition(builder.CreateLogicalAnd(exists, check->getCondition()));
    if (isa<ReturnInst>(check->getSuccessor(0)->front()))
      return check->setCondition(builder.CreateLogicalOr(builder.CreateNot(exists), check->getCondition()));
  }
  BasicBlock *body = entry.splitBasicBlock(effect, "item");
  BasicBlock *none = BasicBlock::Create(kernel.getContext(), "no.item", &kernel);
  ReturnInst::Create(kernel.getContext(), none);
  entry.getTerminator()->eraseFromParent();
  BranchInst::Create(body, none, exists, &entry);
}

} // namespace

void bind_ids(Function &kernel, const plan &chosen) {
  BasicBlock &entry = kernel.getEntryBlock();
  // The builder's place must outlive the calls that are replaced.
  Instruction *place = new FreezeInst(ConstantInt::getFalse(kernel.getContext()), "", entry.begin());
  IRBuilder<> builder(place);
  Value *lane = emit(builder, primitive::lane);
  Value *exists = chosen.kind == abi::kernel_kind::nd_range ? bind_local_ids(kernel, builder, chosen, lane)
                  : chosen.kind == abi::kernel_kind::range  ? bind_item_ids(kernel, builder, chosen, lane)
                                                            : nullptr;
  place->eraseFromParent();
  if (chosen.width == 1)
    replace_calls(kernel, primitive::lane, [&](CallBase &) { return builder.getInt32(0); });
  else if (exists)
    guard(kernel, cast<Instruction>(exists));
  canonicalise(kernel);
}

} // namespace falx::compiler::cpu
