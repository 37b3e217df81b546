// Takes apart the values that are no scalars, as far as LLVM's scalariser does not. The drivers vectorise
// across work-items and merge neighbouring accesses themselves.
//
//   store {i32, float} %pair, %p     becomes two stores
//   bitcast <2 x i32> %v to i64      becomes zext(%v[0]) | zext(%v[1]) << 32
#include "targets/spirv/ir/machine.hpp"
#include "targets/spirv/legalise/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

using member_visitor = function_ref<void(ArrayRef<unsigned> path, Type *type, std::uint64_t offset)>;

/// Visits the members of `type` that are no aggregates.
void for_each_member(const DataLayout &layout, Type *type, member_visitor visit,
                     SmallVector<unsigned> path = {}, std::uint64_t offset = 0) {
  if (!type->isAggregateType())
    return visit(path, type, offset);
  auto *record = dyn_cast<StructType>(type);
  path.emplace_back();
  for (const unsigned index :
       seq<unsigned>(record ? record->getNumElements() : type->getArrayNumElements())) {
    Type *member = ExtractValueInst::getIndexedType(type, path.back() = index);
    for_each_member(layout, member, visit, path,
                    offset + (record ? layout.getStructLayout(record)->getElementOffset(index)
                                     : index * layout.getTypeAllocSize(member)));
  }
}

Value *member_by_member(IRBuilderBase &builder, Instruction &whole) {
  auto *store = dyn_cast<StoreInst>(&whole);
  Type *type = store ? store->getAccessType() : whole.getType();
  if (!type->isAggregateType() ||
      !isa<LoadInst, StoreInst, SelectInst, PHINode, FreezeInst, ExtractValueInst>(whole))
    return nullptr;
  Value *result = PoisonValue::get(type);
  if (isa<PHINode>(whole))
    builder.SetInsertPoint(whole.getParent()->getFirstInsertionPt());
  for_each_member(
      whole.getDataLayout(), type, [&](ArrayRef<unsigned> path, Type *member, std::uint64_t offset) {
        const auto part_of = [&](unsigned operand) {
          return builder.CreateExtractValue(whole.getOperand(operand), path);
        };
        Value *part = nullptr;
        if (Value *start = getLoadStorePointerOperand(&whole)) {
          Value *address = builder.CreateConstGEP1_64(builder.getInt8Ty(), start, offset);
          const Align alignment = commonAlignment(getLoadStoreAlignment(&whole), offset);
          if (store) {
            builder.CreateAlignedStore(part_of(0), address, alignment, whole.isVolatile());
            return;
          }
          part = builder.CreateAlignedLoad(member, address, alignment, whole.isVolatile());
        } else if (auto *phi = dyn_cast<PHINode>(&whole)) {
          PHINode *merged = IRBuilder<>(phi).CreatePHI(member, phi->getNumIncomingValues());
          for (const auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
            merged->addIncoming(merged->getBasicBlockIndex(from) >= 0
                                    ? merged->getIncomingValueForBlock(from)
                                    : IRBuilder<>(from->getTerminator()).CreateExtractValue(value, path),
                                from);
          part = merged;
        } else if (auto *outer = dyn_cast<ExtractValueInst>(&whole)) {
          part = builder.CreateExtractValue(outer->getAggregateOperand(),
                                            to_vector(concat<const unsigned>(outer->getIndices(), path)));
        } else if (isa<FreezeInst>(whole)) {
          part = builder.CreateFreeze(part_of(0));
        } else {
          Value *if_true = part_of(1);
          part = builder.CreateSelect(whole.getOperand(0), if_true, part_of(2));
        }
        result = builder.CreateInsertValue(result, part, path);
      });
  return result;
}

Value *as_bits(IRBuilderBase &builder, Value *value, IntegerType *all) {
  auto *vector = dyn_cast<FixedVectorType>(value->getType());
  if (!vector)
    return builder.CreateBitCast(value, all);
  const unsigned width = vector->getScalarSizeInBits();
  Value *bits = ConstantInt::get(all, 0);
  for (const std::uint64_t index : seq(vector->getNumElements())) {
    Value *element =
        builder.CreateBitCast(builder.CreateExtractElement(value, index), builder.getIntNTy(width));
    bits = builder.CreateOr(builder.CreateShl(builder.CreateZExt(element, all), index * width), bits);
  }
  return bits;
}

Value *from_bits(IRBuilderBase &builder, Value *bits, Type *type) {
  auto *vector = dyn_cast<FixedVectorType>(type);
  if (!vector)
    return builder.CreateBitCast(bits, type);
  const unsigned width = vector->getScalarSizeInBits();
  Value *value = PoisonValue::get(type);
  for (const std::uint64_t index : seq(vector->getNumElements())) {
    Value *element = builder.CreateTrunc(builder.CreateLShr(bits, index * width), builder.getIntNTy(width));
    value =
        builder.CreateInsertElement(value, builder.CreateBitCast(element, vector->getElementType()), index);
  }
  return value;
}

/// Null unless `call` combines the elements of a vector.
Value *reduce_in_order(IRBuilderBase &builder, IntrinsicInst &call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!Intrinsic::getBaseName(id).starts_with("llvm.vector.reduce."))
    return nullptr;
  Value *vector = call.getArgOperand(call.arg_size() - 1);
  Value *total = call.arg_size() == 2 ? call.getArgOperand(0) : nullptr;
  const unsigned opcode = getArithmeticReductionInstruction(id);
  for (const std::uint64_t index : seq(cast<FixedVectorType>(vector->getType())->getNumElements())) {
    Value *element = builder.CreateExtractElement(vector, index);
    total = !total ? element
            : Instruction::isBinaryOp(opcode)
                ? builder.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), total, element)
                : builder.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(id), total, element);
  }
  return total;
}

/// Elements that are no whole bytes have no addresses, so their vector is accessed as one integer.
Value *access_as_bits(IRBuilderBase &builder, Instruction &access) {
  Type *type = access.getAccessType();
  if (!type->isVectorTy() || access.getDataLayout().typeSizeEqualsStoreSize(type->getScalarType()))
    return nullptr;
  IntegerType *all = builder.getIntNTy(type->getPrimitiveSizeInBits());
  Value *address = getLoadStorePointerOperand(&access);
  const Align alignment = getLoadStoreAlignment(&access);
  if (isa<LoadInst>(access))
    return from_bits(builder, builder.CreateAlignedLoad(all, address, alignment, access.isVolatile()), type);
  return builder.CreateAlignedStore(as_bits(builder, access.getOperand(0), all), address, alignment,
                                    access.isVolatile());
}

} // namespace

void expand_memory_intrinsics(Function &function) {
  const TargetTransformInfo costs = costs_for(function);
  replace_instructions(function, [&](IRBuilderBase &, Instruction &instruction) -> Value * {
    if (auto *copy = dyn_cast<MemCpyInst>(&instruction))
      expandMemCpyAsLoop(copy, costs);
    else if (auto *fill = dyn_cast<MemSetInst>(&instruction))
      expandMemSetAsLoop(fill);
    else if (auto *pattern = dyn_cast<MemSetPatternInst>(&instruction))
      expandMemSetPatternAsLoop(pattern);
    else if (auto *move = dyn_cast<MemMoveInst>(&instruction); !move || !expandMemMoveAsLoop(move, costs))
      return nullptr;
    return &instruction;
  });
}

void split_aggregates(Function &function) {
  replace_instructions(function, member_by_member);
  replace_instructions(function, [](IRBuilderBase &, Instruction &instruction) -> Value * {
    auto *part = dyn_cast<ExtractValueInst>(&instruction);
    return part ? FindInsertedValue(part->getAggregateOperand(), part->getIndices()) : nullptr;
  });
}

void expand_vector_casts(Function &function) {
  replace_instructions(function, [](IRBuilderBase &builder, Instruction &instruction) -> Value * {
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
      return call->getIntrinsicID() == Intrinsic::arithmetic_fence
                 ? call->getArgOperand(0) // Nothing reassociates now.
                 : reduce_in_order(builder, *call);
    if (isa<LoadInst, StoreInst>(instruction))
      return access_as_bits(builder, instruction);
    auto *cast = dyn_cast<BitCastInst>(&instruction);
    if (!cast || (!cast->getSrcTy()->isVectorTy() && !cast->getDestTy()->isVectorTy()))
      return nullptr;
    IntegerType *all = builder.getIntNTy(cast->getType()->getPrimitiveSizeInBits());
    return from_bits(builder, as_bits(builder, cast->getOperand(0), all), cast->getType());
  });
}

} // namespace falx::compiler::spirv
