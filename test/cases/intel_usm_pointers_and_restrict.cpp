// `ext::intel::device_ptr` and `host_ptr` exist, with their feature macro, and work in a kernel marked
// `kernel_args_restrict`.
// builds: O2
#include <sycl/sycl.hpp>

#include <sycl/ext/intel/usm_pointers.hpp>

#include <cstdio>

static_assert(SYCL_EXT_INTEL_USM_ADDRESS_SPACES >= 2);
static_assert(SYCL_EXT_INTEL_KERNEL_ARGS_RESTRICT >= 1);

struct copy_doubled {
  sycl::ext::intel::host_ptr<const int> from;
  sycl::ext::intel::device_ptr<int> to;

  [[intel::kernel_args_restrict]] void operator()(sycl::id<1> index) const {
    int *raw = to;
    raw[index] = 2 * *(from + index[0]);
  }
};

int main() {
  constexpr int count = 100;
  sycl::queue queue{sycl::property::queue::in_order()};
  int *host = sycl::malloc_host<int>(count, queue), *device = sycl::malloc_device<int>(count, queue);
  for (int i = 0; i < count; ++i)
    host[i] = i;
  queue.parallel_for(count, copy_doubled{host, device});
  queue.parallel_for(count, [=](sycl::id<1> index) [[intel::kernel_args_restrict]] {
    const sycl::ext::intel::device_ptr<int> from(device);
    host[index] = from.get()[index[0]] + 1;
  });
  queue.wait();
  int bad = 0;
  for (int i = 0; i < count && !bad; ++i)
    if (host[i] != 2 * i + 1 && ++bad)
      std::printf("element %d: got %d, want %d\n", i, host[i], 2 * i + 1);
  sycl::free(host, queue);
  sycl::free(device, queue);
  return bad;
}
