// What a kernel writes to a device_global on the CPU does not become its first value on a GPU.
// builds: O0 O2
// device: gpu
#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstdlib>

sycl::ext::oneapi::experimental::device_global<int> counter;

int main() {
  unsetenv("FALX_DEVICE"); // Both devices take part.
  const auto gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  if (gpus.empty())
    return 0;
  sycl::queue(sycl::cpu_selector_v).single_task([] { counter = 42; }).wait();
  int first = -1;
  sycl::queue(gpus[0]).memcpy(&first, counter).wait();
  std::printf("the GPU's copy starts as %d, want 0\n", first);
  return first != 0;
}
