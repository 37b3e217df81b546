// What a variant's module of SPIR-V asks of a device.
#pragma once

#include "core/devices/backend.hpp"

namespace falx::runtime::spirv {

inline constexpr std::size_t header_words = 5;

/// The size of the device's own sub-groups that `code` asks for, or zero. Throws
/// `errc::kernel_not_supported` if it needs an aspect that the device lacks.
std::uint32_t check_needs(const abi::kernel_descriptor &kernel, const abi::variant &code,
                          const device_specs &specs);

} // namespace falx::runtime::spirv
