// The flags that other compilers pass to their device side alone, as in `-Xsycl-target-frontend -DN=3`.
#pragma once

#include "driver/request/request.hpp"

namespace falx::tools {

/// Each of these has a value, which is one flag or several.
inline constexpr std::string_view device_flag_carriers =
    "-Xsycl-target-* -Xs -Xcuda-ptxas -Xdevice-post-link* -Xspirv-translator* -Xarch_device";

/// Applies the flags in `value`. Warns of one that has no effect on results, and throws at one that would
/// have and that Falx cannot apply.
void apply_device_flags(const std::string &carrier, const std::string &value, request &into);

} // namespace falx::tools
