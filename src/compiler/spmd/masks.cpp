#include "spmd/steps.hpp"
namespace falx::compiler::spmd {
void widen_masks(llvm::Function &) {}
} // namespace falx::compiler::spmd
