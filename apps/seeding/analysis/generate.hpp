// Simulates an event: helices through a pixel detector that is laid out as TrackML's, and noise.
#pragma once

#include "algorithm/config.hpp"
#include "analysis/quality.hpp"

namespace seeding {

/// Keeps the hits below their limit.
inline constexpr index most_tracks = 1'000'000;

struct simulation {
  event measured;
  truth known;
};

/// Uses the field and the position of the beam.
simulation generate(const constants &c, index tracks, std::uint64_t random_seed);

} // namespace seeding
