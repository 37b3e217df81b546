// What a kernel may do on other devices, and OpenCL forbids or lacks.
#pragma once

#include "kernel/inline_ptx.hpp"

#include <llvm/IR/Function.h>

#include <map>
#include <optional>

namespace falx::compiler::spirv {

/// For the instructions of one kernel.
class obstacle_finder {
public:
  /// A phrase that follows "the kernel", or "".
  std::string find(const llvm::Instruction &instruction);

private:
  std::string find_in_call(const llvm::CallBase &call);
  /// Nothing if it recurses.
  std::optional<std::uint64_t> size_when_inlined(const llvm::Function &function);

  blocks_off_cuda reachable_;
  std::map<const llvm::Function *, std::optional<std::uint64_t>> sizes_;
};

} // namespace falx::compiler::spirv
