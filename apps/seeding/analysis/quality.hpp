// Measures seeds against a reference, and against the truth of a simulation.
#pragma once

#include "algorithm/types.hpp"

#include <array>
#include <map>
#include <span>
#include <unordered_map>

namespace seeding {

using hit_ids = std::array<std::uint64_t, 3>;

struct reference_seeds {
  std::vector<hit_ids> hits;
  std::vector<track_parameters> tracks; ///< One for each seed, or none.
};

struct momentum {
  float x, y;
};

struct truth {
  static constexpr std::uint64_t noise = 0;

  std::unordered_map<std::uint64_t, std::uint64_t> particle_of; ///< By hit id.
  std::map<std::uint64_t, momentum> momenta;                    ///< By particle id.

  std::uint64_t owner(std::uint64_t hit) const {
    const auto found = particle_of.find(hit);
    return found == particle_of.end() ? noise : found->second;
  }
};

struct proportion {
  std::size_t part = 0;
  std::size_t whole = 0;
};

struct agreement {
  proportion matched; ///< Of the longer of the two lists.
  // The largest differences between matched seeds.
  double angle = 0;
  double q_over_p = 0;
};

struct performance {
  proportion efficiency; ///< Particles above 1 GeV of pT that own all three hits of a seed.
  proportion fakes;      ///< Seeds whose hits are not all one particle's.
};

agreement compare(const event &input, std::span<const seed> seeds, const reference_seeds &reference);
performance judge(const event &input, std::span<const seed> seeds, const truth &known);

} // namespace seeding
