// Widens the operations in which lanes meet: sub-group primitives, and atomic updates.
//
// A vector is a sub-group, so a shuffle is a vector shuffle, and a sub-group barrier is nothing at all. Lanes
// that update one address first combine their operands, and then make one update.
//
//   shuffle(plus, %x, 1)             =>   shufflevector %x, <1, 2, ... 31, 0>
//   atomicrmw add ptr %sum, i32 %x   =>   atomicrmw add ptr %sum, i32 (the sum of the active lanes of %x)
#include "cpu/analysis/pseudo.hpp"
#include "cpu/widen/access_pattern.hpp"

#include <falx/abi/operations.hpp>

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

using operation = AtomicRMWInst::BinOp;

/// Null for operations whose operands cannot be combined.
Constant *identity_of(operation op, Type *type) {
  const unsigned bits = type->getScalarSizeInBits();
  switch (op) {
  case operation::Add:
  case operation::Sub:
  case operation::Or:
  case operation::Xor:
  case operation::UMax:
    return Constant::getNullValue(type);
  case operation::And:
  case operation::UMin:
    return Constant::getAllOnesValue(type);
  case operation::Min:
    return ConstantInt::get(type, APInt::getSignedMaxValue(bits));
  case operation::Max:
    return ConstantInt::get(type, APInt::getSignedMinValue(bits));
  case operation::FAdd:
    return ConstantFP::getNegativeZero(type);
  default:
    return nullptr;
  }
}

Value *reduce(vector_builder &builder, operation op, Value *lanes) {
  for (unsigned half = builder.width / 2; half > 0; half /= 2)
    lanes =
        buildAtomicRMWValue(op, builder, builder.CreateShuffleVector(lanes, createSequentialMask(0, half, 0)),
                            builder.CreateShuffleVector(lanes, createSequentialMask(half, half, 0)));
  return builder.CreateExtractElement(lanes, std::uint64_t{0});
}

Value *exclusive_scan(vector_builder &builder, operation op, Value *lanes, Constant *identity) {
  const auto shifted = [&](Value *input, unsigned distance) {
    return builder.CreateShuffleVector(builder.CreateVectorSplat(builder.width, identity), input,
                                       createSequentialMask(builder.width - distance, builder.width, 0));
  };
  for (unsigned distance = 1; distance < builder.width; distance *= 2)
    lanes = buildAtomicRMWValue(op, builder, lanes, shifted(lanes, distance));
  return shifted(lanes, 1);
}

Value *combined_update(vector_builder &builder, AtomicRMWInst &original, Value *object) {
  const operation op = original.getOperation();
  const operation combining = op == operation::Sub ? operation::Add : op;
  Constant *identity = identity_of(op, original.getType());
  Value *operands = builder.keep_active(builder.vector(original.getValOperand()), identity);
  Value *old = builder.CreateAtomicRMW(op, object, reduce(builder, combining, operands), original.getAlign(),
                                       original.getOrdering(), original.getSyncScopeID());
  if (original.use_empty())
    return nullptr;
  return buildAtomicRMWValue(op, builder, builder.CreateVectorSplat(builder.width, old),
                             exclusive_scan(builder, combining, operands, identity));
}

/// Distinct lanes of a worker's own memory.
Value *vector_update(vector_builder &builder, AtomicRMWInst &original, Value *start) {
  Value *old = builder.CreateAlignedLoad(builder.vector_type(original.getType()), start, original.getAlign());
  Value *updated =
      buildAtomicRMWValue(original.getOperation(), builder, old, builder.vector(original.getValOperand()));
  builder.CreateAlignedStore(builder.mask ? builder.CreateSelect(builder.mask, updated, old) : updated, start,
                             original.getAlign());
  return old;
}

/// A locked update that changes nothing, orders nothing and tells nothing is left out.
Value *separate_updates(vector_builder &builder, AtomicRMWInst &original) {
  Constant *identity = identity_of(original.getOperation(), original.getType());
  if (!identity || !original.getType()->isIntegerTy() || !original.use_empty() ||
      original.getOrdering() != AtomicOrdering::Monotonic ||
      original.getSyncScopeID() == SyncScope::SingleThread ||
      builder.shapes.uniform(original.getValOperand()) || !builder.chosen.enabled("combined-atomics"))
    return builder.each_lane(original);
  Value *changes = builder.CreateICmpNE(builder.vector(original.getValOperand()),
                                        builder.CreateVectorSplat(builder.width, identity));
  const mask_scope scope(builder, builder.keep_active(changes, builder.getFalse()));
  return builder.each_lane(original);
}

/// The lane that each lane reads. One that is out of range may read any.
Value *source_lanes(vector_builder &builder, abi::shuffle_mode mode, Value *operand) {
  Value *own = builder.spread(builder.getInt32(0), shape::strided(1, builder.width));
  Value *source = mode == abi::shuffle_mode::plus      ? builder.CreateAdd(own, operand)
                  : mode == abi::shuffle_mode::minus   ? builder.CreateSub(own, operand)
                  : mode == abi::shuffle_mode::bit_xor ? builder.CreateXor(own, operand)
                                                       : operand;
  return builder.CreateAnd(source, builder.width - 1);
}

Value *shuffle(vector_builder &builder, CallBase &call) {
  const auto mode = static_cast<abi::shuffle_mode>(constant_operand(call, 0));
  Value *value = call.getArgOperand(1);
  Value *operand = call.getArgOperand(2);
  if (builder.shapes.uniform(value))
    return builder.scalar(value);
  Value *lanes = builder.CreateFreeze(builder.vector(value));
  if (builder.shapes.uniform(&call))
    return builder.CreateExtractElement(lanes, builder.CreateAnd(builder.scalar(operand), builder.width - 1));
  Value *sources = source_lanes(builder, mode, builder.vector(operand));
  if (const auto *fixed = dyn_cast<Constant>(sources); fixed && !fixed->containsUndefOrPoisonElement()) {
    SmallVector<int> indices;
    ShuffleVectorInst::getShuffleMask(fixed, indices);
    return builder.CreateShuffleVector(lanes, indices);
  }

  const Align alignment(value->getType()->getScalarSizeInBits() / 8);
  Value *memory = builder.scratch(lanes->getType(), 2);
  builder.CreateAlignedStore(lanes, memory, alignment);
  if (mode == abi::shuffle_mode::bit_xor || !builder.shapes.uniform(operand))
    return builder.CreateMaskedGather(
        lanes->getType(),
        builder.CreateGEP(value->getType(), memory, builder.keep_active(sources, builder.getInt32(0))),
        alignment);
  builder.CreateAlignedStore(lanes, builder.CreateConstGEP1_32(value->getType(), memory, builder.width),
                             alignment);
  Value *start =
      builder.CreateGEP(value->getType(), memory, builder.CreateExtractElement(sources, std::uint64_t{0}));
  return builder.CreateAlignedLoad(lanes->getType(), start, alignment);
}

Value *sub_group_reduce(vector_builder &builder, CallBase &call) {
  // In the order of `abi::operation`.
  constexpr operation operations[] = {operation::Xchg, operation::Add, operation::Sub, operation::And,
                                      operation::Or,   operation::Xor, operation::Min, operation::Max,
                                      operation::UMin, operation::UMax};
  const operation op = operations[constant_operand(call, 0)];
  return reduce(builder, op,
                builder.keep_active(builder.vector(call.getArgOperand(1)), identity_of(op, call.getType())));
}

} // namespace

Value *widen_atomic(vector_builder &builder, AtomicRMWInst &original) {
  const auto separately = [&] { return separate_updates(builder, original); };
  const access_pattern pattern(original.getPointerOperand(), builder.shapes,
                               builder.chosen.enabled("stride-tests"));
  const std::int64_t size = original.getDataLayout().getTypeStoreSize(original.getType());
  // A sum of floating-point operands is rounded unlike any sequence of updates, which their results would
  // show.
  const bool combines = pattern.lanes.uniform() && identity_of(original.getOperation(), original.getType()) &&
                        (original.use_empty() || !original.isFloatingPointOperation());
  const bool contiguous =
      pattern.lanes.stride() == size && original.getSyncScopeID() == SyncScope::SingleThread;
  if ((!combines && !contiguous) || original.isVolatile() || !builder.chosen.enabled("combined-atomics"))
    return separately();
  const auto [base, holds] = pattern.place(builder);
  return builder.choose(
      holds, [&] { return (combines ? combined_update : vector_update)(builder, original, base); },
      separately);
}

Value *widen_collective(vector_builder &builder, CallBase &original) {
  switch (*called_primitive(original)) {
  case primitive::shuffle:
    return shuffle(builder, original);
  case primitive::ballot:
    return builder.CreateZExt(
        builder.bits(builder.keep_active(builder.vector(original.getArgOperand(0)), builder.getFalse())),
        original.getType());
  case primitive::sub_group_reduce:
    return sub_group_reduce(builder, original);
  default:
    return nullptr;
  }
}

} // namespace falx::compiler::cpu
