#include "extract/isolate/atomics.hpp"

#include "extract/host/names.hpp"
#include "kernel/primitive.hpp"

#include <falx/abi/operations.hpp>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

template <class Enum> Enum operand_or(const CallInst &call, unsigned index, Enum fallback) {
  const auto *constant = dyn_cast<ConstantInt>(call.getArgOperand(index));
  return constant ? static_cast<Enum>(constant->getZExtValue()) : fallback;
}

/// The ordering in operand `index`, less what means nothing to an operation that only reads or only writes.
AtomicOrdering ordering_of(const CallInst &call, unsigned index, bool reads = true, bool writes = true) {
  const abi::order order = operand_or(call, index, abi::order::seq_cst);
  if (order == abi::order::seq_cst)
    return AtomicOrdering::SequentiallyConsistent;
  const bool acquires = reads && (order == abi::order::acquire || order == abi::order::acq_rel);
  const bool releases = writes && (order == abi::order::release || order == abi::order::acq_rel);
  if (acquires)
    return releases ? AtomicOrdering::AcquireRelease : AtomicOrdering::Acquire;
  return releases ? AtomicOrdering::Release : AtomicOrdering::Monotonic;
}

/// The scope is always the last operand.
SyncScope::ID scope_of(const CallInst &call) {
  const abi::scope scope = operand_or(call, call.arg_size() - 1, abi::scope::system);
  if (scope == abi::scope::system)
    return SyncScope::System;
  return call.getContext().getOrInsertSyncScopeID(scope == abi::scope::device ? device_scope
                                                                              : work_group_scope);
}

AtomicRMWInst::BinOp update_of(abi::operation operation, bool floating) {
  switch (operation) {
  case abi::operation::exchange:
    return AtomicRMWInst::Xchg;
  case abi::operation::add:
    return floating ? AtomicRMWInst::FAdd : AtomicRMWInst::Add;
  case abi::operation::subtract:
    return floating ? AtomicRMWInst::FSub : AtomicRMWInst::Sub;
  case abi::operation::bit_and:
    return AtomicRMWInst::And;
  case abi::operation::bit_or:
    return AtomicRMWInst::Or;
  case abi::operation::bit_xor:
    return AtomicRMWInst::Xor;
  case abi::operation::min:
    return floating ? AtomicRMWInst::FMin : AtomicRMWInst::Min;
  case abi::operation::max:
    return floating ? AtomicRMWInst::FMax : AtomicRMWInst::Max;
  case abi::operation::unsigned_min:
    return AtomicRMWInst::UMin;
  case abi::operation::unsigned_max:
    return AtomicRMWInst::UMax;
  }
  llvm_unreachable("not an operation");
}

Value *lower(CallInst &call, StringRef name) {
  IRBuilder<> builder(&call);
  const auto argument = [&](unsigned index) { return call.getArgOperand(index); };
  const auto natural = [](const Type *type) { return Align(type->getScalarSizeInBits() / 8); };
  if (name == "fence") {
    const AtomicOrdering ordering = ordering_of(call, 0);
    return ordering == AtomicOrdering::Monotonic ? nullptr : builder.CreateFence(ordering, scope_of(call));
  }
  if (name == "atomic_load") {
    LoadInst *load = builder.CreateAlignedLoad(call.getType(), argument(0), natural(call.getType()));
    load->setAtomic(ordering_of(call, 1, true, false), scope_of(call));
    return load;
  }
  if (name == "atomic_store") {
    StoreInst *store = builder.CreateAlignedStore(argument(1), argument(0), natural(argument(1)->getType()));
    store->setAtomic(ordering_of(call, 2, false, true), scope_of(call));
    return store;
  }
  if (name == "atomic_update") {
    const auto operation = static_cast<abi::operation>(constant_operand(call, 0));
    return builder.CreateAtomicRMW(update_of(operation, call.getType()->isFloatingPointTy()), argument(1),
                                   argument(2), natural(call.getType()), ordering_of(call, 3),
                                   scope_of(call));
  }
  Value *exchange =
      builder.CreateAtomicCmpXchg(argument(0), argument(1), argument(2), natural(call.getType()),
                                  ordering_of(call, 3), ordering_of(call, 4, true, false), scope_of(call));
  return builder.CreateExtractValue(exchange, 0);
}

} // namespace

void lower_atomic_primitives(Function &entry) {
  for (Instruction &instruction : make_early_inc_range(instructions(entry))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !is_atomic_primitive(*call->getCalledOperand()))
      continue;
    Value *lowered = lower(*call, primitive_name(*call->getCalledOperand()));
    if (!call->getType()->isVoidTy())
      call->replaceAllUsesWith(lowered);
    call->eraseFromParent();
  }
}

} // namespace falx::compiler::extract
