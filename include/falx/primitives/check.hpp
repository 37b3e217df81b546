// What the headers tell the checker. Callers ask `checking` first, so no other build pays for the calls.
#pragma once

#include <falx/abi/config.hpp>
#include <falx/abi/operations.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::primitive {

/// Whether this unit is built with `--falx-check`.
#ifdef FALX_CHECK
constexpr bool checking = true;
#else
constexpr bool checking = false;
#endif

inline namespace FALX_FLOW {

/// Returns `element`, which may be accessed only if `index` is less than `extent`.
FALX_HD inline const void *mark_element(const void *element, std::size_t /*index*/,
                                        std::size_t /*extent*/) noexcept {
  return element;
}

/// Returns `start`. What is derived from the result must stay within the `bytes` there.
FALX_HD inline const void *mark_array(const void *start, std::size_t /*bytes*/) noexcept { return start; }

/// All items of the work-group or the sub-group must pass the same value.
FALX_HD inline void mark_uniform(abi::scope /*group*/, std::uint64_t /*value*/) noexcept {}

} // namespace FALX_FLOW
} // namespace falx::primitive
