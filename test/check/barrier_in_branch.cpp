// Half of the work-group skips a barrier.
//
// RUN: falx++ --falx-check %s -o %t && not %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *out = sycl::malloc_device<int>(64, q);
  q.parallel_for(sycl::nd_range<1>{64, 64}, [=](sycl::nd_item<1> it) {
     if (it.get_local_id(0) < 32)
       // CHECK: barrier_in_branch.cpp:[[@LINE+1]]: error: barrier:
       sycl::group_barrier(it.get_group());
     out[it.get_global_id(0)] = 1;
   }).wait_and_throw();
  sycl::free(out, q);
}
