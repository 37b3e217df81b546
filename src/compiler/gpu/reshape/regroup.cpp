// A work-group of the wrong size wastes a GPU. Small ones leave lanes idle, and cost more to start than to
// run. A few large ones leave most multiprocessors idle. So the work-groups along axis 0 are laid end to end,
// and blocks cut that row wherever it suits the launch:
//
//   work-groups    A A A A A A B B B B B B C C C C C C
//   blocks         0 0 0 0 0 0 0 0 1 1 1 1 1 1 1 1 2 2
//
// Items that never meet do not notice. Neither does a work-group that is one sub-group, if it gets local
// memory of its own and a barrier of its own.
#include "gpu/reshape/regroup.hpp"

#include "gpu/interface/entry.hpp"
#include "kernel/helpers.hpp"
#include "kernel/primitive.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

class regrouper {
public:
  regrouper(Function &entry, unsigned dimensions)
      : entry_(entry), dimensions_(dimensions), builder_(&start_after_variables(entry)) {}

  /// Returns the number of the thread's work-group within its block, if blocks hold whole ones.
  Value *run(ArrayRef<std::uint32_t> known_sizes) {
    const auto group_ids = calls_of(entry_, primitive::group_id),
               local_ids = calls_of(entry_, primitive::local_id),
               local_sizes = calls_of(entry_, primitive::local_size);
    SmallVector<Value *, abi::axes> sizes, ids;
    Value *size = builder_.getInt32(1);
    for (const unsigned axis : seq(dimensions_)) {
      sizes.push_back(known_sizes[axis] ? builder_.getInt32(known_sizes[axis]) : size_of_launch(axis));
      size = builder_.CreateMul(size, sizes.back(), "", true, true);
    }
    Value *thread = read(primitive::local_id), *block = read(primitive::group_id);
    Value *first = builder_.CreateMul(block, read(primitive::local_size), "", true, true);
    Value *place = builder_.CreateAdd(first, thread, "", true, true);
    Value *group = builder_.CreateUDiv(place, size), *rest = builder_.CreateURem(place, size);
    for (const unsigned axis : seq(dimensions_)) {
      ids.push_back(axis + 1 == dimensions_ ? rest : builder_.CreateURem(rest, sizes[axis]));
      rest = builder_.CreateUDiv(rest, sizes[axis]);
    }
    Value *group_in_block = builder_.CreateUDiv(thread, size);

    replace(group_ids, builder_.CreateZExt(group, builder_.getInt64Ty(), "", /*IsNonNeg=*/true));
    replace(local_ids, ids);
    replace(local_sizes, sizes);
    leave_unless(builder_.CreateICmpULT(group, read(primitive::group_count)));
    return group_in_block;
  }

private:
  Value *read(primitive which) {
    return builder_.CreateTrunc(
        builder_.CreateCall(declare(*entry_.getParent(), which), builder_.getInt32(0)),
        builder_.getInt32Ty());
  }

  Value *size_of_launch(unsigned axis) {
    auto *size = cast<LoadInst>(load_argument(
        builder_, builder_.getInt32Ty(), offsetof(abi::gpu_arguments, local) + axis * sizeof(std::uint32_t)));
    size->setMetadata(
        LLVMContext::MD_range,
        MDBuilder(entry_.getContext()).createRange(APInt(32, 1), APInt(32, abi::max_group_size + 1)));
    return size;
  }

  /// Calls for the axes beyond `by_axis` stay as they are.
  static void replace(ArrayRef<CallBase *> calls, ArrayRef<Value *> by_axis) {
    for (CallBase *call : calls)
      if (const std::uint64_t axis = constant_operand(*call, 0); axis < by_axis.size())
        call->replaceAllUsesWith(by_axis[axis]);
  }

  void leave_unless(Value *exists) {
    Instruction *leave = SplitBlockAndInsertIfElse(exists, builder_.GetInsertPoint(), /*Unreachable=*/true);
    ReplaceInstWithInst(leave, ReturnInst::Create(entry_.getContext()));
  }

  Function &entry_;
  unsigned dimensions_;
  IRBuilder<> builder_;
};

} // namespace

void deal_out_items(Function &entry, ArrayRef<std::uint32_t> sizes) {
  regrouper(entry, sizes.size()).run(sizes);
}

void stack_groups(Function &entry, ArrayRef<std::uint32_t> sizes, unsigned groups) {
  Value *own = regrouper(entry, sizes.size()).run(sizes);
  const auto own_part = [&](CallBase &memory, function_ref<Value *(IRBuilderBase &)> stride) {
    IRBuilder<> builder(memory.getNextNode());
    Value *part = builder.CreateInBoundsPtrAdd(&memory, builder.CreateNUWMul(own, stride(builder)));
    memory.replaceUsesWithIf(part, [&](const Use &use) { return use.getUser() != part; });
  };
  for (CallBase *base : calls_of(entry, primitive::local_base))
    own_part(*base, load_local_stride);
  for (CallBase *array : calls_of(entry, primitive::local_static)) {
    const std::uint64_t stride =
        alignTo(constant_operand(*array, 0), std::max<std::uint64_t>(constant_operand(*array, 1), 16));
    array->setArgOperand(0, ConstantInt::get(array->getArgOperand(0)->getType(), groups * stride));
    own_part(*array, [&](IRBuilderBase &builder) { return builder.getInt32(stride); });
  }
  for (CallBase *barrier : calls_of(entry, primitive::barrier))
    barrier->setCalledFunction(declare(*entry.getParent(), primitive::sub_group_barrier));
}

} // namespace falx::compiler::gpu
