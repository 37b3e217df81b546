// Makes addresses regular that are computed from `int` indices.
//
// Lanes of a regular 32-bit value might wrap around, so its extension is not regular. But arithmetic that
// promises not to overflow can be done in 64 bits instead, and only the ids, which are aligned, extended:
//
//   sext (add nsw %id, %n)    =>    add (sext %id), (sext %n)
//
// Extensions that remain are tested where they are used in an address.
#include "cpu/analysis/divergence.hpp"
#include "cpu/analysis/pseudo.hpp"
#include "cpu/prepare/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace falx::compiler::cpu {
namespace {

/// The upper 32 bits of a 64-bit value, if its lower ones are plainly zero.
Value *upper_half(IRBuilderBase &builder, Value *value) {
  Value *left = nullptr;
  Value *right = nullptr;
  const APInt *constant = nullptr;
  const auto lower = [&](Value *whole) { return builder.CreateTrunc(whole, builder.getInt32Ty()); };
  if (match(value, m_APInt(constant)) && constant->countr_zero() >= 32)
    return builder.getInt32(constant->getZExtValue() >> 32);
  if (match(value, m_Shl(m_Value(left), m_APInt(constant))) && constant->uge(32) && constant->ult(64))
    return builder.CreateShl(lower(left), constant->getZExtValue() - 32);
  if (match(value, m_Mul(m_Value(left), m_Value(right))))
    if (Value *factor = upper_half(builder, right))
      return builder.CreateMul(lower(left), factor);
  if (match(value, m_CombineOr(m_Add(m_Value(left), m_Value(right)), m_Sub(m_Value(left), m_Value(right)))))
    if (Value *first = upper_half(builder, left))
      if (Value *second = upper_half(builder, right))
        return builder.CreateBinOp(cast<BinaryOperator>(value)->getOpcode(), first, second);
  return nullptr;
}

/// LLVM writes the extension of a truncated value with shifts or a mask.
Value *as_extension(Instruction &instruction) {
  if (!instruction.getType()->isIntegerTy(64))
    return nullptr;
  IRBuilder<> builder(&instruction);
  Value *operand = nullptr;
  const APInt *amount = nullptr;
  if (match(&instruction, m_And(m_Value(operand), m_SpecificInt(0xffffffff))))
    return builder.CreateZExt(builder.CreateTrunc(operand, builder.getInt32Ty()), instruction.getType());
  if (match(&instruction, m_AShr(m_Value(operand), m_APInt(amount))) && amount->ule(32))
    if (Value *half = upper_half(builder, operand))
      return builder.CreateShl(builder.CreateSExt(half, instruction.getType()), 32 - amount->getZExtValue());
  return nullptr;
}

class extender {
public:
  extender(const divergence &shapes, bool is_signed, Type *wide)
      : shapes_(shapes), signed_(is_signed), wide_(wide) {}

  /// Null unless the result is regular.
  Value *try_extend(Value *value) {
    SmallPtrSet<const Value *, 8> seen;
    return stays_regular(value, seen) ? extend(value) : nullptr;
  }

private:
  bool is_leaf(const Value *value) const { return shapes_.of(value).in_one_block(); }

  bool stays_regular(const Value *value, SmallPtrSetImpl<const Value *> &seen) const {
    if (is_leaf(value) || !seen.insert(value).second)
      return true;
    const auto *arithmetic = dyn_cast<OverflowingBinaryOperator>(value);
    const bool exact =
        arithmetic && (signed_ ? arithmetic->hasNoSignedWrap() : arithmetic->hasNoUnsignedWrap());
    return shapes_.of(value).spread() && (exact || isa<PHINode, SelectInst>(value)) &&
           all_of(cast<User>(value)->operand_values(),
                  [&](const Value *input) { return stays_regular(input, seen); });
  }

  Value *extend(Value *value) {
    if (Value *known = extended_.lookup(value))
      return known;
    IRBuilder<> builder(value->getContext());
    auto *instruction = dyn_cast<Instruction>(value);
    if (instruction)
      builder.SetInsertPoint(*instruction->getInsertionPointAfterDef());
    if (is_leaf(value))
      return extended_[value] = builder.CreateIntCast(value, wide_, signed_);
    if (auto *phi = dyn_cast<PHINode>(value)) {
      PHINode *wide = PHINode::Create(wide_, 2, phi->getName() + ".wide", phi->getIterator());
      extended_[value] = wide;
      for (const auto &[input, from] : zip(phi->incoming_values(), phi->blocks()))
        wide->addIncoming(extend(input), from);
      return wide;
    }
    auto *select = dyn_cast<SelectInst>(value);
    Value *left = extend(instruction->getOperand(select ? 1 : 0));
    Value *right = extend(instruction->getOperand(select ? 2 : 1));
    builder.SetInsertPoint(instruction);
    Value *&result = extended_[value];
    if (!result)
      result = select ? builder.CreateSelect(select->getCondition(), left, right)
                      : builder.CreateBinOp(cast<BinaryOperator>(value)->getOpcode(), left, right);
    return result;
  }

  const divergence &shapes_;
  bool signed_;
  Type *wide_;
  DenseMap<Value *, Value *> extended_;
};

} // namespace

void extend_indices(Function &kernel, const plan &chosen) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel)))
    if (Value *plain = as_extension(instruction))
      instruction.replaceAllUsesWith(plain);

  const divergence shapes(kernel, chosen.width);
  Type *wide = Type::getInt64Ty(kernel.getContext());
  extender as_signed(shapes, true, wide);
  extender as_unsigned(shapes, false, wide);
  for (Instruction *cast : to_vector(make_pointer_range(instructions(kernel)))) {
    if (!isa<SExtInst, ZExtInst>(cast) || cast->getType() != wide || !shapes.of(cast).varying ||
        !shapes.of(cast->getOperand(0)).spread())
      continue;
    Value *regular =
        isa<SExtInst>(cast) || cast->hasNonNeg() ? as_signed.try_extend(cast->getOperand(0)) : nullptr;
    if (!regular && isa<ZExtInst>(cast))
      regular = as_unsigned.try_extend(cast->getOperand(0));
    if (regular)
      cast->replaceAllUsesWith(regular);
  }
}

} // namespace falx::compiler::cpu
