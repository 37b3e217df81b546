// The functions that a kernel still calls after inlining: those that recurse, and those whose copies would
// take too long to compile.
//
// Every call of a helper is direct, and copies no struct. A helper asks for no id, no local memory and no
// part of the closure: the entry passes it those. It may touch any memory that its attributes allow.
#pragma once

#include "kernel/kernel.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/InstrTypes.h>

namespace falx::compiler {

/// It stays on the declaration where a helper is defined in another module.
inline constexpr llvm::StringLiteral helper_attribute = "falx-helper";

/// The helper that `instruction` calls, or null.
llvm::Function *helper_called_by(const llvm::Instruction &instruction);
bool calls_helpers(const llvm::Function &entry);

/// The definitions that `entry` reaches, apart from the math primitives.
llvm::SmallVector<llvm::Function *> helpers_of(llvm::Function &entry);
/// The same after `entry` itself.
llvm::SmallVector<llvm::Function *> functions_of(llvm::Function &entry);

/// The first instruction of `functions` that is `wanted`, or null.
llvm::Instruction *find_instruction(llvm::ArrayRef<llvm::Function *> functions,
                                    llvm::function_ref<bool(llvm::Instruction &)> wanted);

/// Whether a helper holds a barrier or another collective, as only one that recurses can.
bool helpers_cooperate(llvm::Function &entry);

/// Functions that all lead to each other by direct calls, or one that calls itself.
using cycle = llvm::SmallVector<llvm::Function *>;
llvm::SmallVector<cycle> cycles_of(llvm::Module &module);
/// The members of all cycles.
llvm::SmallVector<llvm::Function *> recursive_functions(llvm::Module &module);

/// Moves the variables to the start of `function`, so that they stay in its first block if that is split.
void gather_variables(llvm::Function &function);
/// Does that, and gives the place after them.
llvm::Instruction &start_after_variables(llvm::Function &function);

/// Moves the calls that are `requests` out of the module's internal functions. The external functions make
/// them instead, and pass the results down as further arguments. A request must depend on nothing but its
/// arguments, which must be constants.
void hoist_requests(llvm::Module &module, llvm::function_ref<bool(const llvm::CallBase &)> is_request);

/// Moves the helpers and their constants into a module of their own, which all variants share. They become
/// external, with `prefix` before their names. Null if there are none.
std::unique_ptr<llvm::Module> detach_helpers(kernel &code, const llvm::Twine &prefix);

/// The names of what `module` defines for others.
std::vector<std::string> external_definitions(const llvm::Module &module);

} // namespace falx::compiler
