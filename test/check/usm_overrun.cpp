// The range is rounded up to the work-group size and the kernel has no guard.
//
// RUN: falx++ --falx-check %s -o %t && not %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  float *x = sycl::malloc_device<float>(1000, q);
  q.parallel_for(sycl::nd_range<1>{1024, 256}, [=](sycl::nd_item<1> it) {
     // CHECK: usm_overrun.cpp:[[@LINE+1]]: error: out of bounds:
     x[it.get_global_id(0)] = 1.0f;
   }).wait_and_throw();
  sycl::free(x, q);
}
