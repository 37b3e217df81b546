// Lowers barriers, sub-groups, the size of a block and the tests of an address.
//
// A sub-group is a wave, or an aligned slice of one if the kernel asks for fewer lanes. The instructions see
// the whole wave, so a slice adds its first lane to the source of a shuffle and cuts its bits out of a
// ballot:
//
//   ballot(%vote)    becomes, for 16 lanes of 64,    amdgcn.ballot(%vote) >> (%place & 48) & 0xffff
//
// The lanes of a wave run in step, and those on another path are masked. So no lane ever waits for another.
#include "kernel/lane_sets.hpp"
#include "kernel/primitive.hpp"
#include "targets/amdgpu/steps.hpp"

#include <falx/abi/operations.hpp>

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

/// Among the hidden parameters, where the three sizes of 16 bits start.
constexpr unsigned hidden_group_size = 12;

/// Writes what stands for one call of a primitive.
class wave_builder : public IRBuilder<> {
public:
  wave_builder(CallBase &call, const wave_layout &layout)
      : IRBuilder<>(&call), call_(call), wave_size_(layout.wave_size), lanes_(layout.sub_group_size) {}

  Value *barrier(StringRef scope, Intrinsic::ID instruction) {
    const SyncScope::ID id = getContext().getOrInsertSyncScopeID(scope);
    CreateFence(AtomicOrdering::Release, id);
    CreateIntrinsic(instruction, {});
    return CreateFence(AtomicOrdering::Acquire, id);
  }

  /// As 64 bits, of which the lowest is the sub-group's first lane.
  Value *ballot(Value *vote) {
    Value *votes =
        CreateZExt(CreateIntrinsic(getIntNTy(wave_size_), Intrinsic::amdgcn_ballot, vote), getInt64Ty());
    return CreateAnd(CreateLShr(votes, CreateZExt(first_lane(), getInt64Ty())), all_lanes());
  }

  Value *shuffle(abi::shuffle_mode mode, Value *value, Value *operand) {
    switch (mode) {
    case abi::shuffle_mode::index:
      return read(value, CreateOr(CreateAnd(operand, lanes_ - 1), first_lane()));
    case abi::shuffle_mode::plus:
      return read(value, CreateAdd(place(), operand));
    case abi::shuffle_mode::minus:
      return read(value, CreateSub(place(), operand));
    case abi::shuffle_mode::bit_xor:
      return read(value, CreateXor(place(), operand));
    }
    llvm_unreachable("not a mode");
  }

  /// A full sub-group takes a butterfly. In any other, each lane reads all that are present.
  Value *reduce(abi::operation operation, Value *value) {
    Value *present = ballot(getTrue());
    Instruction *full = nullptr, *partial = nullptr;
    SplitBlockAndInsertIfThenElse(CreateICmpEQ(present, all_lanes()), &call_, &full, &partial);
    SetInsertPoint(full);
    Value *butterfly = value;
    for (unsigned distance = 1; distance < lanes_; distance *= 2)
      butterfly =
          combine(operation, butterfly, shuffle(abi::shuffle_mode::bit_xor, butterfly, getInt32(distance)));
    SetInsertPoint(partial);
    Value *one_by_one = reduce_one_by_one(operation, value, present);

    SetInsertPoint(&call_);
    PHINode *result = CreatePHI(value->getType(), 2);
    result->addIncoming(butterfly, full->getParent());
    result->addIncoming(one_by_one, partial->getParent());
    return result;
  }

  Value *block_size(std::uint64_t axis) {
    Value *hidden = CreateIntrinsic(Intrinsic::amdgcn_implicitarg_ptr, {});
    LoadInst *size =
        CreateLoad(getInt16Ty(), CreateInBoundsPtrAdd(hidden, getInt64(hidden_group_size + 2 * axis)));
    size->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(getContext(), {}));
    size->setMetadata(LLVMContext::MD_range,
                      MDBuilder(getContext()).createRange(APInt(16, 1), APInt(16, abi::max_group_size + 1)));
    return CreateZExt(size, call_.getType());
  }

  Value *points_into(abi::address_space space, Value *pointer) {
    if (space == abi::address_space::global) {
      Value *is_local = points_into(abi::address_space::local, pointer);
      return CreateNot(CreateOr(is_local, CreateIntrinsic(Intrinsic::amdgcn_is_private, {pointer})));
    }
    return CreateIntrinsic(space == abi::address_space::local ? Intrinsic::amdgcn_is_shared
                                                              : Intrinsic::amdgcn_is_private,
                           {pointer});
  }

private:
  Value *all_lanes() { return getInt64(maskTrailingOnes<std::uint64_t>(lanes_)); }

  /// The caller's lane in its wave.
  Value *place() {
    Value *below = CreateIntrinsic(Intrinsic::amdgcn_mbcnt_lo, {getInt32(~0U), getInt32(0)});
    return wave_size_ == 32 ? below : CreateIntrinsic(Intrinsic::amdgcn_mbcnt_hi, {getInt32(~0U), below});
  }

  Value *first_lane() { return lanes_ == wave_size_ ? getInt32(0) : CreateAnd(place(), wave_size_ - lanes_); }

  /// The value in that lane of the wave.
  Value *read(Value *value, Value *source) {
    if (isa<Constant>(source))
      return CreateIntrinsic(value->getType(), Intrinsic::amdgcn_readlane, {value, source});
    if (value->getType()->isIntegerTy(32))
      return CreateIntrinsic(Intrinsic::amdgcn_ds_bpermute, {CreateShl(source, 2), value});
    Value *low = read(CreateTrunc(value, getInt32Ty()), source);
    Value *high = read(CreateTrunc(CreateLShr(value, 32), getInt32Ty()), source);
    high = CreateShl(CreateZExt(high, getInt64Ty()), 32);
    return CreateOr(high, CreateZExt(low, getInt64Ty()));
  }

  Value *combine(abi::operation operation, Value *one, Value *other) {
    switch (operation) {
    case abi::operation::bit_and:
      return CreateAnd(one, other);
    case abi::operation::bit_or:
      return CreateOr(one, other);
    case abi::operation::bit_xor:
      return CreateXor(one, other);
    case abi::operation::min:
      return CreateBinaryIntrinsic(Intrinsic::smin, one, other);
    case abi::operation::max:
      return CreateBinaryIntrinsic(Intrinsic::smax, one, other);
    case abi::operation::unsigned_min:
      return CreateBinaryIntrinsic(Intrinsic::umin, one, other);
    case abi::operation::unsigned_max:
      return CreateBinaryIntrinsic(Intrinsic::umax, one, other);
    default:
      return CreateAdd(one, other);
    }
  }

  Value *reduce_one_by_one(abi::operation operation, Value *value, Value *present) {
    BasicBlock *before = GetInsertBlock(), *loop = SplitBlock(before, GetInsertPoint());
    BasicBlock *after = SplitBlock(loop, loop->begin());
    loop->getTerminator()->eraseFromParent();
    SetInsertPoint(loop);
    PHINode *left = CreatePHI(present->getType(), 2), *sum = CreatePHI(value->getType(), 2);
    Value *lane = CreateTrunc(CreateBinaryIntrinsic(Intrinsic::cttz, left, getTrue()), getInt32Ty());
    Value *next = shuffle(abi::shuffle_mode::index, value, lane);
    Value *both = combine(operation, sum, next);
    Value *new_sum = CreateSelect(CreateICmpEQ(left, present), next, both);
    Value *new_left = CreateAnd(left, CreateSub(left, getInt64(1)));
    CreateCondBr(CreateIsNull(new_left), after, loop);
    left->addIncoming(present, before);
    left->addIncoming(new_left, loop);
    sum->addIncoming(value, before);
    sum->addIncoming(new_sum, loop);
    return new_sum;
  }

  CallBase &call_;
  unsigned wave_size_, lanes_;
};

template <class Enum> Enum first_operand_as(const CallBase &call) {
  return static_cast<Enum>(constant_operand(call, 0));
}

} // namespace

void lower_primitives(Function &entry, const wave_layout &layout) {
  const auto lower = [&](primitive which, function_ref<Value *(wave_builder &, CallBase &)> emit) {
    replace_calls(entry, which, [&](CallBase &call) {
      wave_builder wave(call, layout);
      return emit(wave, call);
    });
  };
  dissolve_lane_sets(entry);
  lower(primitive::barrier, [](wave_builder &wave, CallBase &) {
    return wave.barrier("workgroup", Intrinsic::amdgcn_s_barrier);
  });
  lower(primitive::sub_group_barrier, [](wave_builder &wave, CallBase &) {
    return wave.barrier("wavefront", Intrinsic::amdgcn_wave_barrier);
  });
  lower(primitive::shuffle, [](wave_builder &wave, CallBase &call) {
    return wave.shuffle(first_operand_as<abi::shuffle_mode>(call), call.getArgOperand(1),
                        call.getArgOperand(2));
  });
  lower(primitive::ballot, [](wave_builder &wave, CallBase &call) {
    return wave.CreateTrunc(wave.ballot(call.getArgOperand(0)), call.getType());
  });
  lower(primitive::upper_ballot, [](wave_builder &wave, CallBase &call) {
    return wave.CreateTrunc(wave.CreateLShr(wave.ballot(call.getArgOperand(0)), 32), call.getType());
  });
  lower(primitive::sub_group_reduce, [](wave_builder &wave, CallBase &call) {
    return wave.reduce(first_operand_as<abi::operation>(call), call.getArgOperand(1));
  });
  lower(primitive::local_size,
        [](wave_builder &wave, CallBase &call) { return wave.block_size(constant_operand(call, 0)); });
  lower(primitive::local_address, [](wave_builder &wave, CallBase &call) {
    return wave.CreatePtrToInt(
        wave.CreateAddrSpaceCast(call.getArgOperand(0), wave.getPtrTy(AMDGPUAS::LOCAL_ADDRESS)),
        call.getType());
  });
  lower(primitive::points_into, [](wave_builder &wave, CallBase &call) {
    return wave.points_into(first_operand_as<abi::address_space>(call), call.getArgOperand(1));
  });
}

} // namespace falx::compiler::amdgpu
