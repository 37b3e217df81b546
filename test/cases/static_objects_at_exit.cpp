// A queue, buffer and device allocation owned by a global object can be released after main returns, with the
// write-back done and no crash.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstdlib>
#include <optional>

constexpr int length = 256;

struct global_engine {
  sycl::queue q; // built before main, so it outlives anything the runtime creates later
  int host[length] = {};
  int *scratch = nullptr;
  std::optional<sycl::buffer<int, 1>> buf;

  ~global_engine() {
    buf.reset();
    sycl::free(scratch, q);
    for (int i = 0; i < length; ++i)
      if (host[i] != i + 6) {
        std::printf("at exit, element %d: got %d, want %d\n", i, host[i], i + 6);
        std::fflush(stdout);
        std::_Exit(1);
      }
  }
} engine;

int main() {
  int *s = engine.scratch = sycl::malloc_device<int>(length, engine.q);
  engine.buf.emplace(engine.host, sycl::range<1>(length));
  engine.q.fill(s, 6, length).wait();
  engine.q.submit([&](sycl::handler &h) {
    sycl::accessor a(*engine.buf, h, sycl::write_only);
    h.parallel_for(sycl::range<1>(length), [=](sycl::id<1> i) { a[i] = s[i[0]] + int(i[0]); });
  });
  engine.q.wait_and_throw();
  return 0;
}
