// Lowers barriers, sub-groups and the tests of an address.
//
// A sub-group is a warp, or an aligned slice of one if the kernel asks for fewer lanes. An operation of the
// whole sub-group names all its lanes, which is right for a partial one too, since a lane that does not exist
// counts as having exited. The instructions take sets of the warp's lanes, so a slice shifts its own:
//
//   ballot(%vote)    becomes, for 8 lanes,    vote.ballot(0xff << %first, %vote) >> %first & 0xff
#include "kernel/primitive.hpp"
#include "targets/nvptx/steps.hpp"

#include <falx/abi/operations.hpp>

#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace falx::compiler::nvptx {
namespace {

struct reduction {
  abi::operation operation;
  Intrinsic::ID redux;
  Instruction::BinaryOps combine; ///< Unless `extreme` is set.
  Intrinsic::ID extreme = 0;
};

constexpr reduction reductions[] = {
    {abi::operation::add, Intrinsic::nvvm_redux_sync_add, Instruction::Add},
    {abi::operation::bit_and, Intrinsic::nvvm_redux_sync_and, Instruction::And},
    {abi::operation::bit_or, Intrinsic::nvvm_redux_sync_or, Instruction::Or},
    {abi::operation::bit_xor, Intrinsic::nvvm_redux_sync_xor, Instruction::Xor},
    {abi::operation::min, Intrinsic::nvvm_redux_sync_min, Instruction::Add, Intrinsic::smin},
    {abi::operation::max, Intrinsic::nvvm_redux_sync_max, Instruction::Add, Intrinsic::smax},
    {abi::operation::unsigned_min, Intrinsic::nvvm_redux_sync_umin, Instruction::Add, Intrinsic::umin},
    {abi::operation::unsigned_max, Intrinsic::nvvm_redux_sync_umax, Instruction::Add, Intrinsic::umax},
};

/// Writes what stands for one call of a primitive. In a set of lanes, the lowest bit is the sub-group's
/// first.
class warp_builder : public IRBuilder<> {
public:
  warp_builder(CallBase &call, unsigned lanes) : IRBuilder<>(&call), lanes_(lanes) {}

  Value *all_lanes() { return getInt32(maskTrailingOnes<std::uint32_t>(lanes_)); }

  Value *present_lanes() { return from_warp(CreateIntrinsic(Intrinsic::nvvm_activemask, {})); }

  Value *barrier(Value *among) { return CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {in_warp(among)}); }

  /// Lanes that vote at once among other sets may show in the result.
  Value *ballot(Value *among, Value *vote) {
    return from_warp(CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {in_warp(among), vote}));
  }

  Value *shuffle(Value *among, abi::shuffle_mode mode, Value *value, Value *operand) {
    if (value->getType()->isIntegerTy(64)) {
      Value *parts = CreateBitCast(value, FixedVectorType::get(getInt32Ty(), 2));
      for (const std::uint64_t half : {0, 1})
        parts = CreateInsertElement(parts, shuffle(among, mode, CreateExtractElement(parts, half), operand),
                                    half);
      return CreateBitCast(parts, value->getType());
    }
    // In the order of `shuffle_mode`.
    constexpr Intrinsic::ID instructions[] = {
        Intrinsic::nvvm_shfl_sync_idx_i32, Intrinsic::nvvm_shfl_sync_down_i32,
        Intrinsic::nvvm_shfl_sync_up_i32, Intrinsic::nvvm_shfl_sync_bfly_i32};
    const unsigned furthest_lane = mode == abi::shuffle_mode::minus ? 0 : warp_size - 1;
    return CreateIntrinsic(instructions[static_cast<unsigned>(mode)],
                           {in_warp(among), value, operand, getInt32(bits_of_slice() << 8 | furthest_lane)});
  }

  Value *reduce(abi::operation operation, Value *value, unsigned architecture) {
    const reduction &how =
        *find_if(reductions, [&](const reduction &known) { return known.operation == operation; });
    if (architecture >= first_with_redux)
      return CreateIntrinsic(how.redux, {value, in_warp(all_lanes())});

    Value *present = CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {in_warp(all_lanes()), getTrue()});
    Value *lanes_from_here = CreateLShr(CreateAnd(present, in_warp(all_lanes())), place());
    for (unsigned distance = lanes_ / 2; distance > 0; distance /= 2) {
      Value *other = shuffle(all_lanes(), abi::shuffle_mode::plus, value, getInt32(distance));
      Value *both = how.extreme ? CreateBinaryIntrinsic(how.extreme, value, other)
                                : CreateBinOp(how.combine, value, other);
      value = CreateSelect(CreateIsNotNull(CreateAnd(lanes_from_here, 1U << distance)), both, value);
    }
    return shuffle(all_lanes(), abi::shuffle_mode::index, value, getInt32(0));
  }

private:
  /// The caller's lane in its warp.
  Value *place() { return CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {}); }

  /// The bits of a place that all lanes of a sub-group share.
  unsigned bits_of_slice() const { return warp_size - lanes_; }

  Value *first_lane() { return CreateAnd(place(), bits_of_slice()); }

  Value *in_warp(Value *set) { return lanes_ == warp_size ? set : CreateShl(set, first_lane()); }

  Value *from_warp(Value *set) {
    return lanes_ == warp_size ? set : CreateAnd(CreateLShr(set, first_lane()), all_lanes());
  }

  unsigned lanes_;
};

Intrinsic::ID test_for(abi::address_space space) {
  if (space == abi::address_space::global)
    return Intrinsic::nvvm_isspacep_global;
  return space == abi::address_space::local ? Intrinsic::nvvm_isspacep_shared
                                            : Intrinsic::nvvm_isspacep_local;
}

} // namespace

void lower_primitives(Function &entry, unsigned architecture, unsigned lanes) {
  const auto lower = [&](primitive which, auto emit) {
    replace_calls(entry, which, [&](CallBase &call) -> Value * {
      warp_builder builder(call, lanes);
      return emit(builder, call);
    });
  };
  lower(primitive::barrier, [](IRBuilderBase &builder, CallBase &) {
    return builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {builder.getInt32(0)});
  });
  lower(primitive::sub_group_barrier,
        [](warp_builder &builder, CallBase &) { return builder.barrier(builder.all_lanes()); });
  lower(primitive::shuffle, [](warp_builder &builder, CallBase &call) {
    return builder.shuffle(builder.all_lanes(), static_cast<abi::shuffle_mode>(constant_operand(call, 0)),
                           call.getArgOperand(1), call.getArgOperand(2));
  });
  lower(primitive::ballot, [](warp_builder &builder, CallBase &call) {
    return builder.ballot(builder.all_lanes(), call.getArgOperand(0));
  });
  lower(primitive::sub_group_reduce, [&](warp_builder &builder, CallBase &call) {
    return builder.reduce(static_cast<abi::operation>(constant_operand(call, 0)), call.getArgOperand(1),
                          architecture);
  });
  lower(primitive::barrier_among,
        [](warp_builder &builder, CallBase &call) { return builder.barrier(call.getArgOperand(0)); });
  lower(primitive::shuffle_among, [](warp_builder &builder, CallBase &call) {
    return builder.shuffle(call.getArgOperand(0), abi::shuffle_mode::index, call.getArgOperand(1),
                           call.getArgOperand(2));
  });
  lower(primitive::ballot_among, [](warp_builder &builder, CallBase &call) {
    Value *among = call.getArgOperand(0);
    return builder.CreateAnd(builder.ballot(among, call.getArgOperand(1)), among);
  });
  lower(primitive::present_lanes, [](warp_builder &builder, CallBase &) { return builder.present_lanes(); });
  lower(primitive::local_address, [](IRBuilderBase &builder, CallBase &call) {
    return builder.CreatePtrToInt(
        builder.CreateAddrSpaceCast(call.getArgOperand(0), builder.getPtrTy(shared_space)), call.getType());
  });
  lower(primitive::points_into, [](IRBuilderBase &builder, CallBase &call) {
    return builder.CreateIntrinsic(test_for(static_cast<abi::address_space>(constant_operand(call, 0))),
                                   {call.getArgOperand(1)});
  });
}

} // namespace falx::compiler::nvptx
