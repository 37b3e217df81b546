// The kernel that fortran.f90 calls.
#include <sycl/sycl.hpp>

// An exception must not cross into Fortran, so it becomes the result.
extern "C" int sycl_saxpy(int n, float a, const float *x, float *y) {
  try {
    static sycl::queue queue;
    sycl::buffer<float> xs(x, n), ys(y, n);
    queue.submit([&](sycl::handler &cgh) {
      const sycl::accessor in(xs, cgh, sycl::read_only);
      const sycl::accessor out(ys, cgh, sycl::read_write);
      cgh.parallel_for(n, [=](sycl::id<1> i) { out[i] += a * in[i]; });
    });
    queue.wait_and_throw();
    return 0;
  } catch (const sycl::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
