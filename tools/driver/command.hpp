// Turns a request into a command for the compiler.
#pragma once

#include "driver/toolchain.hpp"

namespace falx::tools {

words compiler_command(const request &asked, const toolchain &tools);

} // namespace falx::tools
