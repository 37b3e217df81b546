// Builds CUDA over Falx. As under nvcc, each source is compiled by itself, and only a .cu file is CUDA.
#pragma once

#include "driver/request/nvcc_flags.hpp"

namespace falx::tools {

/// Returns the exit status.
int build_portable_cuda(const nvcc_line &given);

} // namespace falx::tools
