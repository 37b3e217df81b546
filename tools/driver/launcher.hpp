// Lets CMake use falx++ for one target of a project that has another compiler.
//
// `add_sycl_to_target` makes `falx++ OPTIONS --falx-launch` the target's launcher, so the project's own
// command follows those words, and marks the sources that hold kernels with a macro.
#pragma once

#include "common/text.hpp"

namespace falx::tools {

/// Gives the command line without the project's compiler. If the command compiles an unmarked source, becomes
/// that command instead. An ordinary command line comes back as it is.
words unwrap_launch(const words &command_line);

} // namespace falx::tools
