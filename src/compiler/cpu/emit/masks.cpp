// Keeps masks as AVX2 instructions make and take them: with one integer for each lane, all ones or all zeros.
//
// LLVM's code generator packs a vector of i1 into 128 bits whenever it leaves a block or meets another, and
// unpacks it at each use. This step runs last, as any other pass would undo it.
//
//   %m = and <16 x i1> %a, %b              %m = and <16 x i32> (sext %a), (sext %b)
//   ... select %m, %x, %y            =>    ... select (icmp slt %m, 0), %x, %y
#include "cpu/emit/steps.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace falx::compiler::cpu {
namespace {

constexpr unsigned register_bits = 256;

unsigned lanes_of(const Value *value) { return cast<FixedVectorType>(value->getType())->getNumElements(); }

bool is_mask(const Value *value) {
  return value->getType()->isVectorTy() && value->getType()->isIntOrIntVectorTy(1) &&
         lanes_of(value) % 8 == 0;
}

bool is_logic(const Instruction *instruction) {
  return is_mask(instruction) &&
         (instruction->isBitwiseLogicOp() || isa<PHINode, SelectInst, FreezeInst>(instruction));
}

/// The size of the values that most masks come from or choose between.
unsigned usual_lane_bits(Function &function) {
  int balance = 0;
  for (const Instruction &instruction : instructions(function))
    if (isa<SelectInst, FCmpInst>(instruction) && instruction.getType()->isVectorTy() &&
        !is_logic(&instruction))
      balance += instruction.getOperand(1)->getType()->getScalarSizeInBits() == 64 ? 1 : -1;
  return balance > 0 ? 64 : 32;
}

class mask_widener {
public:
  explicit mask_widener(Function &function) : function_(function), bits_(usual_lane_bits(function)) {}

  void run() {
    SmallVector<Instruction *> logic;
    SmallVector<Use *> uses;
    for (Instruction &user : instructions(function_)) {
      if (is_logic(&user))
        logic.push_back(&user);
      else
        for (Use &use : user.operands())
          if (const auto *mask = dyn_cast<Instruction>(use);
              mask && is_mask(mask) &&
              (is_logic(mask) || mask->getParent() != user.getParent() || isa<BitCastInst>(user)))
            uses.push_back(&use);
    }
    for (Use *use : uses)
      serve(*use);
    for (Instruction *old : logic) {
      old->replaceAllUsesWith(PoisonValue::get(old->getType()));
      old->eraseFromParent();
    }
  }

private:
  /// The fence costs nothing, and keeps the code generator from narrowing the logic again.
  Value *extend(IRBuilder<> &builder, Value *mask) const {
    Type *type = mask->getType()->getWithNewBitWidth(bits_);
    if (isa<Constant>(mask))
      return builder.CreateSExt(Constant::replaceUndefsWith(cast<Constant>(mask), builder.getFalse()), type);
    Type *real = type->getWithNewType(bits_ == 64 ? builder.getDoubleTy() : builder.getFloatTy());
    Value *lanes = builder.CreateBitCast(builder.CreateFreeze(builder.CreateSExt(mask, type)), real);
    return builder.CreateBitCast(builder.CreateArithmeticFence(lanes, real), type);
  }

  Value *combine(IRBuilder<> &builder, Instruction &logic) {
    Value *left = nullptr;
    Value *right = nullptr;
    if (isa<FreezeInst>(logic))
      return wide(logic.getOperand(0));
    if (isa<SelectInst>(logic) && !logic.getOperand(0)->getType()->isVectorTy())
      return builder.CreateSelect(logic.getOperand(0), wide(logic.getOperand(1)), wide(logic.getOperand(2)));
    if (match(&logic, m_LogicalAnd(m_Value(left), m_Value(right))))
      return builder.CreateAnd(wide(left), wide(right));
    if (match(&logic, m_LogicalOr(m_Value(left), m_Value(right))))
      return builder.CreateOr(wide(left), wide(right));
    Value *first = wide(logic.getOperand(0));
    if (!isa<SelectInst>(logic))
      return builder.CreateXor(first, wide(logic.getOperand(1)));
    return builder.CreateSelect(builder.CreateIsNeg(first), wide(logic.getOperand(1)),
                                wide(logic.getOperand(2)));
  }

  Value *wide(Value *mask) {
    if (Value *known = wide_.lookup(mask))
      return known;
    IRBuilder<> builder(mask->getContext());
    auto *instruction = dyn_cast<Instruction>(mask);
    if (auto *phi = dyn_cast<PHINode>(mask)) {
      PHINode *merged =
          PHINode::Create(mask->getType()->getWithNewBitWidth(bits_), 2, "", phi->getIterator());
      wide_[mask] = merged;
      for (const auto &[input, from] : zip(phi->incoming_values(), phi->blocks()))
        merged->addIncoming(wide(input), from);
      return merged;
    }
    const bool logic = instruction && is_logic(instruction);
    if (instruction)
      builder.SetInsertPoint(logic ? instruction : instruction->getNextNode());
    Value *result = logic ? combine(builder, *instruction) : extend(builder, mask);
    return wide_.try_emplace(mask, result).first->second;
  }

  /// One bit for each lane. To ask whether any or all are set, it is enough to combine the registers.
  void gather_bits(BitCastInst &cast) {
    IRBuilder<> builder(&cast);
    Value *mask = wide(cast.getOperand(0));
    const unsigned length = register_bits / bits_;
    const auto registers = map_to_vector(seq(lanes_of(mask) / length), [&](unsigned index) {
      return builder.CreateShuffleVector(mask, createSequentialMask(index * length, length, 0));
    });
    const auto signs = [&](Value *lanes) {
      return builder.CreateBitCast(builder.CreateIsNeg(lanes), builder.getIntNTy(length));
    };
    Value *bits = Constant::getNullValue(cast.getType());
    for (const auto &[index, lanes] : enumerate(registers))
      bits = builder.CreateOr(
          builder.CreateShl(builder.CreateZExt(signs(lanes), cast.getType()), index * length), bits);

    for (User *user : to_vector(cast.users())) {
      auto *test = dyn_cast<ICmpInst>(user);
      if (!test || !test->isEquality() || !match(test->getOperand(1), m_CombineOr(m_Zero(), m_AllOnes())))
        continue;
      const bool all = match(test->getOperand(1), m_AllOnes());
      Value *merged = registers.front();
      for (Value *lanes : drop_begin(registers))
        merged = all ? builder.CreateAnd(merged, lanes) : builder.CreateOr(merged, lanes);
      test->setOperand(0, signs(merged));
      test->setOperand(1, builder.getInt(all ? APInt::getAllOnes(length) : APInt::getZero(length)));
    }
    cast.replaceAllUsesWith(bits);
  }

  void serve(Use &use) {
    auto *user = cast<Instruction>(use.getUser());
    if (isa<BitCastInst>(user) && user->getType()->isIntegerTy())
      gather_bits(*cast<BitCastInst>(user));
    else
      use = IRBuilder<>(user).CreateIsNeg(wide(use));
  }

  Function &function_;
  unsigned bits_;
  DenseMap<Value *, Value *> wide_;
};

} // namespace

void widen_masks(Function &function) { mask_widener(function).run(); }

} // namespace falx::compiler::cpu
