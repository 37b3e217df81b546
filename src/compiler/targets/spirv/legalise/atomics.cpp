// Leaves only the atomics that every device has: those of integers, outside private memory.
//
//   atomicrmw fadd %p, %x    becomes    do old = *p; while (!compare_exchange(p, bits(old), bits(old + x)))
#include "kernel/atomics.hpp"
#include "targets/spirv/legalise/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

bool has_instruction(const AtomicRMWInst &update) {
  using enum AtomicRMWInst::BinOp;
  return is_contained({Xchg, Add, Sub, And, Or, Xor, Min, Max, UMin, UMax}, update.getOperation());
}

Value *update_in_loop(AtomicRMWInst &update, IntegerType *bits) {
  IRBuilder<> builder(&update);
  Value *address = update.getPointerOperand();
  LoadInst *first = builder.CreateAlignedLoad(bits, address, update.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());
  BasicBlock *before = update.getParent(), *loop = SplitBlock(before, &update),
             *after = SplitBlock(loop, &update);
  loop->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(loop);
  PHINode *expected = builder.CreatePHI(bits, 2);
  Value *old = builder.CreateBitCast(expected, update.getType());
  Value *wanted = builder.CreateBitCast(
      buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand()), bits);
  Value *seen = builder.CreateExtractValue(
      builder.CreateAtomicCmpXchg(address, expected, wanted, update.getAlign(), update.getOrdering(),
                                  AtomicOrdering::Monotonic, update.getSyncScopeID()),
      0);
  builder.CreateCondBr(builder.CreateICmpEQ(seen, expected), after, loop);
  expected->addIncoming(first, before);
  expected->addIncoming(seen, loop);
  return old;
}

/// The same operation on the bits of a floating-point number or a pointer.
Value *on_bits(IRBuilderBase &builder, Instruction &atomic, IntegerType *bits) {
  Type *type = atomic.getAccessType();
  const auto operand = [&](unsigned index) {
    return builder.CreateBitOrPointerCast(atomic.getOperand(index), bits);
  };
  if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&atomic)) {
    Value *expected = operand(1), *desired = operand(2);
    Value *outcome = builder.CreateAtomicCmpXchg(atomic.getOperand(0), expected, desired,
                                                 exchange->getAlign(), exchange->getSuccessOrdering(),
                                                 exchange->getFailureOrdering(), exchange->getSyncScopeID());
    Value *old = builder.CreateIntToPtr(builder.CreateExtractValue(outcome, 0), type);
    Value *pair = builder.CreateInsertValue(PoisonValue::get(atomic.getType()), old, 0);
    return builder.CreateInsertValue(pair, builder.CreateExtractValue(outcome, 1), 1);
  }
  Instruction *copy = atomic.clone();
  copy->dropUnknownNonDebugMetadata();
  if (!isa<LoadInst>(atomic)) {
    const unsigned index = isa<StoreInst>(atomic) ? 0 : 1;
    copy->setOperand(index, operand(index));
  }
  if (isa<StoreInst>(atomic))
    return builder.Insert(copy);
  copy->mutateType(bits);
  return builder.CreateBitOrPointerCast(builder.Insert(copy), type);
}

} // namespace

void lower_atomics(Function &function) {
  const auto is_atomic_access = [](const Instruction &each) {
    return each.isAtomic() && !isa<FenceInst>(each);
  };
  for (Instruction &each : make_early_inc_range(instructions(function)))
    if (is_atomic_access(each) &&
        each.getOperand(isa<StoreInst>(each) ? 1 : 0)->getType()->getPointerAddressSpace() == private_space)
      drop_atomicity(each);

  replace_instructions(function, [&](IRBuilderBase &builder, Instruction &atomic) -> Value * {
    if (!is_atomic_access(atomic))
      return nullptr;
    IntegerType *bits = builder.getIntNTy(function.getDataLayout().getTypeSizeInBits(atomic.getAccessType()));
    if (auto *update = dyn_cast<AtomicRMWInst>(&atomic); update && !has_instruction(*update))
      return update_in_loop(*update, bits);
    return atomic.getAccessType() == bits ? nullptr : on_bits(builder, atomic, bits);
  });
}

} // namespace falx::compiler::spirv
