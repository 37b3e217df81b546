// Lets most items skip an atomic minimum or maximum at which the whole launch meets.
//
//   atomic_min(p, x)    becomes    if (x < atomic_load(p)) atomic_min(p, x)
//
// The updates of one address take turns, but its loads do not. A relaxed update that would change nothing is
// as good as a load.
#include "gpu/interface/entry.hpp"
#include "gpu/tune/steps.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

/// How the operand must compare with the old value to replace it.
std::optional<CmpInst::Predicate> improvement_of(const AtomicRMWInst &update) {
  switch (update.getOperation()) {
  case AtomicRMWInst::Min:
    return CmpInst::ICMP_SLT;
  case AtomicRMWInst::Max:
    return CmpInst::ICMP_SGT;
  case AtomicRMWInst::UMin:
    return CmpInst::ICMP_ULT;
  case AtomicRMWInst::UMax:
    return CmpInst::ICMP_UGT;
  default:
    return std::nullopt;
  }
}

bool is_same_for_all(const Value &address) {
  const auto *base = dyn_cast<Instruction>(address.stripInBoundsConstantOffsets());
  return base && parameter_read_by(*base);
}

void look_first(AtomicRMWInst &update, CmpInst::Predicate improves) {
  IRBuilder<> builder(&update);
  LoadInst *old = builder.CreateAlignedLoad(update.getType(), update.getPointerOperand(), update.getAlign());
  old->setAtomic(AtomicOrdering::Monotonic, update.getSyncScopeID());
  Instruction *needed =
      SplitBlockAndInsertIfThen(builder.CreateICmp(improves, update.getValOperand(), old), &update, false);
  PHINode *result = IRBuilder<>(&update).CreatePHI(update.getType(), 2);
  update.replaceAllUsesWith(result);
  update.moveBefore(needed->getIterator());
  result->addIncoming(old, old->getParent());
  result->addIncoming(&update, update.getParent());
}

} // namespace

void filter_extremes(Function &entry) {
  for (Instruction *instruction :
       to_vector(make_pointer_range(make_filter_range(instructions(entry), IsaPred<AtomicRMWInst>)))) {
    auto &update = cast<AtomicRMWInst>(*instruction);
    if (const std::optional<CmpInst::Predicate> improves = improvement_of(update);
        improves && update.getOrdering() == AtomicOrdering::Monotonic && !update.isVolatile() &&
        is_same_for_all(*update.getPointerOperand()))
      look_first(update, *improves);
  }
}

} // namespace falx::compiler::gpu
