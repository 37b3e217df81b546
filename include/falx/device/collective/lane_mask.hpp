// Sets of the lanes of a sub-group. The primitives know 32 lanes, and this adds the other 32 of AMD's waves.
// On any other device the upper half of a mask is a constant zero, which costs nothing.
#pragma once

#include <falx/primitives/primitives.hpp>

namespace falx::detail {

/// Bit n stands for lane n.
using lane_mask = std::uint64_t;

FALX_HD inline bool has_upper_lanes() noexcept {
  return primitive::on_hip() && primitive::sub_group_width() > 32;
}

/// `count` is from 1 to 64.
FALX_HD constexpr lane_mask first_lanes(std::uint32_t count) noexcept {
  return ~lane_mask{0} >> (64 - count);
}

FALX_HD inline std::uint32_t lower_lanes(lane_mask lanes) noexcept {
  return static_cast<std::uint32_t>(lanes);
}

FALX_HD inline std::uint32_t count_lanes(lane_mask lanes) noexcept {
#ifdef FALX_FLOW_NVCC
  NV_IF_TARGET(NV_IS_DEVICE, (return __popc(lower_lanes(lanes));))
#endif
  return has_upper_lanes() ? __builtin_popcountll(lanes) : __builtin_popcount(lower_lanes(lanes));
}

/// The lanes of the sub-group that pass true.
FALX_HD inline lane_mask ayes(bool vote) noexcept {
  const lane_mask lower = primitive::ballot(vote);
  return has_upper_lanes() ? lane_mask{primitive::upper_ballot(vote)} << 32 | lower : lower;
}

FALX_HD inline lane_mask ayes_among(lane_mask lanes, bool vote) noexcept {
  return has_upper_lanes() ? ayes(vote) & lanes : primitive::ballot_among(lower_lanes(lanes), vote);
}

FALX_HD inline lane_mask present_lanes() noexcept {
  return has_upper_lanes() ? ayes(true) : primitive::present_lanes();
}

} // namespace falx::detail
