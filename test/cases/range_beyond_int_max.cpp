// A parallel_for over more than 2^31 items reaches the last one, and ids and ranges are not cut to 32-bit
// signed values.
// builds: O2 library
// flags: -O2
// not on the mock: it launches 2^31 threads
#include <sycl/sycl.hpp>

#include <cstdio>

int main() {
  sycl::queue q;
  constexpr size_t edge = size_t(1) << 31, tail = 4096, n = edge + tail;
  size_t *out = sycl::malloc_host<size_t>(tail, q);
  for (size_t k = 0; k < tail; ++k)
    out[k] = 0;

  try {
    q.parallel_for(sycl::range<1>(n), [=](sycl::item<1> it) {
       const size_t i = it.get_id(0);
       if (i >= edge)
         out[i - edge] = i + it.get_range(0);
     }).wait_and_throw();
  } catch (const sycl::exception &e) {
    std::printf("launch refused: %s\n", e.what());
    return 1;
  }

  int bad = 0;
  for (size_t k = 0; k < tail; ++k)
    if (out[k] != edge + k + n && bad++ < 5)
      std::printf("item %zu: got %zu, want %zu\n", edge + k, out[k], edge + k + n);
  sycl::free(out, q);
  return bad != 0;
}
