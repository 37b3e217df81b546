// The kinds of device to compile for, under the names that Falx, DPC++ and AdaptiveCpp give them.
#pragma once

#include <set>
#include <string>

namespace falx::tools {

/// Each function throws `std::runtime_error` at a name that Falx does not have.
struct target_set {
  bool cpu = false, cuda = false, hip = false;
  /// Other compilers' names for SPIR-V also mean the CPU, so they only imply it: where it cannot be had, they
  /// do without.
  enum class demand { none, implied, named } spirv = demand::none;
  std::set<unsigned> cuda_architectures; ///< As in 90.
  std::set<unsigned> hip_architectures;  ///< As in 0x90a.

  bool empty() const { return !cpu && !cuda && !hip && spirv == demand::none; }

  /// As in `cpu,cuda:sm_80,sm_90,hip:gfx942`.
  void add_falx_list(const std::string &list);
  /// As in `spir64,nvidia_gpu_sm_90`.
  void add_dpcpp_list(const std::string &list);
  /// As in `omp;cuda:sm_80,sm_90`.
  void add_adaptivecpp_list(const std::string &list);
  /// Returns false unless the flag is one such as `--offload-arch=sm_80,gfx90a`.
  bool add_architecture_flag(const std::string &flag);
  /// As in `sm_90`.
  void add_cuda_architecture(const std::string &name);
  /// As in `gfx90a`, or `gfx90a:xnack-`.
  void add_hip_architecture(const std::string &name);
  /// With the CPU.
  void imply_spirv();
};

} // namespace falx::tools
