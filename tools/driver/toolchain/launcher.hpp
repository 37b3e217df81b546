// Lets CMake use falx++ for one target of a project that has another compiler.
//
// `add_sycl_to_target` makes `falx++ OPTIONS --falx-launch` the target's launcher, so the project's own
// command follows those words, and marks the sources that hold kernels with a macro.
#pragma once

#include "common/text.hpp"

#include <filesystem>

namespace falx::tools {

struct invocation {
  words arguments; ///< For falx++, with response files expanded.
  /// If not empty, the project's compiler does the work: it links, or sees no kernels.
  words project_command;
};

invocation read_invocation(const words &command_line);

/// The project's command for a link. What `compiler` has made of OpenMP may need LLVM's runtime, which serves
/// GCC's objects too.
words with_openmp_runtime(words command, const std::filesystem::path &compiler);

} // namespace falx::tools
