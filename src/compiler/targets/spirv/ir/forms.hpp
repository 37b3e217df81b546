// How LLVM's IR stands for what is particular to SPIR-V.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <spirv/unified1/OpenCL.std.h>

#include <optional>

namespace falx::compiler::spirv {

/// The host's plain pointers become SPIR-V's generic ones, so that no type has to change.
inline constexpr unsigned generic_space = 0, global_space = 1, constant_space = 2, local_space = 3,
                          private_space = 5;

/// Calls a function of OpenCL's library. It touches only the memory that its arguments point to, and
/// `printf` only the output.
llvm::CallInst *call_opencl(llvm::IRBuilderBase &builder, OpenCLLIB::Entrypoints function, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments);
std::optional<OpenCLLIB::Entrypoints> opencl_function_of(const llvm::CallBase &call);

/// Tests the specialization constant of abi/targets/spirv.hpp. The arrays that it sizes are the only
/// variables of local memory that reach the writer.
llvm::Value *ask_exchanges_in_memory(llvm::IRBuilderBase &builder);
bool asks_exchanges_in_memory(const llvm::CallBase &call);

/// Whether it calls a collective of the sub-group.
bool uses_sub_groups(const llvm::Function &function);

/// The lane that `lane` reads in a call of `primitive::shuffle`. It may be past the last.
llvm::Value *source_lane(llvm::IRBuilderBase &builder, const llvm::CallBase &shuffle, llvm::Value *lane);

/// Replaces each instruction by what `replacement` builds before it, unless that is null. For one without a
/// result, any value will do. Returns whether there was any.
bool replace_instructions(
    llvm::Function &function,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, llvm::Instruction &)> replacement);

} // namespace falx::compiler::spirv
