#include "kernel/item_cost.hpp"

#include <falx/abi/kernel.hpp>

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace falx::compiler {

std::uint32_t private_bytes_of(const Function &entry) {
  constexpr std::uint64_t unknown = abi::compiled_kernel::unknown_bytes;
  std::uint64_t bytes = 0;
  for (const Instruction &instruction : instructions(entry))
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      const std::optional<TypeSize> size = variable->getAllocationSize(entry.getDataLayout());
      bytes =
          size ? std::min(alignTo(bytes, variable->getAlign()) + size->getFixedValue(), unknown) : unknown;
    }
  return bytes;
}

bool has_loops(const Function &entry) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> back_edges;
  FindFunctionBackedges(entry, back_edges);
  return !back_edges.empty() || any_of(instructions(entry), [](const Instruction &instruction) {
    const auto *block = dyn_cast<MemIntrinsic>(&instruction);
    return block && !isa<Constant>(block->getLength());
  });
}

} // namespace falx::compiler
