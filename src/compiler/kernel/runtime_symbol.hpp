// Names what libfalx.so exports, for the code that the plugin adds to the host's.
#pragma once

#include <falx/abi/version.hpp>

#include <llvm/Support/FormatVariadic.h>

#include <string>

namespace falx::compiler {

/// The symbol of an export of `falx::runtime`, which has the ABI number as its tag.
inline std::string runtime_symbol(llvm::StringRef name, llvm::StringRef parameters) {
  const std::string tag = "v" + std::to_string(abi::version);
  return llvm::formatv("_ZN4falx7runtime{0}{1}B{2}{3}E{4}", name.size(), name, tag.size(), tag, parameters);
}

} // namespace falx::compiler
