// The tests that points, doublets and triplets must pass. Every mode uses these, and is compiled without
// contraction, so that all give the same bits. The order of operations is part of the definition.
#pragma once

#include "algorithm/config.hpp"
#include "algorithm/types.hpp"

#include <cmath>

namespace seeding {

/// A hit with what is derived from it.
struct alignas(16) point {
  float x, y, z, r;
  variance spread;
  index hit;
  std::int16_t phi_bin, z_bin; ///< Negative if the hit takes no part.

  SEEDING_HD bool valid() const { return phi_bin >= 0; }
};

SEEDING_HD inline point make_point(const constants &c, const position *hits, const variance *variances,
                                   index hit) {
  const position at = hits[hit];
  point p = {at.x, at.y, at.z, std::sqrt(at.x * at.x + at.y * at.y), variances ? variances[hit] : variance{},
             hit,  -1,   -1};
  const float dx = p.x - c.beam_x;
  const float dy = p.y - c.beam_y;
  if (!(p.z >= c.z_min && p.z <= c.z_max && std::floor(std::sqrt(dx * dx + dy * dy)) < c.r_limit))
    return p;
  const float phi = std::atan2(p.y, p.x);
  if (phi < c.phi_min || phi > c.phi_max)
    return p;
  const auto phi_bin =
      static_cast<int>((phi - c.phi_min) / (c.phi_max - c.phi_min) * static_cast<float>(c.phi_bins));
  const auto z_bin = static_cast<int>((p.z - c.z_min) / (c.z_max - c.z_min) * static_cast<float>(c.z_bins));
  p.phi_bin = static_cast<std::int16_t>(phi_bin < c.phi_bins ? phi_bin : 0);
  p.z_bin = static_cast<std::int16_t>(z_bin < c.z_bins ? z_bin : c.z_bins - 1);
  return p;
}

/// `bin` is less than one turn out of range.
SEEDING_HD inline int wrap_phi_bin(const constants &c, int bin) {
  return bin < 0 ? bin + c.phi_bins : bin >= c.phi_bins ? bin - c.phi_bins : bin;
}

/// Calls `visit` with the serial number of each bin that `middle` takes partners from, in scan order.
template <class Visit>
SEEDING_HD void for_each_neighbour_bin(const constants &c, const point &middle, Visit visit) {
  const int first = middle.z_bin > c.neighbours_below ? middle.z_bin - c.neighbours_below : 0;
  for (int offset = -c.neighbours_below; offset <= c.neighbours_above; ++offset)
    for (int z = first; z < c.z_bins && z <= middle.z_bin + c.neighbours_above; ++z)
      visit(static_cast<index>(wrap_phi_bin(c, middle.phi_bin + offset) + c.phi_bins * z));
}

/// Increases along the scan order of `middle`.
SEEDING_HD inline std::uint64_t scan_rank(const constants &c, const point &middle, const point &p) {
  const int offset = wrap_phi_bin(c, p.phi_bin - wrap_phi_bin(c, middle.phi_bin - c.neighbours_below));
  return static_cast<std::uint64_t>(offset * c.z_bins + p.z_bin) << 32 | p.hit;
}

// The side of the middle on which a partner lies.
inline constexpr float below = -1;
inline constexpr float above = 1;

/// The doublet cuts in the r-z plane. There is no branch, since the outcome is hard to predict.
SEEDING_HD inline bool points_at_collisions(const constants &c, const point &middle, float r, float z,
                                            float side) {
  const float dr = side * (r - middle.r);
  const float dz = side * (z - middle.z);
  const float origin = middle.z * dr - middle.r * dz;
  const float length = std::fabs(dz);
  return (dr > c.delta_r_min) & (dr < c.delta_r_max) & (length < c.cot_theta_max * dr) &
         (origin > c.collision_min * dr) & (origin < c.collision_max * dr) & (length < c.delta_z_max);
}

/// Whether the tightest circles through both points leave room for a track from the beam. NaN passes.
SEEDING_HD inline bool within_reach(const constants &c, const point &middle, const point &p) {
  const float dx = p.x - middle.x;
  const float dy = p.y - middle.y;
  if (dx == 0 || dy == 0)
    return true;
  const float height = std::sqrt(c.min_radius * c.min_radius - (dx * dx + dy * dy) / 4);
  const float slope = dy / dx;
  const float norm = std::sqrt((slope * slope + 1) / (slope * slope));
  const float ex = height * (1 / norm);
  const float ey = height * (-1 / (slope * norm));
  const float cx = (middle.x + p.x) / 2;
  const float cy = (middle.y + p.y) / 2;
  const float limit = (c.min_radius - c.impact_max) * (c.min_radius - c.impact_max);
  return !((cx + ex) * (cx + ex) + (cy + ey) * (cy + ey) <= limit ||
           (cx - ex) * (cx - ex) + (cy - ey) * (cy - ey) <= limit);
}

SEEDING_HD inline bool is_doublet(const constants &c, const point &middle, const point &p, float side) {
  return points_at_collisions(c, middle, p.r, p.z, side) && within_reach(c, middle, p);
}

/// A partner in coordinates in which circles through the middle are straight lines.
struct doublet {
  float u, v;
  float inverse_length;
  float cot_theta;
  float error; ///< The variance of `cot_theta`.
};

SEEDING_HD inline doublet transform(const point &middle, position at, variance spread, float side) {
  const float cosine = middle.x / middle.r;
  const float sine = middle.y / middle.r;
  const float dx = at.x - middle.x;
  const float dy = at.y - middle.y;
  const float q = 1 / (dx * dx + dy * dy);
  const float inverse_length = std::sqrt(q);
  const float cot_theta = side * ((at.z - middle.z) * inverse_length);
  return {(dx * cosine + dy * sine) * q, (dy * cosine - dx * sine) * q, inverse_length, cot_theta,
          ((middle.spread.z + spread.z) + cot_theta * cot_theta * (middle.spread.r + spread.r)) * q};
}

SEEDING_HD inline doublet transform(const point &middle, const point &p, float side) {
  return transform(middle, {p.x, p.y, p.z}, p.spread, side);
}

SEEDING_HD inline float z_vertex(const point &middle, const doublet &bottom) {
  return middle.z - middle.r * bottom.cot_theta;
}

/// The square of the kink in the r-z plane that measurement errors do not explain.
SEEDING_HD inline float unexplained_kink(const point &middle, const doublet &b, const doublet &t) {
  const float kink = b.cot_theta - t.cot_theta;
  const float error = t.error + b.error +
                      2 * (b.cot_theta * t.cot_theta * middle.spread.r + middle.spread.z) * b.inverse_length *
                          t.inverse_length;
  // Rounding alone can make the error negative.
  return kink * kink - error > 0 ? kink * kink + error - 2 * std::fabs(kink) * std::sqrt(std::fabs(error))
                                 : 0;
}

struct circle {
  float curvature; ///< A signed inverse diameter.
  float weight;    ///< Before any bonus.
};

/// Fills `fit` if the two doublets make a triplet.
SEEDING_HD inline bool is_triplet(const constants &c, const point &middle, const doublet &b, const doublet &t,
                                  circle &fit) {
  const float stretch = 1 + b.cot_theta * b.cot_theta;
  const float kink = unexplained_kink(middle, b, t);
  if (kink > (c.max_angle2 * stretch) * (c.sigma_scattering * c.sigma_scattering) || t.u - b.u == 0)
    return false;
  const float slope = (t.v - b.v) / (t.u - b.u);
  const float norm2 = 1 + slope * slope;
  const float offset = b.v - slope * b.u;
  const float offset2 = offset * offset;
  if (norm2 < offset2 * c.min_diameter2)
    return false;
  const float pt = c.bending * std::sqrt(norm2 / offset2) / 2;
  const float angle2 = pt > c.pt_cap ? (c.highland / c.pt_cap) * (c.highland / c.pt_cap)
                                     : 4 * (offset2 / norm2) * c.angle2_per_bend;
  const float impact = std::fabs((slope - offset * middle.r) * middle.r);
  if (kink > angle2 * stretch * c.sigma_scattering * c.sigma_scattering || impact > c.impact_max)
    return false;
  fit = {offset / std::sqrt(norm2), -impact * c.impact_weight};
  return true;
}

} // namespace seeding
