// A launch compiles when its sizes reach it by reference, through several calls, from a function with many
// parameters. Generic libraries have this shape. `noinline` stands in for functions that are too
// large to inline.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>

struct job {
  sycl::queue &queue;
  const std::size_t &group_size;
  const int &step;
  int *out;
};

__attribute__((noinline)) void launch(const job &work) {
  int *out = work.out;
  const int step = work.step;
  work.queue.parallel_for(sycl::nd_range<1>(64, work.group_size), [=](sycl::nd_item<1> item) {
    out[item.get_global_id(0)] = step * static_cast<int>(item.get_local_id(0));
  });
}

__attribute__((noinline)) void launch_and_wait(const job &work) {
  launch(work);
  work.queue.wait();
}

__attribute__((noinline)) void ramp(sycl::queue &queue, int *out, int a, int b, int c, int d, int e,
                                    const int &step, const std::size_t &group_size) {
  launch_and_wait({queue, group_size, step, out + a + b + c + d + e});
}

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_device<int>(64, queue), got[64];
  ramp(queue, out, 0, 0, 0, 0, 0, 3, 16);
  queue.copy(out, got, 64).wait();
  sycl::free(out, queue);
  for (int i = 0; i < 64; ++i)
    if (got[i] != i % 16 * 3) {
      std::printf("element %d: got %d, want %d\n", i, got[i], i % 16 * 3);
      return 1;
    }
}
