// Records the compile commands of any build.
#pragma once

#include "common/installation.hpp"
#include "common/text.hpp"

namespace falx::migrate {

/// Runs the build and writes `database`. Returns the build's exit status.
int intercept(const tools::words &build, const std::filesystem::path &database,
              const tools::installation &home);

} // namespace falx::migrate
