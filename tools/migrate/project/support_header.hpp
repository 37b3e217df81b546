// Puts together the support header from those of its parts that the project needs.
#pragma once

#include "migrate/rewrite/passes.hpp"

namespace falx::migrate {

struct cuda_version {
  unsigned architecture; ///< As in sm_80.
  unsigned toolkit;      ///< As `CUDART_VERSION` has it.
};

std::string support_header(const fs::path &parts_folder, const needs &wanted, cuda_version version);

} // namespace falx::migrate
