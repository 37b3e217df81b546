// Lets CMake use falx++ for one target of a project that has another compiler.
//
// `add_sycl_to_target` makes `falx++ OPTIONS --falx-launch` the target's launcher, so the project's own
// command follows those words, and marks the sources that hold kernels with a macro.
#pragma once

#include "common/text.hpp"

namespace falx::tools {

struct invocation {
  words arguments;       ///< For falx++, with response files expanded.
  words project_command; ///< Empty unless falx++ is a launcher.
  bool has_kernels;      ///< If not, the project's compiler does the work.
};

invocation read_invocation(const words &command_line);

} // namespace falx::tools
