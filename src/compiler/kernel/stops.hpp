// The places at which a work-item gives up, such as a `throw`. Each becomes an asynchronous error.
//
// Until a back end lowers it, a *stop* is a call of `llvm.trap` whose attributes hold its message. So every
// pass knows how to treat one, and one that is not reached costs only its test.
#pragma once

#include "kernel/kernel.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::compiler {

// The stops that the back ends add.
inline constexpr llvm::StringLiteral stack_overflow =
    "overflows its stack; recurse less deeply, or raise FALX_GPU_STACK_KB or FALX_FIBER_STACK_KB";
inline constexpr llvm::StringLiteral heap_overflow =
    "finds no room for a new object; allocate less, or raise FALX_GPU_HEAP_MB";
/// Only on a GPU whose driver has no way of its own to fail one.
inline constexpr llvm::StringLiteral failed_assertion = "fails an assertion, which it has printed";
/// Only on a GPU that has no trap.
inline constexpr llvm::StringLiteral reached_trap = "reaches a trap";

/// `what` is a phrase that follows "the work-item".
llvm::CallInst *emit_stop(llvm::IRBuilderBase &builder, const llvm::Twine &what);
/// Makes `place` a stop, and deletes the rest of its block.
llvm::CallInst *stop_at(llvm::Instruction &place, const llvm::Twine &what);
bool is_stop(const llvm::Instruction &instruction);

/// Once no more is inlined, and before the source locations go: gives each stop the user's line.
void locate_stops(llvm::Module &module);

/// What follows "a work-item " in the error.
std::string message_of(const llvm::CallBase &stop);
/// The number by which a GPU names a message. It is never zero.
std::uint64_t key_of(llvm::StringRef message);
/// All that a GPU may name.
std::vector<std::string> stop_messages(const kernel &code);

// For code that a CPU runs. Outside a kernel what these add does nothing, so they may edit the host's own
// functions.

/// Stops the running kernel, if there is one, before `place`.
void stop_kernel_before(llvm::Instruction &place, const llvm::Twine &what);
/// Makes each stop of `function` call the runtime.
void lower_stops_for_cpu(llvm::Function &function);
/// Stops the running kernel if `function` starts with too little stack.
void guard_stack_for_cpu(llvm::Function &function);

} // namespace falx::compiler
