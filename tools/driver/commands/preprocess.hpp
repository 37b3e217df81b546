// Shows a compiler cache which files translate kernels, so that it serves no object of an earlier Falx.
//
// ccache knows a compilation by the output of `-E`, and by the files that its line markers name. So that
// output ends with a marker for each of those files, whose line number changes whenever the file does:
//
//   # 1804289383 "/opt/falx/lib/falx/plugin.so"
#pragma once

#include "driver/toolchain/toolchain.hpp"

namespace falx::tools {

/// Whether the request is for preprocessed text with line markers.
bool wants_line_markers(const request &asked, const toolchain &tools);

/// Runs `command`, which preprocesses what `asked` describes. Returns the exit status.
int preprocess(const words &command, const request &asked, const toolchain &tools);

} // namespace falx::tools
