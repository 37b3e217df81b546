// Two kernels on an out-of-order queue touch the same memory and nothing orders them.
//
// RUN: falx++ --falx-check %s -o %t && not %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *a = sycl::malloc_device<int>(256, q);
  int *b = sycl::malloc_device<int>(256, q);
  q.parallel_for(sycl::range<1>{256}, [=](sycl::id<1> i) { a[i] = 1; });
  q.parallel_for(sycl::range<1>{256}, [=](sycl::id<1> i) {
    // CHECK: missing_dependency.cpp:[[@LINE+1]]: error: dependency:
    b[i] = a[i] + 1;
  });
  q.wait_and_throw();
  sycl::free(a, q);
  sycl::free(b, q);
}
