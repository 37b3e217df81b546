// Runs the compiler's steps under their names, so that each can be dumped, and so that a fault in one of them
// costs speed and not the compilation.
//
//   const bool made = attempt(context, {info.name, info.symbol + ".fast", "it runs its general variant"}, [&]
//   {
//     kernel copy = code.clone();
//     step("unroll", *copy.module, [&] { unroll(*copy.entry); });
//     variants.push_back(finish(copy));
//   });
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/Twine.h>

#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace falx::compiler {

/// A piece of work that can be given up.
struct task {
  std::string kernel_name; ///< Empty if the work is for all kernels of the file.
  std::string label;       ///< The dumps are named `<label>.<number>-<step>.ll`.
  std::string instead;     ///< What becomes of the kernel without this work. If empty, a failure is an error.
};

/// Runs `work`, and returns whether it came to its end. It does not if it crashes, if LLVM reports an error,
/// or if a step leaves invalid IR. A warning then names the kernel and the step; with `--falx-strict` it is
/// an error. Attempts may be nested.
///
/// Failed work is left where it stands, and no destructor runs. So it must change only its own copies of the
/// IR, and hand over its results last.
bool attempt(llvm::LLVMContext &context, const task &what, llvm::function_ref<void()> work);

/// Runs `action`, which changes `code`. Then verifies `code`, and writes it out if `--falx-dump` asks for
/// that. Outside any attempt it only runs `action`.
void step(llvm::StringRef name, const llvm::Module &code, llvm::function_ref<void()> action);

} // namespace falx::compiler
