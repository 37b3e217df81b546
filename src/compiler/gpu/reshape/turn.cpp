// The lanes of a sub-group are neighbours along axis 0. A kernel that has its indices the other way round
// fetches a line for each lane, so the threads of a block take its items column by column:
//
//   thread of each item     0 1 2 3      becomes     0 2 4 6
//                           4 5 6 7                  1 3 5 7
#include "gpu/reshape/turn.hpp"

#include "kernel/helpers.hpp"
#include "kernel/primitive.hpp"

#include <falx/abi/launch.hpp>

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace falx::compiler::gpu {

void turn_groups(Function &entry, unsigned axis) {
  const SmallVector<CallBase *> ids = calls_of(entry, primitive::local_id);
  IRBuilder<> builder(&start_after_variables(entry));
  const auto read = [&](primitive which, unsigned along) {
    return builder.CreateCall(declare(*entry.getParent(), which), builder.getInt32(along));
  };
  Value *row = read(primitive::local_id, axis), *height = read(primitive::local_size, axis);
  Value *first_of_row = builder.CreateMul(row, read(primitive::local_size, 0), "", true, true);
  Value *thread = builder.CreateAdd(first_of_row, read(primitive::local_id, 0), "", true, true);
  thread = builder.CreateAnd(thread, abi::max_group_size - 1); // This shows that the ids are small.
  Value *new_column = builder.CreateUDiv(thread, height), *new_row = builder.CreateURem(thread, height);
  for (CallBase *id : ids)
    if (const std::uint64_t along = constant_operand(*id, 0); along == 0 || along == axis)
      id->replaceAllUsesWith(along == 0 ? new_column : new_row);
}

} // namespace falx::compiler::gpu
