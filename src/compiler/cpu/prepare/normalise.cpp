// Brings a kernel into the form that the other steps understand: scalar operations, two-way branches and
// reducible loops. Short loops are unrolled first, so that small private arrays become registers and shuffles
// get constant operands.
//
//   memcpy(%to, %from, 12)     =>   three loads and three stores of i32
//   fadd <2 x float> %a, %b    =>   two fadds
//   or disjoint %i, 1          =>   add nuw nsw %i, 1
#include "cpu/analysis/control_flow.hpp"
#include "cpu/analysis/pseudo.hpp"
#include "cpu/prepare/steps.hpp"
#include "kernel/helpers.hpp"
#include "support/aliasing.hpp"
#include "support/pipeline.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr std::uint64_t most_unrolled_elements = 16;

void bound_ids(Function &kernel, const plan &chosen) {
  const auto bound = [](CallBase &call, unsigned low, unsigned end) {
    call.addRangeRetAttr(ConstantRange(APInt(32, low), APInt(32, end)));
    return nullptr;
  };
  const unsigned items = chosen.group_size() ? chosen.group_size() : abi::max_group_size;
  replace_calls(kernel, primitive::sub_group_width,
                [&](CallBase &call) { return ConstantInt::get(call.getType(), chosen.width); });
  replace_calls(kernel, primitive::lane, [&](CallBase &call) { return bound(call, 0, chosen.width); });
  replace_calls(kernel, primitive::sub_group_id,
                [&](CallBase &call) { return bound(call, 0, divideCeil(items, chosen.width)); });
  replace_calls(kernel, primitive::local_id, [&](CallBase &call) {
    const unsigned size = chosen.local[constant_operand(call, 0)];
    return bound(call, 0, size ? size : abi::max_group_size);
  });
  replace_calls(kernel, primitive::local_size, [&](CallBase &call) -> Value * {
    const unsigned size = chosen.local[constant_operand(call, 0)];
    return size ? ConstantInt::get(call.getType(), size)
                : static_cast<Value *>(bound(call, 1, abi::max_group_size + 1));
  });
  replace_calls(kernel, primitive::read_only, [](CallBase &call) { return call.getArgOperand(0); });
}

/// Each copy of a barrier would become a loop of its own.
void keep_barrier_loops(Function &kernel) {
  const control_flow flow(kernel);
  for (const CallBase *barrier : calls_of(kernel, primitive::barrier))
    for (Loop *loop = flow.loop_of(barrier->getParent()); loop; loop = loop->getParentLoop())
      loop->setLoopAlreadyUnrolled();
}

/// The size of the pieces to copy: the elements of a private array, which keeps it fit for interleaving.
std::uint64_t unit_of(const MemIntrinsic &call, std::uint64_t length) {
  const auto *copy = dyn_cast<MemTransferInst>(&call);
  std::uint64_t unit = commonAlignment(call.getDestAlign().valueOrOne(), length).value();
  if (copy)
    unit = std::min(unit, copy->getSourceAlign().valueOrOne().value());
  for (const Value *pointer : {call.getDest(), copy ? copy->getSource() : call.getDest()})
    if (const auto *array = dyn_cast<AllocaInst>(getUnderlyingObject(pointer))) {
      Type *element = array->getAllocatedType();
      while (element->getNumContainedTypes() != 0)
        element = element->getContainedType(0);
      return std::min<std::uint64_t>({unit, 8, PowerOf2Ceil(call.getDataLayout().getTypeAllocSize(element))});
    }
  return std::min<std::uint64_t>(unit, 4);
}

void expand(MemIntrinsic &call) {
  const auto *length = dyn_cast<ConstantInt>(call.getLength());
  if (!length || length->isZero() || call.isVolatile() || isa<MemMoveInst>(call))
    return;
  const std::uint64_t unit = std::max<std::uint64_t>(unit_of(call, length->getZExtValue()), 1);
  const std::uint64_t count = length->getZExtValue() / unit;
  const auto *copy = dyn_cast<MemTransferInst>(&call);
  const bool is_private = memory_of(call.getDest()) == memory_kind::private_ ||
                          (copy && memory_of(copy->getSource()) == memory_kind::private_);
  if (count > most_unrolled_elements && !is_private)
    return;

  IRBuilder<> builder(&call);
  Type *type = builder.getIntNTy(8 * unit);
  const auto fetch = [&](Value *index) -> Value * {
    if (copy)
      return builder.CreateAlignedLoad(type, builder.CreateInBoundsGEP(type, copy->getSource(), index),
                                       Align(unit));
    return builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), type),
                             builder.getInt(APInt::getSplat(8 * unit, APInt(8, 1))));
  };
  const auto put = [&](Value *index, Value *value) {
    builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, call.getDest(), index), Align(unit));
  };
  if (count > most_unrolled_elements) {
    gather_variables(*call.getFunction()); // The loop may split the first block.
    const auto [body, index] = SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), call.getIterator());
    builder.SetInsertPoint(body);
    put(index, fetch(index));
  } else {
    const auto values =
        map_to_vector(seq(count), [&](std::uint64_t i) { return fetch(builder.getInt64(i)); });
    for (const auto &[i, value] : enumerate(values))
      put(builder.getInt64(i), value);
  }
  call.eraseFromParent();
}

/// The calling convention packs small structs this way, and LLVM's scalariser leaves such casts alone.
void expand(BitCastInst &cast) {
  auto *from = dyn_cast<FixedVectorType>(cast.getSrcTy());
  auto *to = dyn_cast<FixedVectorType>(cast.getDestTy());
  if (!from == !to)
    return;
  IRBuilder<> builder(&cast);
  auto *parts = llvm::cast<FixedVectorType>(VectorType::getInteger(from ? from : to));
  const unsigned bits = parts->getScalarSizeInBits();
  Type *whole = builder.getIntNTy(bits * parts->getNumElements());
  Value *input = builder.CreateBitCast(cast.getOperand(0), from ? parts : whole);
  Value *result = Constant::getNullValue(from ? whole : parts);
  for (unsigned i = 0; i < parts->getNumElements(); ++i)
    if (from) {
      Value *part = builder.CreateZExt(builder.CreateExtractElement(input, i), whole);
      result = builder.CreateOr(builder.CreateShl(part, i * bits), result);
    } else {
      Value *part = builder.CreateTrunc(builder.CreateLShr(input, i * bits), parts->getElementType());
      result = builder.CreateInsertElement(result, part, i);
    }
  cast.replaceAllUsesWith(builder.CreateBitCast(result, cast.getType()));
  cast.eraseFromParent();
}

/// Kernels have no `errno`, so a C function of numbers alone has no effect.
bool is_pure_math(const CallInst &call) {
  return call.getCalledFunction() && !call.getCalledFunction()->isIntrinsic() && !helper_called_by(call) &&
         call.getType()->isFloatingPointTy() &&
         none_of(call.args(), [](const Use &argument) { return argument->getType()->isPointerTy(); });
}

/// LLVM may ask for an id or a base on each side of a branch. The phi of the answers would count as varying.
void merge_repeated_calls(PHINode &phi) {
  const auto *first = dyn_cast<CallInst>(phi.getIncomingValue(0));
  const std::optional<primitive> called = first ? called_primitive(*first) : std::nullopt;
  const auto is_the_same = [&](const Value *input) {
    return isa<CallInst>(input) && cast<CallInst>(input)->isIdenticalTo(first);
  };
  if (!called || is_collective(*called) || !all_of(phi.incoming_values(), is_the_same))
    return;
  phi.replaceAllUsesWith(IRBuilder<>(&*phi.getParent()->getFirstInsertionPt()).Insert(first->clone()));
  phi.eraseFromParent();
}

void simplify(Instruction &instruction) {
  if (auto *phi = dyn_cast<PHINode>(&instruction))
    return merge_repeated_calls(*phi);
  if (auto *memory = dyn_cast<MemIntrinsic>(&instruction))
    return expand(*memory);
  if (auto *cast = dyn_cast<BitCastInst>(&instruction))
    return expand(*cast);
  // What is assumed of the lanes that get here need not hold for the others.
  if (isa<AssumeInst, LifetimeIntrinsic, NoAliasScopeDeclInst>(instruction)) {
    instruction.eraseFromParent();
    return;
  }
  // Scopes promise nothing about accesses by other work-items, and `restrict` is common on shared arrays.
  instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
  instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
  if (auto *call = dyn_cast<CallInst>(&instruction); call && is_pure_math(*call))
    call->setDoesNotAccessMemory();
  if (auto *part = dyn_cast<ExtractValueInst>(&instruction))
    if (auto *whole = dyn_cast<Instruction>(part->getAggregateOperand()))
      part->moveBefore(*whole->getInsertionPointAfterDef());
  if (const auto *bits = dyn_cast<PossiblyDisjointInst>(&instruction); bits && bits->isDisjoint()) {
    BinaryOperator *sum = BinaryOperator::CreateNSWAdd(bits->getOperand(0), bits->getOperand(1));
    sum->setHasNoUnsignedWrap();
    ReplaceInstWithInst(&instruction, sum);
  }
}

/// Whether items may hand memory to each other at `instruction`, and so begin to use it with another type.
bool synchronises(const Instruction &instruction) {
  const std::optional<primitive> called = called_primitive(instruction);
  if (called || !instruction.isAtomic())
    return called && is_collective(*called);
  if (getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread)
    return false; // Such a fence stays to the end.
  // Unlike those to global memory, these become plain accesses.
  return isa<FenceInst>(instruction) ||
         memory_of(instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0)) == memory_kind::local;
}

/// A barrier keeps LLVM from reordering accesses whose types say that they cannot alias. Later steps leave no
/// instruction in its place, so the types must go as well.
void forget_types_if_shared(Function &kernel) {
  if (any_of(instructions(kernel), synchronises))
    forget_types(kernel);
}

/// Lets a failed check fall through to where a passed one goes, so that it parts the lanes only briefly.
void rejoin_traps(Function &kernel) {
  for (BasicBlock *trap : to_vector(make_pointer_range(kernel))) {
    if (!isa<UnreachableInst>(trap->getTerminator()) || isa<PHINode>(trap->front()))
      continue;
    for (BasicBlock *check : to_vector(predecessors(trap))) {
      auto *branch = cast<BranchInst>(check->getTerminator());
      if (branch->isUnconditional() || branch->getSuccessor(0) == branch->getSuccessor(1))
        continue;
      BasicBlock *passed = branch->getSuccessor(branch->getSuccessor(0) == trap ? 1 : 0);
      if (isa<UnreachableInst>(passed->getTerminator()))
        continue;
      ValueToValueMapTy copies;
      BasicBlock *failed = CloneBasicBlock(trap, copies, ".own", &kernel);
      remapInstructionsInBlocks({failed}, copies);
      ReplaceInstWithInst(failed->getTerminator(), BranchInst::Create(passed));
      branch->replaceSuccessorWith(trap, failed);
      for (PHINode &phi : passed->phis())
        phi.addIncoming(phi.getIncomingValueForBlock(check), failed);
    }
  }
}

} // namespace

void normalise(Function &kernel, const plan &chosen) {
  Module &module = *kernel.getParent();
  bound_ids(kernel, chosen);
  keep_barrier_loops(kernel);
  run_passes(module,
             "function(instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),"
             "loop(loop-unroll-full),sroa<modify-cfg>,early-cse<memssa>,mldst-motion<split-footer-bb>,"
             "instcombine<no-verify-fixpoint>,"
             "simplifycfg<bonus-inst-threshold=6>,lower-switch,fix-irreducible)");
  if (!chosen.fallback && chosen.enabled("unrolling"))
    hoist_repeated_walks(kernel);
  for (Instruction *instruction : to_vector(make_pointer_range(instructions(kernel))))
    simplify(*instruction);
  run_passes(module, "function(scalarizer<load-store>,instsimplify,dce)");
  forget_types_if_shared(kernel);
  rejoin_traps(kernel);
  canonicalise(kernel);
}

} // namespace falx::compiler::cpu
