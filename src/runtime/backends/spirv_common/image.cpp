#include "backends/spirv_common/image.hpp"

#include <spirv/unified1/spirv.hpp>

namespace falx::runtime::spirv {
namespace {

struct optional_feature {
  spv::Capability capability;
  sycl::aspect aspect;
  const char *name;
};

constexpr optional_feature optional_features[] = {
    {spv::CapabilityFloat16, sycl::aspect::fp16, "fp16"},
    {spv::CapabilityFloat64, sycl::aspect::fp64, "fp64"},
    {spv::CapabilityInt64Atomics, sycl::aspect::atomic64, "atomic64"},
};

} // namespace

std::uint32_t check_needs(const abi::kernel_descriptor &kernel, const abi::variant &code,
                          const device_specs &specs) {
  const auto *words = static_cast<const std::uint32_t *>(code.code) + header_words;
  std::uint32_t lanes = 0;
  for (; (*words & spv::OpCodeMask) != spv::OpSource; words += *words >> spv::WordCountShift) {
    const std::uint32_t opcode = *words & spv::OpCodeMask;
    if (opcode == spv::OpExecutionMode && words[2] == spv::ExecutionModeSubgroupSize)
      lanes = words[3];
    for (const optional_feature &feature : optional_features)
      if (opcode == spv::OpCapability && words[1] == feature.capability &&
          !specs.aspects.contains(feature.aspect))
        fail(sycl::errc::kernel_not_supported, "kernel %s needs aspect %s, which '%s' does not have",
             display_name(kernel).c_str(), feature.name, specs.name.c_str());
  }
  return lanes;
}

} // namespace falx::runtime::spirv
