// The checking device, which stands in for all others in a program that was built with `--falx-check`.
#pragma once

#include "core/devices/backend.hpp"

namespace falx::runtime::check {

/// Whether this is such a program. It is set before any other thread runs.
inline constinit bool active = false;

discovery discover();

} // namespace falx::runtime::check
