// The serial mode against known answers, and the other modes against it.
#include "analysis/generate.hpp"
#include "finders/finder.hpp"
#include "io/files.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <random>

namespace seeding {
namespace {

/// Every mode, and the fused kernel's other teams and its second pass, whichever device there is.
std::vector<std::unique_ptr<finder>> parallel_finders(const constants &c) {
  std::vector<std::unique_ptr<finder>> all;
  all.push_back(make_staged_finder(c));
  for (const fused_tuning tuning : {fused_tuning{}, {1, 3}, {32, 0}, {5, 4}})
    all.push_back(make_fused_finder(c, 0, tuning));
  return all;
}

/// Returns the seeds, on which all modes must agree to the bit.
std::vector<seed> seeds_of(const event &input, const config &chosen = {}) {
  const constants c(chosen);
  const auto serial = make_serial_finder(c);
  const std::span<const seed> expected = serial->find(input);
  const auto same = [](const seed &a, const seed &b) {
    return a.bottom == b.bottom && a.middle == b.middle && a.top == b.top && a.weight == b.weight &&
           a.z_vertex == b.z_vertex && std::fabs(a.track.theta - b.track.theta) < 1e-5F;
  };
  for (int number = 0; const auto &other : parallel_finders(c)) {
    const std::span<const seed> found = other->find(input);
    EXPECT_TRUE(std::equal(found.begin(), found.end(), expected.begin(), expected.end(), same))
        << "finder " << number << " has " << found.size() << " seeds, and serial " << expected.size();
    ++number;
  }
  return {expected.begin(), expected.end()};
}

/// The hits of a positive particle from (0, 0, 10).
event track(std::initializer_list<double> radii, double pt = 2, double cot_theta = 0.5, double phi = 1) {
  const double radius = pt / constants().bending;
  event made;
  for (const double r : radii) {
    const double turn = std::asin(r / (2 * radius));
    made.hits.push_back({static_cast<float>(r * std::cos(phi - turn)),
                         static_cast<float>(r * std::sin(phi - turn)),
                         static_cast<float>(10 + 2 * radius * turn * cot_theta)});
  }
  return made;
}

TEST(seeding, the_constants_are_traccc_s) {
  const constants c;
  EXPECT_EQ(c.phi_bins, 78);
  EXPECT_EQ(c.z_bins, 1);
  EXPECT_EQ(c.max_angle2, 2.90492098e-5F);
  EXPECT_EQ(c.min_diameter2, 2789318.25F);
  EXPECT_EQ(c.angle2_per_bend, 20.256876F);
  for (const config &bad : {config{.z_min = 3000},
                            {.pt_min = 0.01F},
                            {.pt_min = NAN},
                            {.neighbours_above = 78},
                            {.seeds_per_middle = 33}})
    EXPECT_THROW(constants{bad}, std::invalid_argument);
}

TEST(seeding, a_helix_gives_back_its_parameters) {
  const std::vector<seed> seeds = seeds_of(track({32, 72, 116}));
  ASSERT_EQ(seeds.size(), 1U);
  const double theta = std::atan(2.0);
  const double q_over_p = std::sin(theta) / 2;
  EXPECT_NEAR(seeds[0].weight, 200, 0.1);
  EXPECT_NEAR(seeds[0].z_vertex, 10, 0.01);
  EXPECT_NEAR(seeds[0].track.phi, 1 - 32 * constants().bending / 2, 1e-4);
  EXPECT_NEAR(seeds[0].track.theta, theta, 1e-4);
  EXPECT_NEAR(seeds[0].track.q_over_p, q_over_p, 1e-3);
  EXPECT_NEAR(seeds[0].track.var_q_over_p, 0.008 + 0.002 + std::pow(pi / 180 * q_over_p / 2, 2), 1e-5);
}

TEST(seeding, a_straight_line_has_no_curvature) {
  const std::vector<seed> seeds = seeds_of({{{32, 0, 32}, {64, 0, 64}, {128, 0, 128}}, {}, {}});
  ASSERT_EQ(seeds.size(), 1U);
  EXPECT_EQ(seeds[0].track.q_over_p, 0);
  EXPECT_NEAR(seeds[0].track.theta, pi / 4, 1e-6);
}

TEST(seeding, variances_excuse_a_kink) {
  event kinked = track({32, 72, 116});
  kinked.hits[2].z += 2;
  for (const auto &[spread, count] :
       {std::pair<variance, unsigned>{{0, 0.1F}, 0}, {{0, 1}, 1}, {{0.4F, 0}, 0}, {{4, 0}, 1}}) {
    kinked.variances.assign(3, spread);
    EXPECT_EQ(seeds_of(kinked).size(), count) << spread.r << ' ' << spread.z;
  }
}

TEST(seeding, an_outer_bottom_has_its_bonus_and_its_cut) {
  const event outer = track({160, 200, 240});
  const std::vector<seed> seeds = seeds_of(outer, {.r_max = 300});
  ASSERT_EQ(seeds.size(), 1U);
  EXPECT_NEAR(seeds[0].weight, 400, 0.1);
  EXPECT_TRUE(seeds_of(outer, {.r_max = 300, .outer_bottom_weight = 379}).empty());
}

TEST(seeding, partners_come_only_from_neighbouring_z_bins) {
  const event crossing = track({32, 72, 116}, 2, -0.11); // The top alone has negative z.
  EXPECT_EQ(seeds_of(crossing, {.cot_theta_max = 25}).size(), 1U);
  EXPECT_TRUE(seeds_of(crossing, {.cot_theta_max = 25, .neighbours_below = 0}).empty());
}

TEST(seeding, a_bottom_may_have_any_number_of_triplets) {
  event many = track({32, 72});
  for (int i = 0; i < 50; ++i)
    many.hits.push_back(track({93 + (i * 37 % 50) * 0.3}).hits[0]);
  many.hits.push_back(many.hits[0]);
  const std::vector<seed> seeds = seeds_of(many, {.confirmations = 3});
  EXPECT_NEAR(seeds.front().weight, 600, 1); // The tops span 15 mm, so only two can confirm a third.
}

TEST(seeding, a_dense_bundle_gives_the_same_seeds_in_every_mode) {
  event bundle;
  for (int i = 0; i < 20; ++i) {
    // Every track gives two tops, and a few give a bottom and a middle too.
    const event hits = track({40, 70, 110, 125}, 2, 0.1 + i % 13 * 1e-5, i % 11 * 1e-4);
    bundle.hits.insert(bundle.hits.end(), hits.hits.begin() + (i < 3 ? 0 : 2), hits.hits.end());
  }
  const std::vector<seed> seeds = seeds_of(bundle);
  ASSERT_FALSE(seeds.empty());
  EXPECT_NEAR(seeds.front().weight, 400, 1); // An inner top, and one confirmation by the other layer.
}

TEST(seeding, events_without_seeds_are_no_error) {
  EXPECT_TRUE(seeds_of({}).empty());
  EXPECT_TRUE(seeds_of({{{0, 0, 0}, {40, 0, 0}, {1e30F, 0, 0}, {0, 0, 3e38F}}, {}, {}}).empty());
  EXPECT_TRUE(seeds_of({std::vector<position>(500, {50, 50, 0}), {}, {}}).empty());
}

TEST(seeding, all_modes_agree_under_random_parameters) {
  std::mt19937 random;
  const auto between = [&](float low, float high) {
    return low + (high - low) * 0x1p-32F * static_cast<float>(random());
  };
  const auto up_to = [&](unsigned most) { return static_cast<int>(random() % (most + 1)); };
  std::size_t total = 0;
  for (int trial = 0; trial < 12; ++trial) {
    const config chosen = {.z_min = between(-2000, -300),
                           .phi_max = trial % 3 == 0 ? 2 : pi,
                           .r_max = between(150, 250),
                           .beam_x = between(-3, 3),
                           .collision_max = between(50, 400),
                           .pt_min = between(0.2F, 0.8F),
                           .cot_theta_max = between(1, 12),
                           .delta_r_min = between(1, 30),
                           .delta_r_max = between(50, 110),
                           .impact_max = between(2, 30),
                           .sigma_scattering = between(1, 20),
                           .neighbours_below = up_to(2),
                           .neighbours_above = up_to(2),
                           .seeds_per_middle = 1 + up_to(7),
                           .curvature_tolerance = between(0, 1e-3F),
                           .confirmations = up_to(4),
                           .outer_bottom_r = between(50, 150)};
    event input = generate(constants(chosen), 700, trial).measured;
    for (std::size_t i = 0; trial % 2 == 1 && i < input.hits.size(); ++i)
      input.variances.push_back({between(0, 0.5F), between(0, 2)});
    SCOPED_TRACE(trial);
    total += seeds_of(input, chosen).size();
  }
  EXPECT_GT(total, 5000U);
}

TEST(seeding, simulated_tracks_are_found) {
  const simulation simulated = generate(constants(), 1000, 1);
  const performance found = judge(simulated.measured, seeds_of(simulated.measured), simulated.known);
  EXPECT_GT(found.efficiency.part, found.efficiency.whole * 9 / 10);
  EXPECT_LT(found.fakes.part, found.fakes.whole / 5);
}

TEST(seeding, trackml_events_match_traccc) {
  const char *chosen = std::getenv("FALX_SEEDING_DATA");
  const std::string folder = chosen ? chosen : DEFAULT_DATA;
  if (!std::filesystem::exists(folder))
    GTEST_SKIP() << "there are no events in " << folder;
  const constants c;
  const std::unique_ptr<finder> finders[] = {make_fused_finder(c), make_staged_finder(c),
                                             make_serial_finder(c)};
  for (const char *name : {"000001000half", "000021000", "000001062", "000021001"}) {
    const std::string stem = folder + "/event" + name;
    const event input = read_event(stem + "-hits.csv.gz");
    const reference_seeds reference = read_seeds(stem + "-seeds.csv.gz");
    for (const auto &seeder : finders) {
      const proportion matched = compare(input, seeder->find(input), reference).matched;
      EXPECT_GE(matched.part, 0.9998 * matched.whole) << name;
    }
  }
}

} // namespace
} // namespace seeding
