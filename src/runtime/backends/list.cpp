// The backends that this library has. It is the one file that knows them all.
#include "backends/check/backend.hpp"
#include "backends/cpu/backend.hpp"
#include "backends/cuda/backend.hpp"
#include "backends/hip/backend.hpp"
#include "backends/level_zero/backend.hpp"
#include "backends/opencl/backend.hpp"
#include "backends/spirv_common/device.hpp"
#include "core/process/backend_list.hpp"

namespace falx::runtime {
namespace {

constexpr backend_names cpu_names{"cpu", "cpu", {"opencl", "native_cpu"}};

constexpr backend_entry backends[] = {
    {{"cuda", "gpu", {}}, sycl::backend::cuda, cuda::discover, cuda::attach_profiler},
    {{"hip", "gpu", {}}, sycl::backend::ext_oneapi_hip, hip::discover, nullptr, hip::has_images},
    {cpu_names, sycl::backend::cpu, cpu::discover},
    {{"level_zero", "gpu", {}},
     sycl::backend::ext_oneapi_level_zero,
     level_zero::discover,
     nullptr,
     spirv::has_images},
    {{"opencl", "*", {}}, sycl::backend::opencl, opencl::discover, nullptr, spirv::has_images},
};

constexpr backend_entry checker[] = {{cpu_names, sycl::backend::cpu, check::discover}};

constexpr std::string_view oneapi_backends[] = {"cuda", "opencl", "native_cpu", "level_zero", "hip"};

} // namespace

backend_list list_backends() {
  return {backends, check::active ? std::span<const backend_entry>(checker) : backends, oneapi_backends};
}

} // namespace falx::runtime
