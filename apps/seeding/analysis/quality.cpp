#include "analysis/quality.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace seeding {

agreement compare(const event &input, std::span<const seed> seeds, const reference_seeds &reference) {
  std::map<hit_ids, track_parameters> unmatched;
  for (const seed &s : seeds)
    unmatched[{input.ids[s.bottom], input.ids[s.middle], input.ids[s.top]}] = s.track;

  agreement result = {{0, std::max(seeds.size(), reference.hits.size())}};
  // A NaN, once seen, stays.
  const auto widen = [](double &largest, double difference) {
    if (!std::isnan(largest) && !(std::fabs(difference) <= largest))
      largest = std::fabs(difference);
  };
  for (std::size_t i = 0; i < reference.hits.size(); ++i) {
    const auto found = unmatched.extract(reference.hits[i]);
    result.matched.part += !found.empty();
    if (found.empty() || reference.tracks.empty())
      continue;
    const track_parameters &own = found.mapped();
    widen(result.angle, std::remainder(own.phi - reference.tracks[i].phi, 2 * std::numbers::pi));
    widen(result.angle, own.theta - reference.tracks[i].theta);
    widen(result.q_over_p, own.q_over_p - reference.tracks[i].q_over_p);
  }
  return result;
}

performance judge(const event &input, std::span<const seed> seeds, const truth &known) {
  performance result = {{}, {0, seeds.size()}};
  std::set<std::uint64_t> seeded;
  for (const seed &s : seeds) {
    const std::uint64_t particle = known.owner(input.ids[s.middle]);
    if (particle != truth::noise && known.owner(input.ids[s.bottom]) == particle &&
        known.owner(input.ids[s.top]) == particle)
      seeded.insert(particle);
    else
      ++result.fakes.part;
  }
  for (const auto &[particle, p] : known.momenta)
    if (std::hypot(p.x, p.y) > 1) {
      ++result.efficiency.whole;
      result.efficiency.part += seeded.count(particle);
    }
  return result;
}

} // namespace seeding
