// What compiling for AMD's GPUs needs of this machine, and which of them it has.
#pragma once

#include "common/files.hpp"

#include <set>

namespace falx::tools {

struct rocm_tools {
  fs::path libraries; ///< The folder of the device libraries, or empty.
  fs::path lld;       ///< Or empty.

  /// What is missing and how to supply it, or nothing.
  std::string problem() const;
};

/// Looks for the libraries only in `named` if that is not empty; otherwise in `ROCM_PATH` and the usual
/// places.
rocm_tools find_rocm(const fs::path &named = {});

/// Of this machine's GPUs, the architectures for which Falx makes code, as in 0x90a.
std::set<unsigned> installed_amd_architectures();

/// As in "gfx90a".
std::string amd_architecture_name(unsigned number);

} // namespace falx::tools
