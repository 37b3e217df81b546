// What the driver, the plugin and the HIP backend must agree on about AMD's GPUs.
//
// An architecture is known by its name, read as a hexadecimal number: gfx90a is 0x90a. Each needs a code
// object of its own.
#pragma once

#include <falx/abi/launch.hpp>

#include <cstdint>

namespace falx::abi::amdgpu {

inline constexpr std::uint32_t architectures[] = {0x90a,  0x942,  0x950,  0x1030, 0x1100,
                                                  0x1101, 0x1102, 0x1200, 0x1201};

/// The lanes of a wave. A sub-group is a wave, unless the kernel asks for a smaller one.
constexpr std::uint32_t wave_size(std::uint32_t architecture) { return architecture < 0x1000 ? 64 : 32; }
inline constexpr std::uint32_t least_sub_group_size = 4;

/// The parameters of an entry may take 4 KiB together with those that HIP adds, so a larger closure is passed
/// by its address.
inline constexpr std::uint32_t largest_closure_parameter = 2048;

} // namespace falx::abi::amdgpu
