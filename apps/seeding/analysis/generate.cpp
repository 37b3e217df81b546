#include "analysis/generate.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <tuple>

namespace seeding {
namespace {

constexpr double barrel_radii[] = {32, 72, 116, 172};
constexpr double barrel_half_length = 490;
constexpr double disc_distances[] = {600, 700, 820, 960, 1100, 1300, 1500};
constexpr double disc_inner_r = 30;
constexpr double disc_outer_r = 176;
constexpr double resolution = 0.015;
constexpr double beam_length = 55;
constexpr double largest_eta = 4;
constexpr index tracks_per_noise_hit = 2;

class simulator {
public:
  simulator(const constants &c, std::uint64_t random_seed) : c_(c), engine_(random_seed) {}

  void add_track(std::uint64_t particle) {
    const double pt = 0.15 - 0.45 * std::log(1 - uniform(0, 1));
    const double phi = uniform(-pi, pi);
    const double cot_theta = std::sinh(uniform(-largest_eta, largest_eta));
    const double z0 = normal(beam_length);
    // Positive turns anticlockwise. The floor stands for a straight line.
    const double curvature = std::copysign(std::max(c_.bending / pt, 1e-12), uniform(-1, 1));
    result_.known.momenta[particle] = {static_cast<float>(pt * std::cos(phi)),
                                       static_cast<float>(pt * std::sin(phi))};

    // `arc` is the path in the x-y plane.
    const auto leave_hit = [&](double arc, double r) {
      add_hit(particle, r, phi + arc * curvature / 2, z0 + arc * cot_theta);
    };
    for (const double r : barrel_radii)
      if (const double arc = 2 * std::asin(r * curvature / 2) / curvature;
          std::fabs(z0 + arc * cot_theta) < barrel_half_length)
        leave_hit(arc, r);
    for (const double distance : disc_distances) {
      const double arc = (std::copysign(distance, cot_theta) - z0) / cot_theta;
      const double r = 2 * std::sin(arc * curvature / 2) / curvature;
      if (std::fabs(arc * curvature) < pi && r > disc_inner_r && r < disc_outer_r)
        leave_hit(arc, r);
    }
  }

  void add_noise() {
    const bool in_barrel = engine_() % 2 == 0;
    const double r = in_barrel ? one_of(barrel_radii) : uniform(disc_inner_r, disc_outer_r);
    const double along = uniform(-barrel_half_length, barrel_half_length);
    const double z = in_barrel ? along : std::copysign(one_of(disc_distances), along);
    add_hit(truth::noise, r, uniform(-pi, pi), z);
  }

  /// Numbers the hits as a detector reads them out: region by region, and not track by track.
  simulation finish() {
    const auto region = [](const hit &h) {
      return std::tuple(std::floor(h.at.z / 100), std::atan2(h.at.y, h.at.x), h.at.z, h.at.x);
    };
    std::sort(hits_.begin(), hits_.end(), [&](const hit &a, const hit &b) { return region(a) < region(b); });
    for (const hit &h : hits_) {
      result_.measured.hits.push_back(h.at);
      result_.known.particle_of[result_.measured.ids.emplace_back(result_.measured.hits.size())] = h.particle;
    }
    return std::move(result_);
  }

private:
  struct hit {
    position at;
    std::uint64_t particle;
  };

  // The standard's distributions differ from one library to the next.
  double uniform(double low, double high) {
    return low + (high - low) * 0x1p-53 * static_cast<double>(engine_() >> 11);
  }
  double normal(double sigma) {
    const double radius = std::sqrt(-2 * std::log(1 - uniform(0, 1)));
    return sigma * radius * std::cos(uniform(-pi, pi));
  }
  template <std::size_t N> double one_of(const double (&values)[N]) { return values[engine_() % N]; }

  void add_hit(std::uint64_t particle, double r, double phi, double z) {
    const auto measure = [&](double exact) { return static_cast<float>(exact + normal(resolution)); };
    hits_.push_back(
        {{measure(c_.beam_x + r * std::cos(phi)), measure(c_.beam_y + r * std::sin(phi)), measure(z)},
         particle});
  }

  const constants &c_;
  std::mt19937_64 engine_;
  std::vector<hit> hits_;
  simulation result_;
};

} // namespace

simulation generate(const constants &c, index tracks, std::uint64_t random_seed) {
  simulator detector(c, random_seed);
  for (index particle = 1; particle <= tracks; ++particle) {
    detector.add_track(particle);
    if (particle % tracks_per_noise_hit == 0)
      detector.add_noise();
  }
  return detector.finish();
}

} // namespace seeding
