// Moves static local memory and private arrays into the worker's arena.
//
// A private array whose address does not escape is interleaved: the lanes' copies of one element are
// neighbours, so an index that all lanes share gives one vector access.
//
//   load float, (%array + 4 * %k)    =>    load float, (spmd.vector_memory + 4 * width * %k + 4 * lane)
//
// Any other array is given to each lane in one piece.
#include "cpu/analysis/pseudo.hpp"
#include "cpu/prepare/steps.hpp"

#include <falx/abi/operations.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

#include <map>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

struct array_uses {
  SmallSetVector<Instruction *, 8> pointers;
  SmallVector<Instruction *> accesses;
  std::uint64_t element = 1; ///< The size of the largest access.
};

std::uint64_t access_size(Instruction &access) {
  return access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
}

/// Null unless the address only ever leads to aligned loads and stores.
std::optional<array_uses> trace(AllocaInst &array) {
  array_uses uses;
  uses.pointers.insert(&array);
  SmallVector<const Instruction *> mixers;
  for (unsigned next = 0; next < uses.pointers.size(); ++next)
    for (const Use &use : uses.pointers[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        const std::uint64_t size = access_size(*user);
        if (!isPowerOf2_64(size) || getLoadStoreAlignment(user) < size)
          return std::nullopt;
        uses.element = std::max(uses.element, size);
        uses.accesses.push_back(user);
        continue;
      }
      if (!isa<GetElementPtrInst, PHINode, SelectInst, ICmpInst>(user))
        return std::nullopt;
      mixers.push_back(user);
      if (!isa<ICmpInst>(user))
        uses.pointers.insert(user);
    }
  for (const Instruction *mixer : mixers)
    for (Value *input : mixer->operands())
      if (input->getType()->isPointerTy() && !isa<UndefValue>(input) &&
          !uses.pointers.contains(dyn_cast<Instruction>(input)))
        return std::nullopt;
  return uses;
}

/// With the array at address zero, each pointer into it is an offset.
void interleave(AllocaInst &array, const array_uses &uses, Value *start, Value *lane, unsigned width) {
  for (Instruction *pointer : uses.pointers)
    pointer->dropPoisonGeneratingFlags();
  for (Instruction *access : uses.accesses) {
    IRBuilder<> builder(access);
    Use &pointer = access->getOperandUse(isa<StoreInst>(access) ? 1 : 0);
    Value *offset = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
    Value *address = builder.CreatePtrAdd(start, builder.CreateMul(lane, builder.getInt64(uses.element)));
    if (access_size(*access) < uses.element) {
      address = builder.CreatePtrAdd(address, builder.CreateAnd(offset, uses.element - 1));
      offset = builder.CreateAnd(offset, ~(uses.element - 1));
    }
    pointer = builder.CreatePtrAdd(address, builder.CreateMul(offset, builder.getInt64(width)));
    setLoadStoreAlignment(access, Align(access_size(*access)));
  }
  array.replaceAllUsesWith(Constant::getNullValue(array.getType()));
}

} // namespace

bool resolve_memory(Function &kernel, arena_layout &arena) {
  bool resolved = true;
  replace_calls(kernel, primitive::points_into, [&](CallBase &call) -> Value * {
    const memory_kind kind = memory_of(call.getArgOperand(1));
    const auto space = kind == memory_kind::local    ? abi::address_space::local
                       : kind == memory_kind::global ? abi::address_space::global
                                                     : abi::address_space::private_;
    resolved &= kind != memory_kind::unknown;
    return ConstantInt::getBool(call.getType(),
                                space == static_cast<abi::address_space>(constant_operand(call, 0)));
  });

  std::map<std::array<std::uint64_t, 3>, std::uint64_t> offsets;
  replace_calls(kernel, primitive::local_static, [&](CallBase &call) {
    const std::uint64_t size = constant_operand(call, 0);
    const std::uint64_t alignment = std::max(constant_operand(call, 1), cache_line);
    resolved &= alignment <= abi::local_memory_alignment;
    const auto [place, added] = offsets.try_emplace({size, alignment, constant_operand(call, 2)},
                                                    alignTo(arena.group_bytes, alignment));
    if (added)
      arena.group_bytes = place->second + size;
    IRBuilder<> builder(&call);
    return builder.CreatePtrAdd(emit(builder, pseudo::group_memory), builder.getInt64(place->second));
  });
  return resolved && none_of(instructions(kernel), [](const Instruction &instruction) {
           const auto *array = dyn_cast<AllocaInst>(&instruction);
           return array && (!array->isStaticAlloca() || array->getAlign() > cache_line);
         });
}

void place_private_arrays(Function &kernel, const plan &chosen, arena_layout &arena) {
  for (Instruction &instruction : make_early_inc_range(kernel.getEntryBlock())) {
    auto *array = dyn_cast<AllocaInst>(&instruction);
    if (!array)
      continue;
    IRBuilder<> builder(array);
    const std::uint64_t offset =
        alignTo(arena.vector_bytes, chosen.width == 1 ? array->getAlign().value() : cache_line);
    Value *start = builder.CreatePtrAdd(emit(builder, pseudo::vector_memory), builder.getInt64(offset));
    Value *lane = builder.CreateZExt(emit(builder, primitive::lane), builder.getInt64Ty());
    std::uint64_t size = *array->getAllocationSize(kernel.getDataLayout());
    if (const auto uses = chosen.width > 1 && chosen.enabled("interleaving") ? trace(*array) : std::nullopt) {
      size = alignTo(size, uses->element);
      interleave(*array, *uses, start, lane, chosen.width);
    } else {
      size = alignTo(size, array->getAlign());
      array->replaceAllUsesWith(builder.CreatePtrAdd(start, builder.CreateMul(lane, builder.getInt64(size))));
    }
    arena.vector_bytes = offset + size * chosen.width;
    array->eraseFromParent();
  }
}

} // namespace falx::compiler::cpu
