// oneMath in the place of oneMKL, whose own SYCL libraries work only with DPC++.
#pragma once

#include "common/installation.hpp"
#include "common/text.hpp"

namespace falx::tools {

/// Builds count on oneAPI's set-up for oneMKL's headers. So `ONEMATH_ROOT` gives them even without a flag,
/// but then after all others.
words onemath_compile_flags(const installation &home, bool is_asked_for);
words onemath_link_flags(const installation &home);

} // namespace falx::tools
