// Response files: `@FILE` stands for the arguments in FILE.
#pragma once

#include "common/text.hpp"

namespace falx::tools {

/// Splits text at white space, minding quotes and backslashes as GCC and clang do.
words split_quoted(const std::string &text);

/// Replaces each `@FILE`, also within the files. One that cannot be read stays, for the compiler to report.
/// A folder, or a file that includes itself, ends the program with a message.
words expand_response_files(const words &command_line);

/// Moves the arguments of a command that may be too long for the system into a response file, which lasts
/// as long as this process does.
words shorten(const words &command);

} // namespace falx::tools
