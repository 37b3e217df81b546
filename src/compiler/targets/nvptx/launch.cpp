// Connects a kernel's ids to CUDA's grid, and makes its entry a PTX kernel. abi/gpu.hpp is the other side.
//
// A work-group is a block and axis 0 is x. A range kernel first becomes a kernel with work-groups, whose size
// the runtime picks, behind a test for the items past the end.
#include "gpu/steps.hpp"
#include "kernel/primitive.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr Intrinsic::ID thread_ids[] = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                        Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                        Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr Intrinsic::ID block_sizes[] = {Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                         Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                         Intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr Intrinsic::ID block_ids[] = {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                       Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                       Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

/// Reads a special register, keeping what `call` says of its range.
Value *read_register(CallBase &call, Intrinsic::ID which) {
  IRBuilder<> builder(&call);
  CallInst *value = builder.CreateIntrinsic(which, {});
  if (const auto range = call.getRange(); range && range->getUnsignedMax().isIntN(31))
    value->addRangeRetAttr(range->zextOrTrunc(32));
  return builder.CreateZExt(value, call.getType());
}

/// Reads the element of an array in `gpu_arguments` for the axis of `call`.
Value *read_argument(CallBase &call, std::size_t array) {
  IRBuilder<> builder(&call);
  const std::size_t offset = array + constant_operand(call, 0) * sizeof(std::uint64_t);
  const auto range = call.getRange();
  if (!range || !range->getUnsignedMax().isIntN(31))
    return load_argument(builder, builder.getInt64Ty(), offset);
  Value *low = load_argument(builder, builder.getInt32Ty(), offset);
  auto *limits = MDBuilder(call.getContext()).createRange(APInt(32, 0), range->getUpper().trunc(32));
  cast<LoadInst>(low)->setMetadata(LLVMContext::MD_range, limits);
  return builder.CreateZExt(low, builder.getInt64Ty());
}

void make_by_value(Argument &parameter, std::uint64_t size, std::uint64_t alignment) {
  LLVMContext &context = parameter.getContext();
  parameter.getParent()->removeParamAttrs(parameter.getArgNo(), AttributeMask(parameter.getAttributes()));
  AttrBuilder attributes(context);
  attributes.addByValAttr(ArrayType::get(Type::getInt8Ty(context), size)).addAlignmentAttr(alignment);
  // A parameter that may be written, or whose address is taken, would be copied to each thread's stack.
  parameter.addAttrs(attributes.addAttribute(Attribute::ReadOnly).addAttribute("nvvm.grid_constant"));
}

} // namespace

void cut_range_into_groups(Function &entry, unsigned dimensions, bool narrow) {
  IRBuilder<> builder(&*entry.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type *type = builder.getIntNTy(narrow ? 32 : 64);
  SmallVector<Value *> ids;
  Value *inside = builder.getTrue();
  for (unsigned axis = 0; axis < dimensions; ++axis) {
    const auto read = [&](primitive which) {
      return builder.CreateZExtOrTrunc(
          builder.CreateCall(declare(*entry.getParent(), which), builder.getInt32(axis)), type);
    };
    Value *first =
        builder.CreateMul(read(primitive::group_id), read(primitive::local_size), "", true, narrow);
    Value *id = builder.CreateAdd(first, read(primitive::local_id), "", true, narrow);
    inside = builder.CreateAnd(builder.CreateICmpULT(id, read(primitive::item_count)), inside);
    ids.push_back(builder.CreateZExt(id, builder.getInt64Ty(), "", /*IsNonNeg=*/true));
  }
  Instruction *leave = SplitBlockAndInsertIfElse(inside, builder.GetInsertPoint(), /*Unreachable=*/true);
  ReplaceInstWithInst(leave, ReturnInst::Create(entry.getContext()));
  replace_calls(entry, primitive::item_id, [&](CallBase &call) { return ids[constant_operand(call, 0)]; });
}

void lower_launch(Function &entry, const kernel_info &info, bool in_pieces) {
  using abi::gpu_arguments;
  const auto axis_of = [](const CallBase &call) { return constant_operand(call, 0); };
  replace_calls(entry, primitive::local_id,
                [&](CallBase &call) { return read_register(call, thread_ids[axis_of(call)]); });
  replace_calls(entry, primitive::local_size,
                [&](CallBase &call) { return read_register(call, block_sizes[axis_of(call)]); });
  replace_calls(entry, primitive::item_count,
                [](CallBase &call) { return read_argument(call, offsetof(gpu_arguments, count)); });
  replace_calls(entry, primitive::group_count,
                [](CallBase &call) { return read_argument(call, offsetof(gpu_arguments, groups)); });
  replace_calls(entry, primitive::group_id, [&](CallBase &call) {
    Value *block = read_register(call, block_ids[axis_of(call)]);
    if (!in_pieces)
      return block;
    return IRBuilder<>(&call).CreateNUWAdd(read_argument(call, offsetof(gpu_arguments, first_group)), block);
  });

  entry.setCallingConv(CallingConv::PTX_Kernel);
  if (info.closure_size <= abi::largest_closure_parameter)
    make_by_value(*entry.getArg(0), info.closure_size, info.closure_alignment);
  make_by_value(*entry.getArg(1), sizeof(gpu_arguments), alignof(gpu_arguments));
}

void trim_arguments(Function &entry) {
  std::int64_t used = 1;
  for (Instruction &instruction : instructions(entry)) {
    Value *address = getLoadStorePointerOperand(&instruction);
    if (!address)
      continue;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(address, objects);
    if (!is_contained(objects, entry.getArg(1)))
      continue;
    std::int64_t offset = 0;
    if (GetPointerBaseWithConstantOffset(address, offset, entry.getDataLayout()) != entry.getArg(1))
      return;
    used = std::max<std::int64_t>(
        used, offset + entry.getDataLayout().getTypeStoreSize(instruction.getAccessType()));
  }
  make_by_value(*entry.getArg(1), alignTo(used, alignof(abi::gpu_arguments)), alignof(abi::gpu_arguments));
}

} // namespace falx::compiler::gpu
