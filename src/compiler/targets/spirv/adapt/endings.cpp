// Makes a work-item that stops return, since SPIR-V has no trap.
//
// A trap would also have ended the items that wait for this one in a loop. So in a kernel that has both, the
// item raises a flag, at which such loops look now and then.
//
//   while (lock.exchange(1));    =>    while (lock.exchange(1)) if (++trips % 1024 == 0 && flag) return;
//   stop                         =>    flag = true;  return;
#include "kernel/atomics.hpp"
#include "kernel/stops.hpp"
#include "targets/spirv/adapt/steps.hpp"

#include <falx/abi/targets/spirv.hpp>

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

using abi::spirv::launch_facts;

/// The flag is in the host's memory, which is far from a GPU.
constexpr unsigned trips_between_looks = 1024;

/// The flag, and the value that means this launch. The facts lie just before the entry's arguments.
std::pair<Value *, Value *> stop_flag(IRBuilderBase &builder, Function &entry) {
  const auto fact = [&](Type *type, std::size_t offset) {
    return builder.CreateLoad(
        type, builder.CreatePtrAdd(entry.getArg(1), builder.getInt64(offset - sizeof(launch_facts))));
  };
  Value *flag = fact(builder.getPtrTy(global_space), offsetof(launch_facts, stopped_launch));
  return {flag, fact(builder.getInt64Ty(), offsetof(launch_facts, launch))};
}

SmallVector<Instruction *> waits_in_loops(Function &entry) {
  CycleInfo loops;
  loops.compute(entry);
  SmallVector<Instruction *> waits;
  for (BasicBlock &block : entry)
    if (const auto wait = find_if(block, may_await_others); wait != block.end() && loops.getCycle(&block))
      waits.push_back(&*wait);
  return waits;
}

void give_up_at_flag(Function &entry, ArrayRef<Instruction *> waits) {
  IRBuilder<> builder(&entry.front().front());
  Value *trips = builder.CreateAlloca(builder.getInt32Ty());
  builder.CreateStore(builder.getInt32(0), trips);
  for (Instruction *wait : waits) {
    builder.SetInsertPoint(wait);
    Value *count = builder.CreateAdd(builder.CreateLoad(builder.getInt32Ty(), trips), builder.getInt32(1));
    builder.CreateStore(count, trips);
    Instruction *look = SplitBlockAndInsertIfThen(
        builder.CreateIsNull(builder.CreateAnd(count, trips_between_looks - 1)), wait, /*Unreachable=*/false);
    builder.SetInsertPoint(look);
    const auto [flag, launch] = stop_flag(builder, entry);
    Value *is_raised =
        builder.CreateICmpEQ(builder.CreateLoad(launch->getType(), flag, /*isVolatile=*/true), launch);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_raised, look, /*Unreachable=*/true));
    builder.CreateIntrinsic(Intrinsic::spv_discard, {});
  }
}

} // namespace

bool ends_item(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && is_contained<Intrinsic::ID>(
                     {Intrinsic::trap, Intrinsic::debugtrap, Intrinsic::ubsantrap, Intrinsic::spv_discard},
                     call->getIntrinsicID());
}

void report_traps(Function &function) {
  replace_instructions(function, [](IRBuilderBase &builder, Instruction &instruction) -> Value * {
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    return call && call->getIntrinsicID() == Intrinsic::trap && !is_stop(*call)
               ? emit_stop(builder, reached_trap)
               : nullptr;
  });
}

void end_by_returning(Function &entry) {
  const SmallVector<Instruction *> waits =
      any_of(instructions(entry), is_stop) ? waits_in_loops(entry) : SmallVector<Instruction *>();
  if (!waits.empty())
    give_up_at_flag(entry, waits);
  for (BasicBlock &block : entry) {
    const auto end = find_if(block, ends_item);
    if (end == block.end())
      continue;
    if (!waits.empty() && is_stop(*end)) {
      IRBuilder<> builder(&*end);
      const auto [flag, launch] = stop_flag(builder, entry);
      builder.CreateStore(launch, flag, /*isVolatile=*/true);
      builder.CreateFence(AtomicOrdering::SequentiallyConsistent);
    }
    changeToUnreachable(&*end);
    block.back().eraseFromParent();
    IRBuilder<>(&block).CreateRetVoid();
  }
}

} // namespace falx::compiler::spirv
