#include "backends/gpu_common/provisions.hpp"

#include "core/support/settings.hpp"

namespace falx::runtime::gpu {

std::optional<std::size_t> heap_bytes() {
  const std::optional<unsigned> megabytes = number_setting("FALX_GPU_HEAP_MB", 1, 1U << 20);
  return megabytes ? std::optional(std::size_t{*megabytes} << 20) : std::nullopt;
}

std::uint32_t recursion_bytes() {
  static const std::uint32_t bytes = number_setting("FALX_GPU_STACK_KB", 1, 500).value_or(8) << 10;
  return bytes;
}

std::size_t stack_bytes(const abi::kernel_descriptor &kernel, std::uint32_t frame_bytes) {
  // For the registers that the last function saves before it finds that the stack is full, and its callees.
  constexpr std::size_t spare_bytes = 1024;
  return std::size_t{frame_bytes} + recursion_bytes() + kernel.compiled->helper_bytes + spare_bytes;
}

void refuse_stack(const abi::kernel_descriptor &kernel, std::size_t bytes, const std::string &reason) {
  fail(sycl::errc::memory_allocation,
       "the kernel %s recurses, and the GPU cannot give each of its threads a stack of %zu bytes: %s; lower "
       "FALX_GPU_STACK_KB",
       display_name(kernel).c_str(), bytes, reason.c_str());
}

} // namespace falx::runtime::gpu
