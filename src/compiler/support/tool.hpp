// Runs an outside program that turns one file into another.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace falx::compiler {

/// What `program flags... INPUT.extension -o OUTPUT` writes. A failure gives up the attempt, with the
/// program's message.
std::string run_tool(llvm::StringRef program, llvm::ArrayRef<llvm::StringRef> flags, llvm::StringRef input,
                     llvm::StringRef extension);

} // namespace falx::compiler
