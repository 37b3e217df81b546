// An nd_range kernel with a `while (a || b)` loop compiles and gives the right result.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

int halvings(const int *in, std::size_t i) {
  int a = in[2 * i], b = in[2 * i + 1], steps = 0;
  while (a > 1 || in[b] > 3) {
    a /= 2;
    b /= 2;
    ++steps;
  }
  return steps;
}

int main() {
  constexpr std::size_t n = 256;
  std::vector<int> input(2 * n), got(n);
  for (std::size_t i = 0; i < input.size(); ++i)
    input[i] = i * 37 % 101;

  sycl::queue q;
  int *in = sycl::malloc_device<int>(2 * n, q), *out = sycl::malloc_device<int>(n, q);
  q.copy(input.data(), in, 2 * n).wait();
  q.parallel_for(sycl::nd_range<1>(n, 64), [=](sycl::nd_item<1> item) {
     const std::size_t i = item.get_global_id(0);
     out[i] = halvings(in, i);
   }).wait();
  q.copy(out, got.data(), n).wait();
  sycl::free(in, q);
  sycl::free(out, q);

  for (std::size_t i = 0; i < n; ++i)
    if (const int want = halvings(input.data(), i); got[i] != want) {
      std::printf("item %zu: got %d, want %d\n", i, got[i], want);
      return 1;
    }
}
