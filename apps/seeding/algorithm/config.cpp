#include "algorithm/config.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

namespace seeding {
namespace {

constexpr int most_phi_bins = 4096;
constexpr int most_z_bins = 256;
/// Far beyond any detector, and small enough for squares and products to stay finite.
constexpr float largest_value = 1e9F;

/// Names a parameter as its flag does.
void require(bool holds, std::string name, double value, const std::string &rule) {
  if (holds)
    return;
  std::replace(name.begin(), name.end(), '_', '-');
  std::ostringstream message;
  message << name << " is " << value << ", but must be " << rule;
  throw std::invalid_argument(message.str());
}

void check_each(const config &c) {
#define REQUIRE(name, condition, rule) require(c.name condition, #name, c.name, rule)
#define REQUIRE_FINITE(type, name, value, meaning)                                                           \
  require(std::fabs(static_cast<float>(c.name)) <= largest_value, #name, c.name,                             \
          "a number within 1e9 of zero");
  SEEDING_PARAMETERS(REQUIRE_FINITE)
  REQUIRE(z_max, > c.z_min, "above z-min");
  REQUIRE(phi_max, > c.phi_min, "above phi-min");
  REQUIRE(collision_max, > c.collision_min, "above collision-min");
  REQUIRE(delta_r_min, >= 0.01F, "at least 0.01");
  REQUIRE(delta_r_max, > c.delta_r_min, "above delta-r-min");
  REQUIRE(r_max, > 0, "positive");
  REQUIRE(pt_min, > 0, "positive");
  REQUIRE(pt_cap, > 0, "positive");
  REQUIRE(cot_theta_max, > 0, "positive");
  REQUIRE(delta_z_max, > 0, "positive");
  REQUIRE(radiation_lengths, > 0, "positive");
  REQUIRE(phi_subdivision, > 0, "positive");
  REQUIRE(seeds_per_middle, > 0, "positive");
  REQUIRE(field, >= 0, "at least 0");
  REQUIRE(impact_max, >= 0, "at least 0");
  REQUIRE(sigma_scattering, >= 0, "at least 0");
  REQUIRE(neighbours_below, >= 0, "at least 0");
  REQUIRE(neighbours_above, >= 0, "at least 0");
  REQUIRE(confirmations, >= 0, "at least 0");
  REQUIRE(confirmations, <= most_confirmations, "at most " + std::to_string(most_confirmations));
  REQUIRE(seeds_per_middle, <= most_seeds_per_middle, "at most " + std::to_string(most_seeds_per_middle));
#undef REQUIRE_FINITE
#undef REQUIRE
}

/// A bin is as wide as the azimuth that the tightest track can cross within a doublet.
int count_phi_bins(const config &c, float bending) {
  if (c.field == 0)
    return 100;
  const float radius = c.pt_min / bending;
  require(radius >= c.r_max / 2, "pt_min", c.pt_min,
          "at least " + std::to_string(bending * c.r_max / 2) + " for a track to reach r-max in this field");
  const auto turn = [&](float r) {
    const float along = r * r / (2 * radius);
    return std::atan(along / std::sqrt(r * r - along * along));
  };
  float width = turn(c.r_max);
  if (const float inner = c.r_max - c.delta_r_max; inner > 0) {
    require(c.impact_max <= inner, "impact_max", c.impact_max, "at most r-max minus delta-r-max");
    width =
        width - turn(inner) + std::fabs(std::asin(c.impact_max / inner) - std::asin(c.impact_max / c.r_max));
  }
  const float bins = std::floor(2 * pi / (width / static_cast<float>(c.phi_subdivision))) + 1;
  require(bins >= 1 && bins <= most_phi_bins, "the number of azimuthal bins", bins,
          "from 1 to " + std::to_string(most_phi_bins) + ": lower pt-min or phi-subdivision");
  return static_cast<int>(bins);
}

int count_z_bins(const config &c) {
  const float bins = std::max(1.0F, std::floor((c.z_max - c.z_min) / (c.cot_theta_max * c.delta_r_max)));
  require(bins <= most_z_bins, "the number of z bins", bins,
          "at most " + std::to_string(most_z_bins) + ": narrow the range of z, or raise cot-theta-max");
  return static_cast<int>(bins);
}

float square(float x) { return x * x; }

} // namespace

constants::constants(const config &chosen) : config(chosen) {
  check_each(chosen);
  bending = field * tesla;
  highland = 13.6F * 0.001F * std::sqrt(radiation_lengths) * (1 + 0.038F * std::log(radiation_lengths));
  max_angle2 = square(highland / pt_min);
  min_diameter2 = square(2 * pt_min / bending);
  min_radius = std::sqrt(min_diameter2) / 2;
  angle2_per_bend = square(highland / bending);
  r_limit = std::floor(r_max + std::sqrt(beam_x * beam_x + beam_y * beam_y));
  phi_bins = count_phi_bins(chosen, bending);
  z_bins = count_z_bins(chosen);
  require(neighbours_below + neighbours_above < phi_bins, "neighbours_below plus neighbours_above",
          neighbours_below + neighbours_above, "below the " + std::to_string(phi_bins) + " azimuthal bins");
}

} // namespace seeding
