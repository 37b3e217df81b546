// The steps that are AMD's own. amdgpu.cpp puts them behind the target interface, and the file of each
// explains it.
#pragma once

#include "kernel/kernel.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace llvm {
class TargetMachine;
}

namespace falx::compiler::amdgpu {

/// ROCm 6 loads it, where LLVM's default needs 6.3. It decides where a kernel finds its hidden parameters.
inline constexpr unsigned code_object_version = 500;

/// How the lanes of a wave are divided.
struct wave_layout {
  unsigned wave_size;
  unsigned sub_group_size;
};

/// obstacles.cpp
std::string find_obstacle(const llvm::Instruction &instruction);
/// math.cpp
void lower_math(kernel &code);
/// services.cpp
void lower_services(kernel &code);
/// host_forms.cpp
void drop_host_forms(llvm::Module &module);
/// waves.cpp
void lower_primitives(llvm::Function &entry, const wave_layout &layout);
/// address_spaces.cpp. The module has the GPU's own layout.
void place_variables(llvm::Module &module);
/// libraries.cpp. Links the library `name` from `folder`, and returns whether anything needed it.
bool link_rocm_library(llvm::Module &module, llvm::StringRef folder, llvm::StringRef name,
                       unsigned architecture);
/// atomics.cpp
void rename_scopes(llvm::Function &function);
/// spin_waits.cpp. Returns whether it changed anything. The control flow may then be irreducible.
bool yield_in_spin_waits(llvm::Function &function);
/// entry.cpp
void describe_entry(llvm::Function &entry, const kernel_info &info, llvm::ArrayRef<abi::fact> facts);
void make_kernel(llvm::Function &entry, const kernel_info &info, const variant &made);
void forget_unused_inputs(llvm::Module &module);
/// code_object.cpp
void embed_bitcode(llvm::Module &module);
std::string write_code_object(llvm::Module &module, llvm::TargetMachine &machine, llvm::StringRef linker);

} // namespace falx::compiler::amdgpu
