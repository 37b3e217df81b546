// Images and their variants, as the CUDA driver loads them.
#pragma once

#include "backends/cuda/context.hpp"
#include "backends/gpu_common/device.hpp"

namespace falx::runtime::cuda {

class cuda_function final : public gpu::function {
public:
  cuda_function(context &owner, CUfunc_st *found) : handle(found), context_(owner) {}

  std::uint32_t resident_blocks(std::uint32_t threads, std::uint32_t local_bytes) override;

  CUfunc_st *const handle;

private:
  context &context_;
};

/// As `gpu::device::load_image`.
std::unique_ptr<gpu::module> load_module(context &owner, const gpu::device &device,
                                         const abi::kernel_descriptor &kernel, const abi::variant &code,
                                         bool has_other_image);

} // namespace falx::runtime::cuda
