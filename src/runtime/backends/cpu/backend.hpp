// The host's processor.
#pragma once

#include "core/devices/backend.hpp"

namespace falx::runtime::cpu {

discovery discover();

} // namespace falx::runtime::cpu
