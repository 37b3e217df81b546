// On a device that reports fp_config::denorm, an atomic float addition keeps subnormal numbers.
// device: gpu
// builds: O2
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>

int main() {
  sycl::queue q;
  const auto config = q.get_device().get_info<sycl::info::device::single_fp_config>();
  if (std::count(config.begin(), config.end(), sycl::info::fp_config::denorm) == 0)
    return 0;

  float values[] = {0, 0x1p-140f};
  float *x = sycl::malloc_device<float>(2, q);
  q.copy(values, x, 2).wait();
  q.parallel_for(sycl::range<1>(64), [=](sycl::id<1>) {
     sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(x[0]).fetch_add(x[1]);
   }).wait();
  q.copy(x, values, 2).wait();
  sycl::free(x, q);

  if (values[0] == 0x1p-134f)
    return 0;
  std::printf("got %a, want 0x1p-134\n", values[0]);
  return 1;
}
