#include "cpu/widen/vector_builder.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr Align vector_alignment = Align::Constant<64>();

/// The scalars that a result consists of.
SmallVector<Type *, 2> fields_of(Type *type) {
  if (const auto *fields = dyn_cast<StructType>(type))
    return SmallVector<Type *, 2>(fields->elements());
  return SmallVector<Type *, 2>(type->isVoidTy() ? 0 : 1, type);
}

/// Vectors of odd integers are packed in memory, so their lanes have no addresses.
Type *stored_type(Type *type) {
  const unsigned bits = type->getScalarSizeInBits();
  return type->isIntOrIntVectorTy() ? type->getWithNewBitWidth(PowerOf2Ceil(std::max(bits, 8U))) : type;
}

} // namespace

vector_builder::vector_builder(Function &kernel, const plan &chosen)
    : IRBuilder(kernel.getContext()), chosen(chosen), shapes(kernel, chosen.width), width(chosen.width),
      kernel_(kernel) {}

Value *vector_builder::scalar(Value *value) const {
  return isa<Instruction>(value) ? translations_.at(value) : value;
}

Value *vector_builder::vector(Value *value) {
  const shape lanes = shapes.of(value);
  return lanes.varying ? translations_.at(value) : spread(scalar(value), lanes);
}

Type *vector_builder::vector_type(Type *type) const {
  if (!type->isStructTy())
    return FixedVectorType::get(type, width);
  return StructType::get(type->getContext(),
                         map_to_vector(fields_of(type), [&](Type *field) { return vector_type(field); }));
}

Value *vector_builder::advance(Value *base, Value *offset) {
  if (base->getType()->isPointerTy())
    return CreatePtrAdd(base, offset);
  return CreateAdd(offset->getType()->isVectorTy() ? CreateVectorSplat(width, base) : base,
                   CreateTrunc(offset, offset->getType()->getWithNewType(base->getType())));
}

Value *vector_builder::advance(Value *base, std::int64_t offset) {
  return offset == 0 ? base : advance(base, getInt64(offset));
}

Value *vector_builder::spread(Value *base, const shape &lanes) {
  if (lanes.uniform())
    return CreateVectorSplat(width, base);
  return advance(base, ConstantDataVector::get(getContext(), to_vector_of<std::uint64_t>(lanes.offsets)));
}

Value *vector_builder::no_wrap(Value *base, const shape &lanes, bool is_signed) {
  if (lanes.cannot_wrap())
    return getTrue();
  const auto [least, most] = std::ranges::minmax(lanes.offsets);
  if (!isUIntN(base->getType()->getScalarSizeInBits(), static_cast<std::uint64_t>(most) - least))
    return getFalse();
  return CreateICmp(is_signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, advance(base, least),
                    advance(base, most));
}

Value *vector_builder::bits(Value *flags) {
  return CreateBitCast(flags, getIntNTy(cast<FixedVectorType>(flags->getType())->getNumElements()));
}

Value *vector_builder::all(Value *flags) {
  Value *set = bits(flags);
  return CreateICmpEQ(set, Constant::getAllOnesValue(set->getType()));
}

Value *vector_builder::all_active(Value *flags) { return all(keep_active(flags, getTrue())); }

Value *vector_builder::keep_active(Value *lanes, Value *filler) {
  return mask ? CreateSelect(mask, lanes, CreateVectorSplat(width, filler)) : lanes;
}

Value *vector_builder::first_active() {
  return mask ? CreateBinaryIntrinsic(Intrinsic::cttz, CreateZExt(bits(mask), getInt32Ty()), getTrue())
              : getInt32(0);
}

Value *vector_builder::last_active() {
  if (!mask)
    return getInt32(width - 1);
  return CreateXor(CreateBinaryIntrinsic(Intrinsic::ctlz, CreateZExt(bits(mask), getInt32Ty()), getTrue()),
                   31);
}

Instruction *vector_builder::copy_for(Instruction &original, function_ref<Value *(Value *)> operand) {
  Instruction *copy = original.clone();
  for (Use &use : copy->operands())
    use = operand(use);
  return Insert(copy, original.getName());
}

Value *vector_builder::in_lane(Value *value, Value *lane, function_ref<Value *(Value *)> extract) {
  const shape lanes = shapes.of(value);
  if (lanes.uniform())
    return scalar(value);
  if (const auto *fixed = dyn_cast<ConstantInt>(lane); fixed && lanes.spread())
    return advance(scalar(value), lanes.offset(fixed->getZExtValue()));
  if (const auto stride = lanes.stride())
    return advance(scalar(value), CreateMul(CreateZExt(lane, getInt64Ty()), getInt64(*stride)));
  // An address is cheaper to compute again from its index than to extract.
  if (isa<GetElementPtrInst, SExtInst, ZExtInst>(value))
    return copy_for(*cast<Instruction>(value), [&](Value *input) { return in_lane(input, lane, extract); });
  return extract(value);
}

Value *vector_builder::in_lane(Value *value, Value *lane) {
  return in_lane(value, lane, [&](Value *whole) { return CreateExtractElement(vector(whole), lane); });
}

BasicBlock *vector_builder::new_block(const Twine &name) {
  return BasicBlock::Create(getContext(), name, &kernel_, GetInsertBlock()->getNextNode());
}

Value *vector_builder::scratch(Type *like, unsigned count) {
  AllocaInst *memory = new_variable(kernel_, ArrayType::get(like, count), "lanes");
  memory->setAlignment(vector_alignment);
  return memory;
}

Value *vector_builder::choose(Value *condition, emitter usual, emitter otherwise) {
  if (!condition || isa<ConstantInt>(condition))
    return condition == getFalse() ? otherwise() : usual();
  BasicBlock *join = new_block("either");
  std::array sides = {new_block("unusual"), new_block("usual")};
  CreateCondBr(condition, sides[1], sides[0], MDBuilder(getContext()).createBranchWeights(15, 1));
  std::array<Value *, 2> results = {};
  for (const unsigned side : {1, 0}) {
    SetInsertPoint(sides[side]);
    results[side] = side ? usual() : otherwise();
    sides[side] = CreateBr(join)->getParent();
  }
  SetInsertPoint(join);
  if (!results[0] || !results[1] || results[0]->getType()->isVoidTy())
    return nullptr;
  PHINode *result = CreatePHI(results[0]->getType(), 2);
  for (const unsigned side : {1, 0})
    result->addIncoming(results[side], sides[side]);
  return result;
}

Value *vector_builder::spill(Value *value, Instruction *before) {
  const InsertPointGuard guard(*this);
  if (before)
    SetInsertPoint(before);
  Value *lanes = vector(value);
  Value *memory = scratch(stored_type(lanes->getType()));
  CreateAlignedStore(CreateZExt(lanes, stored_type(lanes->getType())), memory, vector_alignment);
  return memory;
}

Value *vector_builder::load_lane(Value *memory, Type *type, Value *lane) {
  return CreateTrunc(CreateLoad(stored_type(type), CreateGEP(stored_type(type), memory, lane)), type);
}

Value *vector_builder::unrolled(Instruction &original) {
  // A load takes half the work of an extraction from a register.
  DenseMap<Value *, Value *> spilled;
  Value *result = original.use_empty() ? nullptr : PoisonValue::get(vector_type(original.getType()));
  for (unsigned lane = 0; lane < width; ++lane) {
    const auto extract = [&](Value *value) {
      Value *&memory = spilled[value];
      if (!memory)
        memory = spill(value, nullptr);
      return load_lane(memory, value->getType(), getInt32(lane));
    };
    Value *one = copy_for(original, [&](Value *input) { return in_lane(input, getInt32(lane), extract); });
    if (result)
      result = CreateInsertElement(result, one, lane);
  }
  return result;
}

Value *vector_builder::each_lane(Instruction &original) {
  const bool cheap =
      isa<LoadInst, StoreInst>(original) ||
      (isa<AtomicRMWInst>(original) && getAtomicSyncScopeID(&original) == SyncScope::SingleThread);
  if (!mask && cheap && !chosen.fallback)
    return unrolled(original);

  BasicBlock *done = new_block("lanes.done");
  BasicBlock *body = new_block("lane");
  Value *wanted = mask ? CreateZExt(bits(mask), getInt32Ty()) : getInt32(maskTrailingOnes<unsigned>(width));
  Instruction *before = CreateCondBr(CreateIsNull(wanted), done, body);
  SetInsertPoint(body);
  PHINode *left = CreatePHI(getInt32Ty(), 2, "left");
  Value *lane = CreateBinaryIntrinsic(Intrinsic::cttz, left, getTrue());

  const auto extract = [&](Value *value) { return load_lane(spill(value, before), value->getType(), lane); };
  Value *one = copy_for(original, [&](Value *input) { return in_lane(input, lane, extract); });
  const auto fields = original.use_empty() ? SmallVector<Type *, 2>() : fields_of(original.getType());
  const bool is_struct = original.getType()->isStructTy();
  SmallVector<Value *, 2> results;
  for (const auto &[index, field] : enumerate(fields)) {
    results.push_back(scratch(vector_type(stored_type(field))));
    CreateStore(CreateZExt(is_struct ? CreateExtractValue(one, index) : one, stored_type(field)),
                CreateGEP(stored_type(field), results.back(), lane));
  }
  Value *rest = CreateAnd(left, CreateSub(left, getInt32(1)));
  left->addIncoming(wanted, before->getParent());
  left->addIncoming(rest, body);
  CreateCondBr(CreateIsNull(rest), done, body);

  SetInsertPoint(done);
  Value *result = fields.empty() ? nullptr : PoisonValue::get(vector_type(original.getType()));
  for (const auto &[index, field] : enumerate(fields)) {
    Value *lanes =
        CreateTrunc(CreateAlignedLoad(vector_type(stored_type(field)), results[index], vector_alignment),
                    vector_type(field));
    result = is_struct ? CreateInsertValue(result, lanes, index) : lanes;
  }
  return result;
}

} // namespace falx::compiler::cpu
