// What the plugin would add to a descriptor, made of CUDA templates instead: a `__global__` function for each
// closure, which the runtime launches as it does any GPU image.
#pragma once

#include <falx/abi/config.hpp>
#include <falx/abi/kernel.hpp>
#include <falx/abi/targets/nvptx.hpp>

#include <cuda_runtime.h>

namespace falx::cuda {

/// The start of `abi::gpu_arguments`.
struct grid {
  std::uint64_t count[abi::axes];
  std::uint64_t groups[abi::axes];
  std::uint64_t first_group[abi::axes];
};

template <class Closure> __device__ void run_thread(const Closure &closure, const grid &launch) {
  if constexpr (Closure::kind == abi::kernel_kind::range) {
    constexpr int dimensions = Closure::dimensions;
    const std::uint64_t x = (launch.first_group[0] + blockIdx.x) * blockDim.x + threadIdx.x;
    const std::uint64_t y =
        dimensions < 2 ? 0 : (launch.first_group[1] + blockIdx.y) * blockDim.y + threadIdx.y;
    const std::uint64_t z =
        dimensions < 3 ? 0 : (launch.first_group[2] + blockIdx.z) * blockDim.z + threadIdx.z;
    if (x < launch.count[0] && (dimensions < 2 || y < launch.count[1]) &&
        (dimensions < 3 || z < launch.count[2]))
      closure.run_at({x, y, z}, launch.count);
  } else {
    // The primitives read all three axes, whatever the kernel's dimensions.
    if constexpr (Closure::dimensions < 2)
      __builtin_assume(blockDim.y == 1), __builtin_assume(threadIdx.y == 0);
    if constexpr (Closure::dimensions < 3)
      __builtin_assume(blockDim.z == 1), __builtin_assume(threadIdx.z == 0);
    closure.run_item();
  }
}

template <class Closure>
__global__ void entry(const __grid_constant__ Closure closure, const __grid_constant__ grid launch) {
  run_thread(closure, launch);
}

template <class Closure>
__global__ void indirect_entry(const Closure *closure, const __grid_constant__ grid launch) {
  run_thread(*closure, launch);
}

template <class Closure> void *find_entry() {
  cudaFunction_t function = nullptr;
  if constexpr (sizeof(Closure) <= abi::nvptx::largest_closure_parameter)
    cudaGetFuncBySymbol(&function, reinterpret_cast<const void *>(&entry<Closure>));
  else
    cudaGetFuncBySymbol(&function, reinterpret_cast<const void *>(&indirect_entry<Closure>));
  return function;
}

/// The primitives read the grid, so work-groups must fit in one.
inline constexpr abi::fact fits_one_grid[] = {{abi::fact::kind::count_below, 0, 1ULL << 31},
                                              {abi::fact::kind::count_below, 1, 1ULL << 16},
                                              {abi::fact::kind::count_below, 2, 1ULL << 16}};

template <class Closure> inline constexpr auto entry_finder = &find_entry<Closure>;

template <class Closure> constexpr abi::variant make_variant() {
  abi::variant variant{};
  variant.runs_on = abi::target::cuda_function;
  variant.fact_count = Closure::kind == abi::kernel_kind::range ? 0 : abi::axes;
  variant.facts = fits_one_grid;
  variant.code = &entry_finder<Closure>;
  variant.local_copies = 1;
  variant.symbol = "of nvcc";
  return variant;
}

constexpr abi::compiled_kernel with_variant(const abi::variant *only) {
  abi::compiled_kernel kernel{};
  kernel.version = abi::version;
  kernel.variant_count = 1;
  kernel.variants = only;
  return kernel;
}

template <class Closure> inline constexpr abi::variant variant = make_variant<Closure>();
template <class Closure> inline constexpr abi::compiled_kernel compiled = with_variant(&variant<Closure>);

} // namespace falx::cuda
