// What goes into seeding and what comes out.
#pragma once

#include <cstdint>
#include <vector>

/// Marks a function that kernels call, for the sake of the CUDA twin.
#ifdef __CUDACC__
#define SEEDING_HD __host__ __device__
#else
#define SEEDING_HD
#endif

namespace seeding {

using index = std::uint32_t;

/// Real events have some 100,000.
inline constexpr index most_hits = 1U << 24;

struct position {
  float x, y, z;
};

struct variance {
  float r, z;
};

struct event {
  std::vector<position> hits;
  std::vector<variance> variances; ///< One for each hit, or none if all are zero.
  std::vector<std::uint64_t> ids;  ///< For files; seeding itself names a hit by its index.
};

/// At the bottom hit.
struct track_parameters {
  float phi, theta, q_over_p, var_q_over_p;
};

struct seed {
  index bottom, middle, top;
  float weight, z_vertex;
  track_parameters track;
};

} // namespace seeding
