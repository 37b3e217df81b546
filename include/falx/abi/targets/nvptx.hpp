// What the plugin, the nvcc flow and the CUDA backend must agree on about NVIDIA's GPUs.
#pragma once

#include <falx/abi/gpu.hpp>

#include <cstdint>

namespace falx::abi::nvptx {

/// The oldest GPUs whose atomics have orders and scopes.
inline constexpr unsigned oldest_architecture = 70;

/// The slices of a warp that a kernel may ask for, under `--falx-narrow-sub-groups`.
inline constexpr std::uint32_t narrow_sub_group_sizes[] = {16, 8, 4};

/// The parameters of an entry may take 4 KiB together, so a larger closure is passed by its address.
inline constexpr std::uint32_t largest_closure_parameter = 2560;
static_assert(largest_closure_parameter + sizeof(gpu_arguments) <= 4096);

} // namespace falx::abi::nvptx
