// A placeholder accessor whose buffer is gone either throws when used, or leaves other buffers alone.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

int main() {
  sycl::queue q;
  sycl::accessor<int, 1> stale;
  {
    sycl::buffer<int> gone(64);
    stale = sycl::accessor<int, 1>(gone);
  }
  std::vector<int> other(64, 1);
  try {
    sycl::buffer<int> unrelated(other.data(), 64);
    q.submit([&](sycl::handler &cgh) {
       cgh.require(stale);
       cgh.parallel_for(64, [=](size_t i) { stale[i] = 666; });
     }).wait();
  } catch (const sycl::exception &error) {
    std::printf("%s\n", error.what());
  }
  std::printf("the unrelated buffer holds %d, want 1\n", other[0]);

  // A kernel that only captures it is refused too, though its group requires the buffer that came next.
  sycl::buffer<int> next(64);
  bool refused = false;
  try {
    q.submit([&](sycl::handler &cgh) {
      const sycl::accessor required(next, cgh);
      cgh.single_task([=] { stale[0] = required[0]; });
    });
  } catch (const sycl::exception &error) {
    refused = error.code() == sycl::errc::kernel_argument;
  }
  return other[0] != 1 || !refused;
}
