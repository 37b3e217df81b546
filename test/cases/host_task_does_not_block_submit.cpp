// Submitting work that depends on an unfinished host_task returns at once, and kernels and host tasks then
// run in dependency order.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>
#include <future>

static int run(sycl::queue q, const char *kind) {
  int *p = sycl::malloc_host<int>(1, q), result = 0;
  std::promise<void> submitted;
  std::future<void> gate = submitted.get_future();
  bool stalled = false;
  *p = 0;
  {
    sycl::buffer<int, 1> b(&result, 1);
    sycl::event first = q.submit([&](sycl::handler &h) {
      h.host_task([&] {
        stalled = gate.wait_for(std::chrono::milliseconds(700)) != std::future_status::ready;
        *p = 4;
      });
    });
    q.submit([&](sycl::handler &h) {
      h.depends_on(first);
      sycl::accessor a(b, h, sycl::write_only);
      h.single_task([=] { a[0] = *p * 10; });
    });
    q.submit([&](sycl::handler &h) {
      sycl::accessor a(b, h, sycl::read_write_host_task);
      h.host_task([=] { a[0] += 2; });
    });
    submitted.set_value();
    q.wait_and_throw();
  }
  if (stalled)
    std::printf("%s: submit waited for an earlier host task\n", kind);
  if (result != 42)
    std::printf("%s: got %d, want 42\n", kind, result);
  sycl::free(p, q);
  return stalled || result != 42;
}

int main() {
  const int bad = run(sycl::queue(), "out of order");
  return bad | run(sycl::queue(sycl::property::queue::in_order()), "in order");
}
