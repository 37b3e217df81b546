// A pointer that is either null or into local memory is still null when it has been stored.
// builds: O2
// device: gpu
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  constexpr unsigned n = 32;
  sycl::queue q;
  int **out = sycl::malloc_host<int *>(n, q);
  q.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<int> shared(n, handler);
    handler.parallel_for(sycl::nd_range<1>(n, n), [=](sycl::nd_item<1> item) {
      const std::size_t i = item.get_local_id(0);
      int *own = i % 2 == 1 ? &shared[i] : nullptr;
      if (own)
        *own = 1;
      out[i] = own;
    });
  });
  q.wait_and_throw();
  for (unsigned i = 0; i < n; ++i)
    if ((out[i] != nullptr) != (i % 2 == 1))
      return std::printf("item %u has %p\n", i, static_cast<void *>(out[i])), 1;
  sycl::free(out, q);
}
