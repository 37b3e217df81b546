// Turns a large `memcpy` or `memset` of a known size, such as the copy of a struct, into a loop over the
// widest words that its alignment allows. The back end's own loop moves one byte at a time.
//
// It also spells out a short copy that is aligned to 16 bytes, such as that of a `float4`, of which the back
// end would move only 8 bytes at a time:
//
//   memcpy(align 16 %to, align 16 %from, 16)   =>   store (load <4 x i32>, %from), %to
#include "gpu/tune/steps.hpp"
#include "kernel/helpers.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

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

bool has_widest_words(const MemCpyInst &copy, std::uint64_t size) {
  return commonAlignment(std::min(copy.getDestAlign().valueOrOne(), copy.getSourceAlign().valueOrOne()),
                         size) >= widest_word;
}

/// All the loads come first, so that none waits for a store that might alias it.
void spell_out(MemCpyInst &copy, std::uint64_t size) {
  IRBuilder<> builder(&copy);
  auto *type = FixedVectorType::get(builder.getInt32Ty(), widest_word.value() / 4);
  const auto word_of = [&](Value *start, std::uint64_t index) {
    return builder.CreateConstInBoundsGEP1_64(type, start, index);
  };
  SmallVector<Value *> words;
  for (std::uint64_t index = 0; index < size / widest_word.value(); ++index)
    words.push_back(builder.CreateAlignedLoad(type, word_of(copy.getRawSource(), index), widest_word));
  for (const auto [index, word] : enumerate(words))
    builder.CreateAlignedStore(word, word_of(copy.getRawDest(), index), widest_word);
  copy.eraseFromParent();
}

/// Unless such a move is short, LLVM's back end deletes it: it cannot compare the two addresses.
void expand_moves_between_spaces(Function &function) {
  for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
    auto *move = dyn_cast<MemMoveInst>(instruction);
    if (!move || move->getDestAddressSpace() == move->getSourceAddressSpace())
      continue;
    if (const auto *length = dyn_cast<ConstantInt>(move->getLength());
        length && length->getZExtValue() < smallest_loop)
      continue;
    IRBuilder<> builder(move);
    const auto generic = [&](Value *address) {
      return builder.CreateAddrSpaceCast(address, builder.getPtrTy());
    };
    Value *to = generic(move->getRawDest()), *from = generic(move->getRawSource());
    auto *plain = cast<MemMoveInst>(builder.CreateMemMove(
        to, move->getDestAlign(), from, move->getSourceAlign(), move->getLength(), move->isVolatile()));
    move->eraseFromParent();
    expandMemMoveAsLoop(plain, TargetTransformInfo(function.getDataLayout()));
    plain->eraseFromParent();
  }
}

} // namespace

void expand_bulk_memory(Function &entry) {
  gather_variables(entry); // A loop may split the first block.
  expand_moves_between_spaces(entry);
  SmallVector<MemIntrinsic *> operations;
  for (Instruction &instruction : instructions(entry))
    if (isa<MemCpyInst, MemSetInst>(instruction) && !instruction.isVolatile())
      operations.push_back(cast<MemIntrinsic>(&instruction));
  for (MemIntrinsic *operation : operations) {
    const auto *length = dyn_cast<ConstantInt>(operation->getLength());
    if (!length)
      continue;
    const std::uint64_t size = length->getZExtValue();
    if (size >= smallest_loop)
      expand(*operation, size);
    else if (auto *copy = dyn_cast<MemCpyInst>(operation); copy && has_widest_words(*copy, size))
      spell_out(*copy, size);
  }
}

} // namespace falx::compiler::gpu
