// Connects a kernel's ids to a GPU's grid of blocks. abi/gpu.hpp is the other side.
//
// A work-group is a block and axis 0 is x. A range kernel first becomes a kernel with work-groups, whose size
// the runtime picks, behind a test for the items past the end.
#include "gpu/interface/entry.hpp"
#include "gpu/lower/steps.hpp"
#include "kernel/helpers.hpp"
#include "kernel/primitive.hpp"
#include "support/parameters.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr StringLiteral argument_request = "falx.gpu.argument.";

/// Reads a special register, keeping what `call` says of its range.
Value *read_register(CallBase &call, Intrinsic::ID which) {
  IRBuilder<> builder(&call);
  CallInst *value = Intrinsic::isOverloaded(which) // Then one serves all axes.
                        ? builder.CreateIntrinsic(builder.getInt32Ty(), which, call.getArgOperand(0))
                        : builder.CreateIntrinsic(which, {});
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

} // namespace

void add_arguments(kernel &code) {
  Function &old = *code.entry;
  code.entry = with_more_parameters(old, old.getArg(0)->getType());
  old.eraseFromParent();
  code.entry->addParamAttr(1, Attribute::NoAlias);
  code.entry->addParamAttr(1, Attribute::ReadOnly);
  code.entry->addDereferenceableParamAttr(1, sizeof(abi::gpu_arguments));
}

Value *request_argument(IRBuilderBase &builder, Type *type, std::size_t offset) {
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(argument_request.str() + utostr(offset), type));
}

void answer_argument_requests(Module &module) {
  hoist_requests(module, [](const CallBase &call) {
    return call.getCalledOperand()->getName().starts_with(argument_request);
  });
  for (Function &request : make_early_inc_range(module)) {
    StringRef name = request.getName();
    std::size_t offset = 0;
    if (!name.consume_front(argument_request) || name.getAsInteger(10, offset))
      continue;
    for (User *user : make_early_inc_range(request.users())) {
      auto *call = cast<Instruction>(user);
      IRBuilder<> builder(call);
      call->replaceAllUsesWith(load_argument(builder, call->getType(), offset));
      call->eraseFromParent();
    }
    request.eraseFromParent();
  }
}

void derive_lanes(Function &entry, unsigned dimensions, unsigned lanes) {
  const auto linear_id = [&](IRBuilderBase &builder) {
    const auto read = [&](primitive which, unsigned axis) {
      return builder.CreateCall(declare(*entry.getParent(), which), builder.getInt32(axis));
    };
    Value *id = builder.getInt32(0);
    for (const unsigned axis : reverse(seq(dimensions)))
      id = builder.CreateNSWAdd(builder.CreateNSWMul(id, read(primitive::local_size, axis)),
                                read(primitive::local_id, axis));
    return id;
  };
  replace_calls(entry, primitive::sub_group_width,
                [&](CallBase &call) { return ConstantInt::get(call.getType(), lanes); });
  replace_calls(entry, primitive::lane, [&](CallBase &call) {
    IRBuilder<> builder(&call);
    return builder.CreateAnd(linear_id(builder), lanes - 1);
  });
  replace_calls(entry, primitive::sub_group_id, [&](CallBase &call) {
    IRBuilder<> builder(&call);
    return builder.CreateLShr(linear_id(builder), Log2_32(lanes));
  });
}

void cut_range_into_groups(Function &entry, unsigned dimensions, bool narrow) {
  IRBuilder<> builder(&start_after_variables(entry));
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

void lower_ids(Function &entry, const capabilities &gpu, bool in_pieces) {
  using abi::gpu_arguments;
  const auto axis_of = [](const CallBase &call) { return constant_operand(call, 0); };
  replace_calls(entry, primitive::local_id,
                [&](CallBase &call) { return read_register(call, gpu.thread_id[axis_of(call)]); });
  replace_calls(entry, primitive::local_size, [&](CallBase &call) {
    const Intrinsic::ID size = gpu.block_size[axis_of(call)];
    return size ? read_register(call, size) : nullptr;
  });
  replace_calls(entry, primitive::item_count,
                [](CallBase &call) { return read_argument(call, offsetof(gpu_arguments, count)); });
  replace_calls(entry, primitive::group_count,
                [](CallBase &call) { return read_argument(call, offsetof(gpu_arguments, groups)); });
  replace_calls(entry, primitive::group_id, [&](CallBase &call) {
    Value *block = read_register(call, gpu.block_id[axis_of(call)]);
    if (!in_pieces)
      return block;
    return IRBuilder<>(&call).CreateNUWAdd(read_argument(call, offsetof(gpu_arguments, first_group)), block);
  });
}

} // namespace falx::compiler::gpu
