// y = a * x + y with device pointers: the program makes the copies, and an in-order queue orders them.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
  constexpr std::size_t n = 1 << 20;
  constexpr float a = 2;

  sycl::queue queue{sycl::property::queue::in_order()};
  float *x = sycl::malloc_device<float>(n, queue);
  float *y = sycl::malloc_device<float>(n, queue);
  std::vector<float> result(n);

  queue.fill(x, 3.0f, n);
  queue.fill(y, 4.0f, n);
  queue.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { y[i] += a * x[i]; });
  queue.copy(y, result.data(), n).wait_and_throw();
  sycl::free(x, queue);
  sycl::free(y, queue);

  const std::size_t right = std::count(result.begin(), result.end(), 10.0f);
  std::printf("%zu of %zu elements are right\n", right, n);
  return right == n ? 0 : 1;
}
