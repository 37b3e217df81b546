// Asks the plugin which lanes of a sub-group have taken the same path; see extract/host/tangles.cpp.
#pragma once

#include <falx/abi/config.hpp>

#include <cstdint>

namespace falx::primitive {
inline namespace FALX_FLOW {

/// The plugin makes it return the mask of those lanes, which it works out with the two functions.
///
/// `all` gives the lanes of the sub-group. `vote` is called by all lanes that are `present` in a function,
/// each with the place that it has reached. It gives those at the least place their own mask, and the others
/// zero. A lane at place 0 is about to return: it gets any mask but zero, and is no longer present.
FALX_HD inline std::uint64_t
tangled_lanes(std::uint64_t (*all)(), std::uint64_t (* /*vote*/)(std::uint64_t &present, std::uint32_t place,
                                                                 std::uint32_t place_bits)) noexcept {
  return all();
}

} // namespace FALX_FLOW
} // namespace falx::primitive
