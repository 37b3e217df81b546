// Gives the scopes of atomics and fences AMD's names.
//
// Nothing more is needed. Some atomic instructions, those for floats among them, are silently lost on memory
// that the host shares. LLVM uses them there only if metadata says that the memory is of another kind. A
// kernel cannot know that of its pointers, so it says nothing, and gets a loop of compare-and-swap where it
// matters.
#include "kernel/primitive.hpp"
#include "targets/amdgpu/steps.hpp"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace falx::compiler::amdgpu {

void rename_scopes(Function &function) {
  LLVMContext &context = function.getContext();
  for (Instruction &instruction : instructions(function))
    if (const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction))
      if (const auto name = context.getSyncScopeName(*scope);
          name == work_group_scope || name == device_scope)
        setAtomicSyncScopeID(&instruction,
                             context.getOrInsertSyncScopeID(name == device_scope ? "agent" : "workgroup"));
}

} // namespace falx::compiler::amdgpu
