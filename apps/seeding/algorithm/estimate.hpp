// First track parameters, from the helix through a seed's three points.
#pragma once

#include "algorithm/cuts.hpp"

namespace seeding {

SEEDING_HD inline position operator+(position a, position b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
SEEDING_HD inline position operator*(float factor, position a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}
SEEDING_HD inline float dot(position a, position b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SEEDING_HD inline position cross(position a, position b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
SEEDING_HD inline position unit(position a) { return (1 / std::sqrt(dot(a, a))) * a; }

SEEDING_HD inline float q_over_p_variance(const constants &c, float q_over_p, float theta) {
  const float from_curvature = c.sigma_q_over_pt * std::sin(theta);
  const float from_momentum = c.sigma_pt_relative * q_over_p;
  const float per_theta = q_over_p / std::tan(theta);
  const float theta_variance = c.inflation_theta * (c.sigma_theta * c.sigma_theta);
  return c.inflation_q_over_p * (c.sigma_q_over_p * c.sigma_q_over_p + from_curvature * from_curvature +
                                 from_momentum * from_momentum + theta_variance * (per_theta * per_theta));
}

SEEDING_HD inline track_parameters estimate(const constants &c, const point &b, const point &m,
                                            const point &t) {
  // A frame at the bottom, with the field along its third axis and the middle over its first.
  const position field = {c.field_x * tesla, c.field_y * tesla, c.bending};
  const position to_middle = {m.x - b.x, m.y - b.y, m.z - b.z};
  const position to_top = {t.x - b.x, t.y - b.y, t.z - b.z};
  const position e3 = unit(field);
  const position e2 = unit(cross(e3, to_middle));
  const position e1 = cross(e2, e3);
  const position middle = {dot(to_middle, e1), dot(to_middle, e2), 0};
  const position top = {dot(to_top, e1), dot(to_top, e2), 0};

  // Inversion makes a straight line of the circle.
  const float middle2 = dot(middle, middle);
  const float top2 = dot(top, top);
  const float slope = (top.y / top2 - middle.y / middle2) / (top.x / top2 - middle.x / middle2);
  const float offset = top.y / top2 - slope * (top.x / top2);
  const float norm = std::sqrt(1 + slope * slope);
  const float radius = -norm / (2 * offset);
  const float arc = offset == 0 ? std::sqrt(top2) : 2 * radius * std::asin(std::sqrt(top2) / (2 * radius));
  const float pitch = dot(to_top, e3) / arc;

  const position direction = unit(e1 + slope * e2 + (pitch * norm) * e3);
  const float theta =
      std::atan2(std::sqrt(direction.x * direction.x + direction.y * direction.y), direction.z);
  const float q_over_p = (1 / (radius * std::sqrt(dot(field, field)))) / std::sqrt(1 + pitch * pitch);
  return {std::atan2(direction.y, direction.x), theta, q_over_p, q_over_p_variance(c, q_over_p, theta)};
}

/// Fills in what follows from a seed's three hits.
SEEDING_HD inline void complete(const constants &c, const point *points, seed &s) {
  const point bottom = points[s.bottom];
  const point middle = points[s.middle];
  s.z_vertex = z_vertex(middle, transform(middle, bottom, below));
  s.track = estimate(c, bottom, middle, points[s.top]);
}

} // namespace seeding
