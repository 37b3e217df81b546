// LLVM's NVPTX target, set up as Falx uses it.
#pragma once

#include <falx/abi/gpu.hpp>

#include <llvm/ADT/StringRef.h>

#include <memory>
#include <string>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace falx::compiler::gpu {

inline constexpr unsigned global_space = 1, shared_space = 3;

inline constexpr unsigned first_with_redux = 80;
inline constexpr unsigned first_with_early_launch = 90;

class target {
public:
  /// The newest architecture that LLVM knows and whose PTX a GPU of the `wanted` one runs.
  explicit target(unsigned wanted);
  ~target();

  unsigned architecture() const { return architecture_; }

  /// Gives host IR the GPU's triple and layout, in which every C++ type keeps its size and alignment.
  void retarget(llvm::Module &module) const;
  /// Runs LLVM's passes with the GPU's costs, and unrolls about as eagerly as nvcc.
  void run(llvm::Module &module, llvm::StringRef pipeline) const;
  std::string emit(llvm::Module &module) const;

private:
  unsigned architecture_ = abi::oldest_architecture;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

/// Machine code for `ptx`. A failure of `ptxas` ends the compilation with its message.
std::string assemble(llvm::StringRef ptx, unsigned architecture, llvm::StringRef ptxas);

} // namespace falx::compiler::gpu
