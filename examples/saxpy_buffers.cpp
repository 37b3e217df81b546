// y = a * x + y with buffers: the runtime works out the copies and the order from the accessors.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
  constexpr std::size_t n = 1 << 20;
  constexpr float a = 2;
  const std::vector<float> x(n, 3);
  std::vector<float> y(n, 4);

  sycl::queue queue;
  {
    sycl::buffer<float> x_buffer(x.data(), n), y_buffer(y.data(), n);
    queue.submit([&](sycl::handler &handler) {
      const sycl::accessor xs(x_buffer, handler, sycl::read_only);
      const sycl::accessor ys(y_buffer, handler, sycl::read_write);
      handler.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { ys[i] += a * xs[i]; });
    });
  } // A buffer's destructor waits for the kernel and writes the result back.

  const std::size_t right = std::count(y.begin(), y.end(), 10.0f);
  std::printf("%zu of %zu elements are right\n", right, n);
  return right == n ? 0 : 1;
}
