// Code objects and their variants, as HIP loads them.
#pragma once

#include "backends/gpu_common/device.hpp"
#include "backends/hip/context.hpp"

namespace falx::runtime::hip {

class hip_function final : public gpu::function {
public:
  hip_function(const context &owner, ihipModuleSymbol_t *found);

  std::uint32_t resident_blocks(std::uint32_t threads, std::uint32_t local_bytes) override;

  ihipModuleSymbol_t *const handle;

private:
  const context &context_;
};

class hip_module final : public gpu::module {
public:
  hip_module(const context &owner, const abi::kernel_descriptor &kernel, const abi::variant &code);
  hip_module(const hip_module &) = delete;
  hip_module &operator=(const hip_module &) = delete;
  ~hip_module() override { context_.call(driver.unload_module, handle_); }

  std::unique_ptr<gpu::function> find(const abi::variant &code) override;

private:
  const context &context_;
  const abi::kernel_descriptor &kernel_;
  ihipModule_t *handle_ = nullptr;
};

} // namespace falx::runtime::hip
