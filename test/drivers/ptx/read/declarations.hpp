// What the readers of a module and of a function's body share.
#pragma once

#include "read/tokens.hpp"

namespace ptx {

struct symbol {
  operand value; ///< A register, or the address of a variable.
  std::size_t bytes = 0;
  bool in_frame = false;
  bool is_shared = false;
};

using symbols = std::map<std::string, symbol, std::less<>>;

/// As in `.align 8 .b8 name[24]`.
struct declaration {
  std::string_view name;
  std::size_t element_bytes;
  std::size_t bytes;
  std::size_t alignment;
};

declaration read_declaration(tokens &text);

/// Gives the variable room at the end of a function's frame.
symbol place_in_frame(const declaration &declared, function &owner);

symbol place_in_shared_memory(const declaration &declared, program &module);

/// Reads from the opening brace to the closing one. `scopes` holds the module's names and the parameters.
void read_body(tokens &text, function &owner, program &module, std::vector<const symbols *> scopes);

} // namespace ptx
