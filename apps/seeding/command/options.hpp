// The command line of falx-seed.
#pragma once

#include "algorithm/config.hpp"

#include <optional>
#include <string>
#include <vector>

namespace seeding {

struct options {
  std::vector<std::string> inputs;
  std::optional<unsigned> generate; ///< Tracks; stands for one input.
  std::uint64_t random_seed = 1;
  std::string save_event;

  std::string output;
  std::string plot;
  std::string mode = "fused";
  config parameters;

  // Empty, or one for each event.
  std::vector<std::string> compare;
  std::vector<std::string> truth;
  std::vector<std::string> particles;

  bool timing = false;
  unsigned repeat = 5;

  std::size_t events() const { return generate ? 1 : inputs.size(); }
  /// `table` is hits, truth or particles.
  std::string saved_file(const std::string &table) const { return save_event + "-" + table + ".csv"; }
};

/// Ends the program after printing help, or what is wrong with the arguments.
options parse_options(int argc, char **argv);

} // namespace seeding
