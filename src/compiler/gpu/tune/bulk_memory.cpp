// Turns a large `memcpy` or `memset` of a known size, such as the copy of a struct, into a loop over the
// widest words that its alignment allows. The back end's own loop moves one byte at a time.
#include "gpu/tune/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

/// Below this, the back end makes straight-line code.
constexpr std::uint64_t smallest_loop = 128;
constexpr Align widest_word = Align::Constant<16>();

void expand(MemIntrinsic &operation, std::uint64_t size) {
  auto *copy = dyn_cast<MemCpyInst>(&operation);
  const Align word =
      commonAlignment(std::min({operation.getDestAlign().valueOrOne(),
                                copy ? copy->getSourceAlign().valueOrOne() : widest_word, widest_word}),
                      size);
  IRBuilder<> builder(&operation);
  const unsigned part_bytes = std::min<std::uint64_t>(word.value(), 4);
  auto *type = FixedVectorType::get(builder.getIntNTy(8 * part_bytes), word.value() / part_bytes);

  const auto [body, index] =
      SplitBlockAndInsertSimpleForLoop(builder.getInt64(size / word.value()), operation.getIterator());
  builder.SetInsertPoint(body);
  Value *value =
      copy ? builder.CreateAlignedLoad(type, builder.CreateInBoundsGEP(type, copy->getRawSource(), index),
                                       word)
           : builder.CreateBitCast(
                 builder.CreateVectorSplat(word.value(), cast<MemSetInst>(operation).getValue()), type);
  builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, operation.getRawDest(), index), word);
  operation.eraseFromParent();
}

} // namespace

void expand_bulk_memory(Function &entry) {
  SmallVector<MemIntrinsic *> operations;
  for (Instruction &instruction : instructions(entry))
    if (isa<MemCpyInst, MemSetInst>(instruction) && !instruction.isVolatile())
      operations.push_back(cast<MemIntrinsic>(&instruction));
  for (MemIntrinsic *operation : operations)
    if (const auto *size = dyn_cast<ConstantInt>(operation->getLength());
        size && size->getZExtValue() >= smallest_loop)
      expand(*operation, size->getZExtValue());
}

} // namespace falx::compiler::gpu
