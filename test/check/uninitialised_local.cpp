// Local memory is used as a counter without being set to zero.
//
// RUN: falx++ --falx-check %s -o %t && not %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_device<int>(64, q);
  q.submit([&](sycl::handler &h) {
     sycl::local_accessor<int> count{64, h};
     h.parallel_for(sycl::nd_range<1>{64, 64}, [=](sycl::nd_item<1> it) {
       const size_t i = it.get_local_id(0);
       // CHECK: uninitialised_local.cpp:[[@LINE+1]]: error: uninitialised:
       out[i] = count[i] + 1;
     });
   }).wait_and_throw();
  sycl::free(out, q);
}
