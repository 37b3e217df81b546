// The parameters of seeding. Lengths are in mm, momenta in GeV, angles in radians and fields in tesla.
#pragma once

#include <cstdint>

namespace seeding {

inline constexpr float pi = 3.14159265358979323846F;
inline constexpr float tesla = 0.000299792458F; ///< In GeV / (e mm).

// The sizes of arrays in kernels. A configuration that needs more is refused.
inline constexpr int most_seeds_per_middle = 32;
inline constexpr int most_confirmations = 16;

/// Type, name, default and meaning.
// clang-format off
#define SEEDING_PARAMETERS(X)                                                                                \
  X(float, z_min, -2000, "Lowest accepted z")                                                                \
  X(float, z_max, 2000, "Highest accepted z")                                                                \
  X(float, phi_min, -pi, "Lowest accepted azimuth")                                                          \
  X(float, phi_max, pi, "Highest accepted azimuth")                                                          \
  X(float, r_max, 200, "Largest accepted distance from the beam")                                            \
  X(float, beam_x, 0, "Position of the beam")                                                                \
  X(float, beam_y, 0, "Position of the beam")                                                                \
  X(float, collision_min, -250, "Start of the collision region along z")                                     \
  X(float, collision_max, 250, "End of the collision region along z")                                        \
  X(float, pt_min, 0.5F, "Lowest transverse momentum sought")                                                \
  X(float, field, 1.99724F, "Magnetic field along z")                                                        \
  X(float, field_x, 0, "Magnetic field along x, for track parameters only")                                  \
  X(float, field_y, 0, "Magnetic field along y, for track parameters only")                                  \
  X(float, cot_theta_max, 27.2845F, "Largest magnitude of cot(theta)")                                       \
  X(float, delta_r_min, 20, "Least radial gap of a doublet")                                                 \
  X(float, delta_r_max, 80, "Largest radial gap of a doublet")                                               \
  X(float, delta_z_max, 450, "Largest longitudinal gap of a doublet")                                        \
  X(float, impact_max, 10, "Largest transverse impact parameter")                                            \
  X(float, sigma_scattering, 3, "Scattering allowance, in standard deviations")                              \
  X(float, radiation_lengths, 0.05F, "Material crossed")                                                     \
  X(float, pt_cap, 10, "Transverse momentum above which the allowance stops shrinking")                      \
  X(int, phi_subdivision, 1, "Azimuthal subdivision factor")                                                 \
  X(int, neighbours_below, 1, "Neighbour bins below, on both axes")                                          \
  X(int, neighbours_above, 1, "Neighbour bins above, on both axes")                                          \
  X(int, seeds_per_middle, 5, "Most seeds per middle point")                                                 \
  X(float, impact_weight, 1, "Weight lost per mm of impact parameter")                                       \
  X(float, curvature_tolerance, 3e-5F, "Curvature tolerance of a confirmation, in 1/mm")                     \
  X(float, confirm_delta_r, 5, "Radial separation of confirming tops")                                       \
  X(float, confirm_weight, 200, "Bonus per confirmation")                                                    \
  X(int, confirmations, 2, "Most confirmations")                                                             \
  X(float, outer_bottom_r, 150, "Radius beyond which a bottom is outer")                                     \
  X(float, outer_bottom_weight, 400, "Bonus for an outer bottom")                                            \
  X(float, inner_top_r, 150, "Radius within which a top is inner")                                           \
  X(float, inner_top_weight, 200, "Bonus for an inner top")                                                  \
  X(float, outer_bottom_min_weight, 380, "Least weight for an outer bottom")                                 \
  X(float, keep_weight, 200, "A runner-up with more weight is kept")                                         \
  X(float, keep_r, 43, "A runner-up whose bottom is further out is kept")                                    \
  X(float, sigma_theta, pi / 180, "Uncertainty of theta")                                                    \
  X(float, sigma_q_over_p, 0, "Uncertainty of q/p")                                                          \
  X(float, sigma_q_over_pt, 0.1F, "Uncertainty of q/pT")                                                     \
  X(float, sigma_pt_relative, 0.1F, "Relative uncertainty of pT")                                            \
  X(float, inflation_theta, 1, "Factor on the variance of theta")                                            \
  X(float, inflation_q_over_p, 1, "Factor on the variance of q/p")
// clang-format on

struct config {
#define SEEDING_MEMBER(type, name, value, meaning) type name = value;
  SEEDING_PARAMETERS(SEEDING_MEMBER)
#undef SEEDING_MEMBER
};

/// A valid configuration, with the constants that follow from it.
struct constants : config {
  /// Throws `std::invalid_argument`, naming the parameter at fault.
  explicit constants(const config &chosen = {});

  float bending;         ///< B, in GeV / (e mm).
  float highland;        ///< H: the scattering angle at 1 GeV.
  float max_angle2;      ///< The square of that angle at the lowest momentum.
  float min_diameter2;   ///< D squared: of the tightest helix.
  float min_radius;      ///< R.
  float angle2_per_bend; ///< K.
  float r_limit;
  int phi_bins;
  int z_bins;
};

} // namespace seeding
