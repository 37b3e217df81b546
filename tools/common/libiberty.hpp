// libiberty, with which GCC's own driver runs programs and reads response files.
#pragma once

#include "common/text.hpp"

#define HAVE_DECL_BASENAME 1 // Or it would declare the function again, and unlike the C library.
#include <libiberty/libiberty.h>

namespace falx::tools {

/// As `main` gets them. The pointers are into `command`.
inline std::vector<char *> argument_array(const words &command) {
  std::vector<char *> array(command.size() + 1);
  std::ranges::transform(command, array.begin(), [](auto &word) { return const_cast<char *>(word.c_str()); });
  return array;
}

} // namespace falx::tools
