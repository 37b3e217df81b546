// Links functions from a bitcode library into a kernel's module.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Module;
}

namespace falx::compiler {

/// Defines, as internal functions, what `module` declares and the library at `path` has. Only those functions
/// are read. A library that cannot be read ends the compilation with a message.
void link_library(llvm::Module &module, llvm::StringRef path);

} // namespace falx::compiler
