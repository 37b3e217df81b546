// Where the parts of Falx are, and the outside tools that it uses.
#pragma once

#include "common/files.hpp"

namespace falx::tools {

/// A build tree or an installed tree; they have one layout, and either may be moved.
struct installation {
  fs::path root;

  /// The one that holds the running program.
  static installation of_this_program();

  fs::path headers() const { return root / "include"; }
  fs::path libraries() const { return root / "lib"; }
  fs::path device_libraries() const { return root / "lib/falx"; }
  fs::path plugin() const { return root / "lib/falx/plugin.so"; }
  fs::path cuda_stand_in() const { return root / "share/falx/cuda"; }
  fs::path cuda_headers() const { return cuda_stand_in() / "include"; }
  fs::path migration_files() const { return root / "share/falx/migrate"; }
  /// False if Falx was built without LLVM.
  bool has_plugin() const { return fs::exists(plugin()); }
};

struct cuda_toolkit {
  fs::path root;
  fs::path libdevice;
  fs::path ptxas; ///< Empty if the toolkit has none.
};

/// Looks only in `named` if that is not empty; otherwise in `CUDA_HOME`, `CUDA_PATH`, beside the nvcc on the
/// `PATH`, and in the usual places.
std::optional<cuda_toolkit> find_cuda_toolkit(const fs::path &named = {});

/// The folder of the toolkit that this nvcc belongs to.
fs::path toolkit_of_nvcc(const fs::path &nvcc);

/// Whether a driver for Intel's GPUs is installed, of Level Zero or OpenCL. One for CPUs does not count,
/// since Falx's own CPU device serves there.
bool has_intel_gpu_driver();

/// The clang++ that can load the plugin.
std::optional<fs::path> find_clang();

/// Finds a program as a shell would.
std::optional<fs::path> find_program(const fs::path &name);

/// Empty if the variable is not set.
std::string environment(const char *variable);

} // namespace falx::tools
