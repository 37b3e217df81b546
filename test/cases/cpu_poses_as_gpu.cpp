// A program that accepts only a GPU can be run on the CPU, and one that asks for the CPU still finds it.
// builds: O2
// device: cpu
// environment: FALX_CPU_AS_GPU=1
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  using sycl::info::device_type;
  const sycl::device posing(sycl::gpu_selector_v);
  const std::vector<sycl::device> only{posing};
  if (posing.get_info<sycl::info::device::device_type>() == device_type::gpu && !posing.is_cpu() &&
      posing == sycl::device(sycl::cpu_selector_v) && sycl::device::get_devices(device_type::gpu) == only &&
      sycl::device::get_devices(device_type::cpu) == only &&
      posing.get_info<sycl::ext::intel::info::device::device_id>() == 0)
    return 0;
  std::puts("the CPU is not found both as a GPU and as a CPU");
  return 1;
}
