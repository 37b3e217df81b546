// Turns a request into commands for the compiler.
#pragma once

#include "driver/toolchain/toolchain.hpp"

namespace falx::tools {

/// The flags that decide how SYCL source is parsed.
words language_flags(const request &asked, const toolchain &tools);

words compiler_command(const request &asked, const toolchain &tools);

/// Translates the open kernels of a linked `program` into `object`; see link.hpp.
words finishing_command(const request &asked, const toolchain &tools, const std::string &program,
                        const std::string &object);

} // namespace falx::tools
