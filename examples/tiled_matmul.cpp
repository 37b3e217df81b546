// A matrix product in which each work-group shares square tiles of the inputs through local memory.
#include <sycl/sycl.hpp>

#include <cstdio>

constexpr std::size_t n = 256, tile = 16;

void multiply(sycl::queue &queue, const float *a, const float *b, float *c) {
  queue.submit([&](sycl::handler &handler) {
    const sycl::local_accessor<float, 2> a_tile({tile, tile}, handler), b_tile({tile, tile}, handler);
    handler.parallel_for(sycl::nd_range<2>({n, n}, {tile, tile}), [=](sycl::nd_item<2> item) {
      const std::size_t row = item.get_global_id(0), column = item.get_global_id(1);
      const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
      float sum = 0;
      for (std::size_t start = 0; start < n; start += tile) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        sycl::group_barrier(item.get_group()); // Both tiles are whole.
        for (std::size_t k = 0; k < tile; ++k)
          sum += a_tile[y][k] * b_tile[k][x];
        sycl::group_barrier(item.get_group()); // Nobody still reads them.
      }
      c[row * n + column] = sum;
    });
  });
}

int main() {
  sycl::queue queue;
  float *a = sycl::malloc_shared<float>(3 * n * n, queue), *b = a + n * n, *c = b + n * n;
  // Small whole numbers make the sums exact in any order.
  for (std::size_t i = 0; i < n * n; ++i) {
    a[i] = static_cast<float>(i % 7);
    b[i] = static_cast<float>(i % 5);
  }

  multiply(queue, a, b, c);
  queue.wait_and_throw();

  std::size_t right = 0;
  for (std::size_t i = 0; i < n * n; ++i) {
    float sum = 0;
    for (std::size_t k = 0; k < n; ++k)
      sum += a[i / n * n + k] * b[k * n + i % n];
    right += c[i] == sum;
  }
  sycl::free(a, queue);
  std::printf("%zu of %zu elements are right\n", right, n * n);
  return right == n * n ? 0 : 1;
}
