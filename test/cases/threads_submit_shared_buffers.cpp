// Threads that share a queue and two buffers, naming them in opposite orders, neither deadlock nor lose an
// update.
#include <sycl/sycl.hpp>

#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

constexpr int thread_count = 4, turns = 60, length = 32;

int main() {
  sycl::queue shared;
  std::vector<int> x(length, 0), y(length, 0);
  std::atomic<int> bad{0};
  {
    sycl::buffer<int, 1> bx(x.data(), length), by(y.data(), length);
    std::vector<std::thread> pool;
    pool.reserve(thread_count);
    for (int t = 0; t < thread_count; ++t)
      pool.emplace_back([&, t] {
        sycl::queue q =
            t < 3 ? shared
                  : sycl::queue(shared.get_context(), shared.get_device(), sycl::property::queue::in_order());
        for (int turn = 0; turn < turns; ++turn) {
          q.submit([&](sycl::handler &h) {
            sycl::accessor a(t % 2 ? bx : by, h, sycl::read_write);
            sycl::accessor b(t % 2 ? by : bx, h, sycl::read_write);
            h.parallel_for(sycl::range<1>(length), [=](sycl::id<1> i) { a[i] += 1, b[i] += 2; });
          });
          if (turn % 20 == t) {
            sycl::host_accessor seen(bx, sycl::read_only);
            if (seen[0] != seen[length - 1] && ++bad)
              std::printf("half-done kernel seen: %d and %d\n", seen[0], seen[length - 1]);
          }
        }
        q.wait_and_throw();
      });
    for (auto &t : pool)
      t.join();
  }
  const int want = thread_count / 2 * turns * 3;
  for (int i = 0; i < length; ++i)
    if ((x[i] != want || y[i] != want) && bad++ < 5)
      std::printf("element %d: got %d and %d, want %d\n", i, x[i], y[i], want);
  return bad != 0;
}
