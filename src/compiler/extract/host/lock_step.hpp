// Makes the fibers of a sub-group run in the order of a GPU's warp.
#pragma once

#include "support/reach.hpp"

namespace falx::compiler::extract {

/// For the functions that the portable entries reach, as clang made them. It slows them, and so suits only a
/// program that has no vector code.
void keep_lanes_in_step(const function_set &portable);

} // namespace falx::compiler::extract
