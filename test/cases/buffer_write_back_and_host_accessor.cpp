// A live host_accessor holds back later kernels, and a dying buffer writes only to where its constructor or
// set_final_data says.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>
#include <thread>
#include <vector>

constexpr int length = 1000;

static void twice(sycl::queue &q, sycl::buffer<int, 1> &b) {
  q.submit([&](sycl::handler &h) {
    sycl::accessor a(b, h, sycl::read_write);
    h.parallel_for(b.get_range(), [=](sycl::id<1> i) { a[i] *= 2; });
  });
}

int main() {
  sycl::queue q;
  std::vector<int> plain(length, 1), constant(length, 3), copied(length, 5), target(length, 0);
  {
    sycl::buffer<int, 1> b(plain.data(), length);
    twice(q, b);
    sycl::host_accessor a(b);
    twice(q, b); // may start only after a is gone
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    for (int i = 0; i < length; ++i)
      a[i] += 10;
  }
  {
    sycl::buffer<int, 1> b(static_cast<const int *>(constant.data()), length);
    twice(q, b);
  }
  {
    sycl::buffer<int, 1> b(copied.begin(), copied.end());
    b.set_final_data(target.data());
    twice(q, b);
  }
  q.wait_and_throw();
  int bad = 0;
  auto check = [&](const char *what, const std::vector<int> &v, int want) {
    for (int x : v)
      if (x != want) {
        ++bad, std::printf("%s: got %d, want %d\n", what, x, want);
        return;
      }
  };
  check("host pointer", plain, 24), check("const pointer", constant, 3);
  check("iterator source", copied, 5), check("final data", target, 10);
  return bad != 0;
}
