// Leaves the collectives that the device's own sub-groups have. Their lanes run in step, so those that take
// the same path need not wait for each other.
//
//   ballot_among(%lanes, %vote)    becomes    ballot(%vote) & %lanes
//   shuffle(plus, %x, 4)    becomes    shuffle(index, %x, (lane + 4) % lanes)
//
// Intel's driver for CPUs moves 32 lanes one at a time. So each shuffle also gets a way through local memory,
// and the backend picks one of the two before the driver compiles it.
//
//   exchanged[item] = %x;  sub_group_barrier();  result = exchanged[item + 4];  sub_group_barrier()
#include "kernel/lane_sets.hpp"
#include "kernel/primitive.hpp"
#include "targets/spirv/adapt/steps.hpp"

#include <falx/abi/operations.hpp>
#include <falx/abi/targets/spirv.hpp>

#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

Constant *exchange_array(Module &module, Type *element) {
  auto *type = ArrayType::get(element, abi::spirv::exchange_length);
  const std::string name = "exchanged." + std::to_string(element->getIntegerBitWidth());
  return module.getOrInsertGlobal(name, type, [&] {
    auto *made = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
                                    name, nullptr, GlobalValue::NotThreadLocal, local_space);
    made->setAlignment(Align(64));
    return made;
  });
}

Value *shuffle_in_memory(IRBuilderBase &builder, CallBase &shuffle, unsigned lanes) {
  Module &module = *shuffle.getModule();
  Type *type = shuffle.getType(), *index = builder.getInt64Ty();
  Value *item = builder.CreateIntrinsic(index, Intrinsic::spv_thread_id_in_group, builder.getInt32(0));
  Value *operand = builder.CreateZExt(builder.CreateAnd(shuffle.getArgOperand(2), lanes - 1), index);
  const auto place = [&](Value *other) {
    return builder.CreateGEP(type, exchange_array(module, type),
                             builder.CreateAdd(other, builder.getInt64(abi::spirv::exchange_margin)));
  };
  const auto read = [&](Value *other) { return builder.CreateLoad(type, place(other)); };
  const auto fetch = [&]() -> Value * {
    switch (static_cast<abi::shuffle_mode>(constant_operand(shuffle, 0))) {
    case abi::shuffle_mode::plus:
      return read(builder.CreateAdd(item, operand));
    case abi::shuffle_mode::minus:
      return read(builder.CreateSub(item, operand));
    case abi::shuffle_mode::bit_xor:
      if (const auto *mask = dyn_cast<ConstantInt>(operand); mask && mask->getValue().isPowerOf2()) {
        Value *above = read(builder.CreateAdd(item, operand)),
              *below = read(builder.CreateSub(item, operand));
        return builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(item, operand)), above, below);
      }
      return read(builder.CreateXor(item, operand));
    default:
      return read(builder.CreateOr(builder.CreateAnd(item, ~std::uint64_t{lanes - 1}), operand));
    }
  };
  builder.CreateStore(shuffle.getArgOperand(1), place(item));
  builder.CreateCall(declare(module, primitive::sub_group_barrier));
  Value *result = fetch();
  builder.CreateCall(declare(module, primitive::sub_group_barrier));
  return result;
}

void offer_both_ways(CallBase &shuffle, unsigned lanes) {
  IRBuilder<> builder(&shuffle);
  Instruction *in_memory = nullptr, *direct = nullptr;
  SplitBlockAndInsertIfThenElse(ask_exchanges_in_memory(builder), &shuffle, &in_memory, &direct);
  builder.SetInsertPoint(&shuffle);
  PHINode *result = builder.CreatePHI(shuffle.getType(), 2);
  shuffle.replaceAllUsesWith(result);
  shuffle.moveBefore(direct->getIterator());
  builder.SetInsertPoint(in_memory);
  result->addIncoming(shuffle_in_memory(builder, shuffle, lanes), in_memory->getParent());
  result->addIncoming(&shuffle, direct->getParent());
}

} // namespace

void lower_sub_groups(Function &kernel, unsigned lanes) {
  dissolve_lane_sets(kernel);
  for (CallBase *shuffle : calls_of(kernel, primitive::shuffle)) {
    if (lanes == abi::default_sub_group_size)
      offer_both_ways(*shuffle, lanes);
    IRBuilder<> builder(shuffle);
    Value *place =
        builder.CreateIntrinsic(builder.getInt32Ty(), Intrinsic::spv_thread_id_in_group, builder.getInt32(0));
    shuffle->setArgOperand(2, builder.CreateAnd(source_lane(builder, *shuffle, place), lanes - 1));
    shuffle->setArgOperand(0, builder.getInt32(static_cast<std::uint32_t>(abi::shuffle_mode::index)));
  }
}

} // namespace falx::compiler::spirv
