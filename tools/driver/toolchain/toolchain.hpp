// The tools that serve a request, with every default settled.
#pragma once

#include "common/rocm.hpp"
#include "driver/request/request.hpp"

namespace falx::tools {

struct toolchain {
  installation home;
  flow chosen_flow;
  fs::path compiler;
  fs::path nvcc;       ///< Set in the nvcc flow, unless the compiler is nvc++.
  bool is_stock_clang; ///< The clang that the plugin was built for.
  target_set targets;
  cuda_toolkit toolkit; ///< Set if `targets.cuda`.
  rocm_tools rocm;      ///< Set if `targets.hip`, which then has its architectures too.

  /// The files besides headers that decide what becomes of a kernel in the compiler flow.
  words translator_files() const;
};

/// Throws `std::runtime_error` if this machine lacks something that the request needs.
toolchain choose_toolchain(const request &asked);

} // namespace falx::tools
