// One instruction of PTX, as a call of the function that falx/cuda/names/ptx.hpp has for it.
//
//   mov.u32 %0, %%laneid;   ->   mov_u32(operand 0, laneid())
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <optional>
#include <string>

namespace falx::compiler {

struct ptx_call {
  struct argument {
    std::optional<unsigned> operand; ///< Its number in the statement.
    std::string text;                ///< Otherwise a literal, or the function of a special register.
    bool is_register = false;
  };

  std::string function;
  llvm::SmallVector<argument> arguments;
};

/// Nothing unless `text` is one instruction, whose arguments are plain and name only the first `operands`.
inline std::optional<ptx_call> read_ptx_call(llvm::StringRef text, std::size_t operands) {
  static const llvm::Regex instruction("^([a-z][a-z0-9._]*)([[:space:]][^;{}]*)?;$");
  static const llvm::Regex plain("^(\\[?%([0-9]+)]?|%?%([a-z_]+)|-?[0-9]+|0x[0-9a-fA-F]+)$");
  llvm::SmallVector<llvm::StringRef> parts, given;
  if (!instruction.match(text.trim(" \t\n{}"), &parts))
    return std::nullopt;
  ptx_call call = {parts[1].str() + (parts[1].contains('.') ? "" : "_"), {}};
  std::ranges::replace(call.function, '.', '_');
  parts[2].trim().split(given, ',', -1, /*KeepEmpty=*/false);
  for (const llvm::StringRef each : given) {
    unsigned number = 0;
    if (!plain.match(each.trim(), &parts) || (!parts[2].getAsInteger(10, number) && number >= operands))
      return std::nullopt;
    call.arguments.push_back(!parts[2].empty()   ? ptx_call::argument{number, ""}
                             : !parts[3].empty() ? ptx_call::argument{{}, parts[3].str() + "()", true}
                                                 : ptx_call::argument{{}, parts[0].str()});
  }
  return call;
}

} // namespace falx::compiler
