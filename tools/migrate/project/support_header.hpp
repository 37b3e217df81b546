// Puts together the support files from those parts of the layer that the project needs.
#pragma once

#include "migrate/rewrite/passes.hpp"

namespace falx::migrate {

struct support_files {
  std::string header;
  std::string source; ///< Empty unless the project keeps CUDA's runtime API.
};

/// The architecture is a number as in sm_80, and `header` is the name by which the source finds the header.
support_files write_support(const needs &wanted, const knowledge &known, unsigned architecture,
                            const fs::path &header);

} // namespace falx::migrate
