// Keeps a small private array in registers even where its index is known only at run time.
//
//   x = a[i]      becomes    x = i & 2 ? a2 : i & 1 ? a1 : a0
//   a[i] = x      becomes    a0 = i == 0 ? x : a0;  a1 = i == 1 ? x : a1;  a2 = i == 2 ? x : a2
//
// In memory, an access whose lanes have different indices takes a transaction for each of them, and one such
// access sends all the others to memory too. Here every index becomes a constant, and SROA does the rest.
#include "gpu/tune/steps.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include <numeric>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr std::uint64_t largest_array = 64; ///< In bytes.
constexpr std::uint64_t most_selects = 128; ///< For one array.

/// An access at `first + n * stride` bytes into the array, for some n.
struct indexed_access {
  Instruction *instruction;
  std::uint64_t first, stride;
};

/// Returns false if the array's address goes anywhere but to accesses.
bool find_indexed_accesses(Instruction &address, std::int64_t offset, std::uint64_t stride,
                           SmallVectorImpl<indexed_access> &found) {
  return all_of(address.uses(), [&](const Use &use) {
    auto *user = cast<Instruction>(use.getUser());
    if (isa<AddrSpaceCastInst>(user))
      return find_indexed_accesses(*user, offset, stride, found);
    if (const auto *step = dyn_cast<GEPOperator>(user)) {
      const DataLayout &layout = address.getDataLayout();
      const unsigned width = layout.getIndexTypeSizeInBits(step->getType());
      SmallMapVector<Value *, APInt, 4> indices;
      APInt constant(width, 0);
      if (!step->collectOffset(layout, width, indices, constant))
        return false;
      std::uint64_t common = stride;
      for (const APInt &scale : make_second_range(indices))
        common = std::gcd(common, scale.abs().getZExtValue());
      return find_indexed_accesses(*user, offset + constant.getSExtValue(), common, found);
    }
    if (const auto *bulk = dyn_cast<MemIntrinsic>(user))
      return stride == 0 && isa<Constant>(bulk->getLength());
    if (getLoadStorePointerOperand(user) != &address || user->isAtomic() || user->isVolatile() ||
        (isa<StoreInst>(user) && user->getOperand(0) == &address))
      return user->isLifetimeStartOrEnd();
    if (stride != 0)
      found.push_back({user, static_cast<std::uint64_t>(mod(offset, stride)), stride});
    return true;
  });
}

Value *offset_in_array(IRBuilderBase &builder, Value *address) {
  Value *offset = builder.getInt32(0);
  for (; !isa<AllocaInst>(address); address = cast<Instruction>(address)->getOperand(0))
    if (auto *step = dyn_cast<GEPOperator>(address)) {
      Value *more = emitGEPOffset(&builder, builder.GetInsertBlock()->getDataLayout(), step);
      offset = builder.CreateAdd(builder.CreateTrunc(more, builder.getInt32Ty()), offset);
    }
  return offset;
}

/// Halves the candidates once for each bit of the index.
Value *select_by_bits(IRBuilderBase &builder, SmallVector<Value *> candidates, Value *index) {
  for (unsigned bit = 1; candidates.size() > 1; bit *= 2) {
    Value *is_odd = builder.CreateIsNotNull(builder.CreateAnd(index, bit));
    SmallVector<Value *> halved;
    for (std::size_t even = 0; even < candidates.size(); even += 2)
      halved.push_back(even + 1 == candidates.size()
                           ? candidates[even]
                           : builder.CreateSelect(is_odd, candidates[even + 1], candidates[even]));
    candidates = std::move(halved);
  }
  return candidates.front();
}

void choose_among_elements(AllocaInst &array, std::uint64_t size, const indexed_access &access) {
  IRBuilder<> builder(access.instruction);
  Type *type = getLoadStoreType(access.instruction);
  Value *address = getLoadStorePointerOperand(access.instruction);
  Value *index = builder.CreateUDiv(offset_in_array(builder, address), builder.getInt32(access.stride));
  SmallVector<Value *> elements;
  for (std::uint64_t at = access.first; at + array.getDataLayout().getTypeStoreSize(type) <= size;
       at += access.stride) {
    Value *element = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), &array, at);
    const Align alignment = commonAlignment(array.getAlign(), at);
    Value *old = builder.CreateAlignedLoad(type, element, alignment);
    if (auto *store = dyn_cast<StoreInst>(access.instruction)) {
      Value *is_meant = builder.CreateICmpEQ(index, builder.getInt32(elements.size()));
      builder.CreateAlignedStore(builder.CreateSelect(is_meant, store->getValueOperand(), old), element,
                                 alignment);
    }
    elements.push_back(old);
  }
  if (isa<LoadInst>(access.instruction))
    access.instruction->replaceAllUsesWith(elements.empty() ? PoisonValue::get(type)
                                                            : select_by_bits(builder, elements, index));
  access.instruction->eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(address);
}

} // namespace

void index_arrays_by_selecting(Function &entry) {
  for (Instruction *variable :
       to_vector(make_pointer_range(make_filter_range(entry.getEntryBlock(), IsaPred<AllocaInst>)))) {
    auto &array = cast<AllocaInst>(*variable);
    const std::optional<TypeSize> size = array.getAllocationSize(entry.getDataLayout());
    SmallVector<indexed_access> accesses;
    if (!size || *size > largest_array || !find_indexed_accesses(array, 0, 0, accesses))
      continue;
    std::uint64_t selects = 0;
    for (const indexed_access &access : accesses)
      selects +=
          access.stride < 4 ? most_selects + 1 : *size / access.stride; // Bytes would take a register each.
    if (selects <= most_selects)
      for (const indexed_access &access : accesses)
        choose_among_elements(array, *size, access);
  }
}

} // namespace falx::compiler::gpu
