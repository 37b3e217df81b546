// Runs clang over a unit.
#pragma once

#include "migrate/analysis/knowledge.hpp"

namespace falx::migrate {

/// The file that declares what nvcc has and clang lacks.
inline constexpr std::string_view prelude_name = "nvcc_prelude.cuh";

struct parser_setup {
  fs::path clang;
  fs::path toolkit;
  fs::path prelude;
  unsigned architecture; ///< As in sm_80.
};

/// Adds what the unit shows to `known`. If it does not parse, prints clang's errors and returns false.
bool parse(unit &source, const parser_setup &setup, knowledge &known);

} // namespace falx::migrate
